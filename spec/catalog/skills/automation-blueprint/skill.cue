package spec

skills: "automation-blueprint": {
	display:     "omh-automation-blueprint"
	description: "Schedule a recurring job, daily digest or chat alert"
	category:    "operations"
	role:        "operator"
	family:      "operate_and_observe"
	harness:     "scheduled-ops-blueprint"
	core:        true
	next_action: "prepare_scheduled_ops_blueprint"
	aliases: ["morning-brief", "gateway-intent-card"]
	related: ["connector-operator", "research-department", "toolbelt-readiness"]
}
