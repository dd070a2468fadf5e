package spec

skills: "wiki": {
	display:     "omh-wiki"
	description: "Organise scattered notes into a lasting knowledge base"
	category:    "knowledge"
	role:        "memory-keeper"
	family:      "retain_knowledge"
	harness:     "docs-specialist"
	next_action: "prepare_memory_review"
	related: ["memory-new", "context"]
}
