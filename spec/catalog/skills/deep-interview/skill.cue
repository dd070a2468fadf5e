package spec

skills: "deep-interview": {
	display:     "ulw-interview"
	description: "Pin down a vague idea by asking one question at a time"
	category:    "clarification"
	role:        "planner"
	family:      "plan_and_decide"
	next_action: "ask_clarification"
	related: ["plan", "product-brief"]
}
