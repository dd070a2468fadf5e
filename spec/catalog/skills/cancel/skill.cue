package spec

skills: "cancel": {
	display:     "omh-cancel"
	description: "Stop the running workflow and say what was left unfinished"
	category:    "operator"
	role:        "tracker"
	family:      "operate_and_observe"
	core:        true
	next_action: "cancel"
	related: ["agent-debug", "agent-ops-review"]
}
