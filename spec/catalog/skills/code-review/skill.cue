package spec

skills: "code-review": {
	display:     "omh-code-review"
	description: "Check a diff or pull request for bugs and hidden failures"
	category:    "review"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	harness:     "critic"
	next_action: "prepare_review_or_followup_handoff"
	aliases: ["failure-signal-audit"]
	related: ["verification-gate", "security-safety-review", "ai-slop-cleaner"]
}
