package spec

skills: "research-department": {
	display:     "omh-research-department"
	description: "Track a topic over time and brief me on what changed"
	category:    "research"
	role:        "researcher"
	family:      "learn_and_gather"
	next_action: "prepare_research_department_plan"
	related: ["research-brief", "automation-blueprint"]
}
