package spec

skills: "loop": {
	display:     "ulw-loop"
	description: "Keep improving in rounds until a target is reached"
	category:    "goal-loop"
	role:        "planner"
	family:      "delegate_coding_and_ship"
	harness:     "goal-loop"
	next_action: "assess_loopability"
	related: ["ultrawork", "ultraperf", "deep-interview"]
}
