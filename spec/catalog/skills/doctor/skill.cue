package spec

skills: "doctor": {
	display:     "omh-doctor"
	description: "omh is broken: missing skills, plugin not loading, bad setup"
	category:    "operator"
	role:        "tracker"
	family:      "operate_and_observe"
	core:        true
	next_action: "run_local_operator_check"
	aliases: ["parallel-tools"]
	related: ["skill", "model-setup", "agent-debug"]
}
