package spec

skills: "model-setup": {
	display:     "omh-model-setup"
	description: "Choose or switch models, providers and search backends"
	category:    "hermes-setup"
	role:        "guide"
	family:      "operate_and_observe"
	harness:     "hermes-setup"
	next_action: "run_setup_guide"
	aliases: ["websearch-setup", "provider-profile-posture"]
	related: ["doctor", "toolbelt-readiness", "ops-observability-card"]
}
