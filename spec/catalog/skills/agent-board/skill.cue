package spec

skills: "agent-board": {
	display:     "omh-agent-board"
	description: "Split work among Hermes profiles on a shared kanban"
	category:    "agent-coordination"
	role:        "tracker"
	family:      "delegate_coding_and_ship"
	next_action: "prepare_agent_board_card"
	related: ["agent-ops-review", "ultrawork", "agent-debug"]
}
