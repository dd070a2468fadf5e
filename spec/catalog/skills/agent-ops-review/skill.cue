package spec

skills: "agent-ops-review": {
	display:     "omh-agent-ops-review"
	description: "See what the agents are running, finished or blocked on"
	category:    "operator"
	role:        "tracker"
	family:      "operate_and_observe"
	core:        true
	aliases: ["running-work-board"]
	related: ["agent-debug", "agent-board", "ops-observability-card"]
}
