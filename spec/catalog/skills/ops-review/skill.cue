package spec

skills: "ops-review": {
	display:     "omh-ops-review"
	description: "Sum up team status, risks and blockers for the week"
	category:    "operations"
	role:        "operator"
	family:      "operate_and_observe"
	aliases: ["cto-loop"]
	related: ["meeting-brief", "agent-ops-review", "reliability-review"]
}
