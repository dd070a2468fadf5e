package spec

skills: "legal-compliance-review": {
	display:     "omh-legal-compliance-review"
	description: "Flag risks in a contract, policy, licence or regulation"
	category:    "review"
	role:        "reviewer"
	family:      "operate_and_observe"
	related: ["people-ops", "security-safety-review", "web-research"]
}
