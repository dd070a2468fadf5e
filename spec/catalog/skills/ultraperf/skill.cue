package spec

skills: "ultraperf": {
	display:     "ulw-perf"
	description: "Fix code that is slow, eats memory or costs too much to run"
	category:    "optimization"
	role:        "tracker"
	family:      "delegate_coding_and_ship"
	next_action: "prepare_ultraperf_loop"
	aliases: ["performance-goal"]
	related: ["debug", "loop", "ops-observability-card"]
}
