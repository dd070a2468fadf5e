package spec

skills: "workspace-audit": {
	display:     "omh-workspace-audit"
	description: "Inventory agent plugins, hooks, MCP servers and sessions"
	category:    "operations"
	role:        "operator"
	family:      "operate_and_observe"
	aliases: ["harness-session-inventory"]
	related: ["skill", "toolbelt-readiness", "security-safety-review"]
}
