package spec

skills: "people-ops": {
	display:     "omh-people-ops"
	description: "Hire, interview, review or handle an HR matter fairly"
	category:    "operations"
	role:        "operator"
	family:      "operate_and_observe"
	next_action: "prepare_people_ops_brief"
	related: ["legal-compliance-review", "meeting-brief"]
}
