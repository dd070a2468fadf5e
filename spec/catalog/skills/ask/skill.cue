package spec

skills: "ask": {
	display:     "omh-ask"
	description: "Get a second opinion from a different AI model"
	category:    "review"
	role:        "reviewer"
	family:      "learn_and_gather"
	harness:     "critic"
	next_action: "prepare_review_or_followup_handoff"
	related: ["code-review", "ralplan", "model-setup"]
}
