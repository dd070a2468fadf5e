package spec

skills: "codebase-onboarding": {
	display:     "omh-codebase-onboarding"
	description: "Find your way around an unfamiliar repo, or diagram it"
	category:    "planning"
	role:        "planner"
	family:      "learn_and_gather"
	aliases: ["codegraph-refresh", "codebase-uml"]
	related: ["tech-debt-audit", "context"]
}
