package spec

skills: "skill": {
	display:     "omh-skill"
	description: "List, find, add, edit or switch off installed skills"
	category:    "operator"
	role:        "tracker"
	family:      "operate_and_observe"
	core:        true
	next_action: "run_local_operator_check"
	aliases: ["capability-toggle", "prompt-import-readiness", "skill-scout", "skill-health"]
	related: ["workspace-audit", "workflow-learning", "doctor"]
}
