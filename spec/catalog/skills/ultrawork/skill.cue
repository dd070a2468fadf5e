package spec

skills: "ultrawork": {
	display:     "ulw-work"
	description: "Carry out an approved plan or big job to the end in parallel"
	category:    "execution"
	role:        "handoff-guide"
	family:      "delegate_coding_and_ship"
	harness:     "goal-execution"
	next_action: "prepare_coding_runtime_handoff"
	aliases: ["ralph", "ultragoal", "ultraprocess", "team", "idea-to-deploy"]
	related: ["plan", "verification-gate", "loop"]
}
