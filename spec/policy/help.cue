package spec

// A titled part of `omh --help`.
#HelpSection: {
	title!: string
	// Command paths, in the order shown.
	commands!: [...string]
	// Plain `omh --help` shows only these sections.
	everyday: bool | *false
}

let command = {for name, _ in ops {(name): name}, for name, _ in groups {(name): name}}

tables: HelpSections: {
	doc: "How `omh --help --all` groups the commands. One that is named nowhere is listed last."
	row: "HelpSection"
	rows: [
		for heading, names in _everydayCommands {title: heading, everyday: true, commands: [for name in names {command[name]}]},
		for heading, names in _otherCommands {title: heading, commands: [for name in names {command[name]}]},
	]
}

_everydayCommands: {
	"Know that it is done": ["verify run", "verify status", "verify accept", "verify prove", "verify init"]
	"From a request to a merged branch": ["goal run", "goal status", "goal land", "goal cancel"]
	"Skills and memory": ["recommend", "skill", "memory"]
	"The installation": ["setup", "doctor", "update", "uninstall"]
}

_otherCommands: {
	"See what is going on": ["hud", "probe", "menubar"]
	"Make it yours": ["capability-policy", "profile", "model-chains", "learning", "settings"]
	"Longer work": ["goal", "hermes plan", "loop", "work", "coding fanout", "playbook", "hermes"]
	"For bots and wrappers": ["chat", "coding", "runtime", "worktree", "state", "evidence", "harness", "safety", "mcp", "plugin", "host-hook", "schema"]
	"Upkeep": ["install", "apply", "list", "snippet", "gc"]
}
