package spec

// A kind of task that is named before a workflow is chosen, so that it is not taken for a narrower one.
#TaskOutline: {
	task_type!: #ID
	// The workflow that carries the task.
	rail!:        #ID
	next_action!: #ID
	// What the task consists of, in order.
	operations: [...#Summary]
	risk_domains: [...#ID]
}

// A task outline and how it is recognised: a message holds one of its subjects, one of its phrases and, if it has
// any, one of its verbs.
#TaskKind: {
	#TaskOutline
	subjects: [...#Key]
	phrases: [...#Key]
	verbs: [...#Key]
	// The omh commands that a message may ask for by name; next_action gains the command.
	commands: [...#ID]
}

_machines: ["mac", "macbook", "laptop", "machine", "computer", "pc", "server", "vps"]

taskKinds: {
	runtime_portability: {
		rail:        _skill["agent-ops-review"]
		next_action: "prepare_agent_ops_review"
		operations: ["List the config, skills, plugins and jobs in use", "Set credentials aside to be entered again", "Install on the new machine", "Run omh doctor there"]
		risk_domains: ["credentials", "duplicate_jobs"]
		subjects: [
			"agent setup",
			for name in ["hermes", "omh"] for word in ["my", "our", "this", "same"] {"\(word) \(name)"},
			for name in ["hermes", "omh"] for word in ["setup", "config", "install", "to", "on", "over"] {"\(name) \(word)"},
		]
		phrases: [for which in ["another", "new", "other", "second"] for what in _machines {"\(which) \(what)"}]
		verbs: [
			"reproduce", "replicate", "recreate", "move", "moving", "migrate", "migrating", "copy", "clone", "transfer",
			"restore", "port", "bring", "carry", "same",
		]
	}
	omh_cli_maintenance: {
		rail:        _skill.doctor
		next_action: "run_omh"
		operations: ["Run the omh command", "Report what it printed"]
		risk_domains: ["local_install"]
		commands: ["setup", "update", "doctor", "install", "uninstall", "list"]
	}
	router_design_feedback: {
		rail:        _skill["workflow-learning"]
		next_action: "audit_learning_readiness"
		operations: ["Note the workflow chosen and the one expected", "Propose a correction", "Wait for its review"]
		risk_domains: ["routing_regression"]
		subjects: ["omh", "hermes", "you", "picked", "chose"]
		phrases: ["wrong skill", "wrong workflow", "misroute", "misrouted", "misrouting"]
	}
}

tables: TaskKinds: {
	doc:     "Every kind of task card."
	row:     "TaskKind"
	package: "catalog"
	rows: [for name, kind in taskKinds {kind, task_type: name}]
}
