package spec

skills: "feedback-triage": {
	display:     "omh-feedback-triage"
	description: "Sort customer reports into themes and pick what's next"
	category:    "triage"
	role:        "operator"
	family:      "plan_and_decide"
	harness:     "customer-insight-triage"
	next_action: "triage_feedback"
	related: ["product-brief", "support-operations", "debug"]
}
