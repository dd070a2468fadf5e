package spec

skills: "finance-analysis": {
	display:     "omh-finance-analysis"
	description: "Explain budget variance, cash runway or month-end close"
	category:    "operations"
	role:        "operator"
	family:      "operate_and_observe"
	related: ["data-analysis", "strategy-brief", "sales-development"]
}
