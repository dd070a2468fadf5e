package spec

skills: "product-brief": {
	display:     "omh-product-brief"
	description: "Write a PRD, set priorities or validate a product idea"
	category:    "planning"
	role:        "planner"
	family:      "plan_and_decide"
	aliases: ["lifecycle-growth", "product-discovery-validation"]
	related: ["feedback-triage", "strategy-brief", "plan"]
}
