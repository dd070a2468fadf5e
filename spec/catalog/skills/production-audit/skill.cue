package spec

skills: "production-audit": {
	display:     "omh-production-audit"
	description: "Decide whether a service is ready to launch: go or no-go"
	category:    "review"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	related: ["deploy-and-monitor", "reliability-review", "security-safety-review"]
}
