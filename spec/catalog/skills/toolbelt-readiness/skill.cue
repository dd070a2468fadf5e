package spec

skills: "toolbelt-readiness": {
	display:     "omh-toolbelt-readiness"
	description: "Check which tools, accounts and access a task still needs"
	category:    "tools"
	role:        "tracker"
	family:      "operate_and_observe"
	aliases: ["external-connector-readiness"]
	related: ["workspace-audit", "connector-operator", "model-setup"]
}
