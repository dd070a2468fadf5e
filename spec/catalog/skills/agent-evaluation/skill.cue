package spec

skills: "agent-evaluation": {
	display:     "omh-agent-evaluation"
	description: "Compare coding agents or models on the same real tasks"
	category:    "operations"
	role:        "operator"
	family:      "operate_and_observe"
	related: ["maestro", "llm-app-dev", "ops-observability-card"]
}
