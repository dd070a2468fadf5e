package spec

skills: "tech-debt-audit": {
	display:     "omh-tech-debt-audit"
	description: "Rank what makes a codebase costly to change and maintain"
	category:    "maintenance"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	harness:     "architect"
	related: ["refactor-plan", "ai-slop-cleaner"]
}
