package spec

skills: "agent-debug": {
	display:     "omh-agent-debug"
	description: "Find why an agent is stuck, looping or off track"
	category:    "operations"
	role:        "operator"
	family:      "operate_and_observe"
	related: ["agent-ops-review", "workflow-learning", "debug"]
}
