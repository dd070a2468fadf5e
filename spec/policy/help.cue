package spec

// A titled part of `omh --help`.
#HelpSection: {
	title!: string
	// Command paths, in the order shown.
	commands!: [...string]
}

let command = {for name, _ in ops {(name): name}, for name, _ in groups {(name): name}}

tables: HelpSections: {
	doc: "How `omh --help` groups the commands. One that is named nowhere is listed last."
	row: "HelpSection"
	rows: [for heading, names in {
		"Start here": ["setup", "doctor", "recommend", "verify", "hermes plan", "coding delegate", "memory", "update", "uninstall"]
		"See what is going on": ["hud", "probe", "menubar"]
		"Make it yours": ["skill", "capability-policy", "profile", "model-chains", "learning", "settings"]
		"Longer work": ["goal", "loop", "work", "coding fanout", "playbook", "hermes"]
		"For bots and wrappers": ["chat", "coding", "runtime", "worktree", "state", "evidence", "harness", "safety", "mcp", "plugin", "host-hook", "schema"]
		"Upkeep": ["install", "apply", "list", "snippet", "gc"]
	} {title: heading, commands: [for name in names {command[name]}]}]
}
