package spec

skills: "memory-new": {
	display:     "omh-memory-new"
	description: "Remember a fact or decision, or recall why we said no"
	category:    "memory"
	role:        "memory-keeper"
	family:      "retain_knowledge"
	aliases: ["decision-recall"]
	related: ["memory-sync", "wiki", "workflow-learning"]
}
