package spec

skills: "workflow-learning": {
	display:     "omh-workflow-learning"
	description: "Turn a misroute or repeated mistake into a lasting fix"
	category:    "optimization"
	role:        "tracker"
	family:      "retain_knowledge"
	next_action: "audit_learning_readiness"
	aliases: ["rules-distill", "instinct-ledger"]
	related: ["agent-debug", "skill", "memory-new"]
}
