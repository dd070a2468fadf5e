package spec

skills: "ultraqa": {
	display:     "ulw-qa"
	description: "Try to break a feature with edge cases, then fix and retest"
	category:    "verification"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	harness:     "qa-specialist"
	next_action: "dispatch_to_workflow"
	related: ["verification-gate", "debug", "visual-qa"]
}
