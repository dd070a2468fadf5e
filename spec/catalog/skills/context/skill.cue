package spec

skills: "context": {
	display:     "ulw-context"
	description: "Agree what project terms mean and keep a glossary"
	category:    "clarification"
	role:        "planner"
	family:      "plan_and_decide"
	harness:     "decision-frontier"
	next_action: "ask_clarification"
	related: ["deep-interview", "codebase-onboarding", "wiki"]
}
