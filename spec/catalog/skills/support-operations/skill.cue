package spec

skills: "support-operations": {
	display:     "omh-support-operations"
	description: "Answer a customer ticket, set severity and escalate it"
	category:    "triage"
	role:        "operator"
	family:      "operate_and_observe"
	related: ["feedback-triage", "live-incident-response", "connector-operator"]
}
