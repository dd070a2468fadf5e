package spec

skills: "sales-development": {
	display:     "omh-sales-development"
	description: "Qualify a lead, plan outreach or check a deal pipeline"
	category:    "strategy"
	role:        "operator"
	family:      "plan_and_decide"
	aliases: ["sales-pipeline-review"]
	related: ["research-brief", "finance-analysis", "connector-operator"]
}
