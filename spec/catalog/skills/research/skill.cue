package spec

skills: "research": {
	display:     "ulw-research"
	description: "Investigate a hard question in depth, or get up to speed"
	category:    "research"
	role:        "researcher"
	family:      "learn_and_gather"
	next_action: "run_hermes_research"
	aliases: ["jit-learn", "autoresearch-goal"]
	related: ["web-research", "source-finder"]
}
