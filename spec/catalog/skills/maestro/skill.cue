package spec

skills: "maestro": {
	display:     "ulw-maestro"
	description: "Hand a task to Codex, Claude Code or another coding agent"
	category:    "execution"
	role:        "handoff-guide"
	family:      "delegate_coding_and_ship"
	harness:     "coding-handling"
	core:        true
	next_action: "prepare_coding_runtime_handoff"
	aliases: ["executor-runtime-readiness"]
	related: ["ultrawork", "agent-ops-review", "verification-gate"]
}
