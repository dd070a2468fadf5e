package spec

skills: "native-debugging": {
	display:     "omh-native-debugging"
	description: "Track down a segfault, core dump or memory corruption"
	category:    "verification"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	next_action: "prepare_native_debug_plan"
	related: ["debug", "build-failure-triage"]
}
