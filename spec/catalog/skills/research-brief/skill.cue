package spec

skills: "research-brief": {
	display:     "omh-research-brief"
	description: "Size up a market, an industry or the competitors"
	category:    "research"
	role:        "researcher"
	family:      "learn_and_gather"
	harness:     "business-research"
	next_action: "run_hermes_research"
	related: ["strategy-brief", "research-department"]
}
