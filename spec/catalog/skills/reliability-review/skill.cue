package spec

skills: "reliability-review": {
	display:     "omh-reliability-review"
	description: "Write a postmortem or review SLOs and error budgets"
	category:    "reliability"
	role:        "operator"
	family:      "operate_and_observe"
	related: ["live-incident-response", "production-audit", "ops-review"]
}
