package spec

skills: "plan": {
	display:     "omh-plan"
	description: "Break work into steps, checks and a to-do list before acting"
	category:    "planning"
	role:        "planner"
	family:      "plan_and_decide"
	harness:     "planning"
	core:        true
	next_action: "present_plan"
	aliases: ["todo-checklist"]
	related: ["deep-interview", "ralplan", "ultrawork"]
}
