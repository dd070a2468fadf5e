package spec

skills: "application-threat-model": {
	display:     "omh-application-threat-model"
	description: "Map how a system could be attacked and what would stop it"
	category:    "review"
	role:        "reviewer"
	family:      "plan_and_decide"
	related: ["security-safety-review", "backend"]
}
