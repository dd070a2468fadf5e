package spec

skills: "security-safety-review": {
	display:     "omh-security-safety-review"
	description: "Check for leaked secrets, injection and dangerous actions"
	category:    "review"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	related: ["application-threat-model", "code-review"]
}
