package spec

skills: "deploy-and-monitor": {
	display:     "omh-deploy-and-monitor"
	description: "Roll out a release, watch its health, roll back if bad"
	category:    "monitoring"
	role:        "operator"
	family:      "delegate_coding_and_ship"
	harness:     "app-delivery-loop"
	next_action: "prepare_deploy_monitor_plan"
	related: ["production-audit", "live-incident-response", "verification-gate"]
}
