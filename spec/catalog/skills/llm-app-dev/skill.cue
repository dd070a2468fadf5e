package spec

skills: "llm-app-dev": {
	display:     "omh-llm-app-dev"
	description: "Build a RAG, chatbot or other AI feature, or serve a model"
	category:    "delivery"
	role:        "operator"
	family:      "delegate_coding_and_ship"
	harness:     "coding-handling"
	next_action: "prepare_llm_app_build"
	aliases: ["inference-serving"]
	related: ["backend", "security-safety-review", "agent-evaluation"]
}
