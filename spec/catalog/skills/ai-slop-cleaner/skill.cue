package spec

skills: "ai-slop-cleaner": {
	display:     "omh-ai-slop-cleaner"
	description: "Remove dead, duplicated or bloated code, behaviour intact"
	category:    "maintenance"
	role:        "handoff-guide"
	family:      "delegate_coding_and_ship"
	harness:     "coding-handling"
	next_action: "prepare_coding_runtime_handoff"
	related: ["refactor-plan", "tech-debt-audit", "code-review"]
}
