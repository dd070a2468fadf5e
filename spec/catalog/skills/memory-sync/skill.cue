package spec

skills: "memory-sync": {
	display:     "omh-memory-sync"
	description: "Clean up stale, wrong or conflicting saved memories"
	category:    "memory"
	role:        "memory-keeper"
	family:      "retain_knowledge"
	related: ["memory-new", "workflow-learning", "wiki"]
}
