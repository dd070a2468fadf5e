package spec

skills: "connector-operator": {
	display:     "omh-apps"
	description: "Send or update things in email, Slack, Jira or a calendar"
	category:    "connector"
	role:        "guide"
	family:      "operate_and_observe"
	next_action: "prepare_connector_operator_card"
	related: ["automation-blueprint", "toolbelt-readiness", "content-operator"]
}
