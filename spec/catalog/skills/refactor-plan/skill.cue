package spec

skills: "refactor-plan": {
	display:     "omh-refactor-plan"
	description: "Restructure or untangle a lot of code in safe phases"
	category:    "planning"
	role:        "planner"
	family:      "plan_and_decide"
	harness:     "planning"
	aliases: ["frontend-refactor"]
	related: ["ultrawork", "ai-slop-cleaner", "tech-debt-audit"]
}
