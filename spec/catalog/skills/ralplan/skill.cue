package spec

skills: "ralplan": {
	display:     "ulw-plan"
	description: "Have a risky plan or proposal challenged before building"
	category:    "planning"
	role:        "planner"
	family:      "plan_and_decide"
	harness:     "planning"
	next_action: "present_plan"
	aliases: ["adversarial-consensus"]
	related: ["plan", "ultrawork", "strategy-brief"]
}
