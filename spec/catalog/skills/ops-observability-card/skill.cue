package spec

skills: "ops-observability-card": {
	display:     "omh-ops-observability-card"
	description: "Report an agent's token use, cost, latency and failures"
	category:    "observability"
	role:        "tracker"
	family:      "operate_and_observe"
	core:        true
	aliases: ["context-budget-review", "run-efficiency"]
	related: ["agent-ops-review", "model-setup", "ultraperf"]
}
