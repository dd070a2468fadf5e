package spec

vocab: AgentHost: {
	doc: "A coding agent in which omh can be installed as a plugin, beside Hermes or without it."
	members: {"claude-code": "Claude Code", codex: "Codex"}
}

vocab: HostEvent: {
	doc: "An event that Claude Code or Codex passes to a hook."
	members: {
		SessionStart:       "A session began, or was compacted."
		UserPromptSubmit:   "A turn begins."
		PreToolUse:         "A tool is about to run."
		PostToolUse:        "A tool has run, or has moved to the background."
		PostToolUseFailure: "A tool has failed."
		Stop:               "The agent is about to end its turn."
		SessionEnd:         "A session ends, perhaps in the middle of a turn."
	}
}

// One event that omh's plugin asks a host for.
#HostHook: {
	event!: enum.HostEvent
	// The tools that it is wanted for; empty means all.
	matcher: string | *""
	// How long the host waits before it carries on without an answer.
	seconds: int & >=1 | *20
}

// A value in a host's config that switches omh's plugin, or its hooks, off.
#HostSwitch: {
	key: [...string]
	value!: bool
}

// How a coding agent takes a plugin.
#AgentHostRow: {
	host!:    enum.AgentHost
	program!: #ID
	// The variable that names the host's folder, and that folder below the user's home when it is not set.
	folder_variable!: #ID
	folder!:          #Path
	// The user's config, in that folder.
	config_file!:   #Path
	config_format!: enum.ConfigFormat
	// The folder in there that holds the plugin and nothing else.
	plugin_folder!: #Path
	// The host loads only a copy of a marketplace's plugin, kept by name and version, that its config enables.
	needs_marketplace: bool | *false
	// Where the config lists the hooks that the user has trusted, if the host asks for that.
	trust_key: [...string]
	off_switches: [...#HostSwitch]
	// What the user must do after setup.
	next_step!: string
	hooks: [...#HostHook]
	// A hook is told the exit status of a command.
	shows_exit_status!: bool
	// The variables that give a command its session's id.
	session_variables: [...#ID]
	// The most characters in a skill's description.
	description_limit!: int
	// What stands for the session's id and for the skill's folder in a skill's text.
	session_placeholder!:   string
	skill_dir_placeholder!: string
}

_commonHooks: [
	{event: "SessionStart", seconds: 5},
	{event: "UserPromptSubmit"},
	{event: "PreToolUse"},
	{event: "PostToolUse", matcher: "Bash"},
	{event: "Stop"},
	{event: "SessionEnd", seconds: 3},
]

tables: AgentHosts: {
	doc: "The coding agents that omhgen emits a plugin for."
	row: "AgentHostRow"
	key: "host"
	rows: [{
		host:            "claude-code"
		program:         "claude"
		folder_variable: "CLAUDE_CONFIG_DIR"
		folder:          ".claude"
		config_file:     "settings.json"
		config_format:   "json"
		plugin_folder:   "skills/\(product.name)"
		off_switches: [{key: ["disableAllHooks"], value: true}, {key: ["enabledPlugins", "\(product.name)@skills-dir"], value: false}]
		next_step: "start a new Claude Code session"
		hooks: [for hook in _commonHooks {hook}, {event: "PostToolUseFailure", matcher: "Bash"}]
		shows_exit_status: true
		session_variables: ["CLAUDE_CODE_SESSION_ID"]
		description_limit:     1024
		session_placeholder:   "${CLAUDE_SESSION_ID}"
		skill_dir_placeholder: "${CLAUDE_SKILL_DIR}"
	}, {
		host:              "codex"
		program:           "codex"
		folder_variable:   "CODEX_HOME"
		folder:            ".codex"
		config_file:       "config.toml"
		config_format:     "toml"
		plugin_folder:     "plugins/cache/\(product.name)"
		needs_marketplace: true
		trust_key: ["hooks", "state"]
		off_switches: [{key: ["features", "hooks"], value: false}, {key: ["plugins", "\(product.name)@\(product.name)", "enabled"], value: false}]
		next_step:         "start Codex, type /hooks and trust omh's hooks, which Codex skips until then"
		hooks:             _commonHooks
		shows_exit_status: false
		session_variables: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"]
		// All descriptions share 8,000 characters.
		description_limit:     300
		session_placeholder:   "$CODEX_THREAD_ID"
		skill_dir_placeholder: "<this skill's folder>"
	}]
}

// One job that a tool does, on one host.
#HostTool: {
	host!: enum.AgentHost
	// Skills and tool-call rules name a job by the tool that does it in Hermes.
	job!: #ID
	// What takes that name's place in a skill's text.
	word!: string
	// The host's tools that do the job, as its events name them.
	tools: [...string]
	// It changes no file.
	read_only: bool | *false
}

_hostTools: [string]: {read_only: bool | *false, "claude-code": [...string], codex: [...string]}

// For each host, the word and then the tools.
_hostTools: {
	terminal: {"claude-code": ["`Bash`", "Bash", "PowerShell", "Monitor"], codex: ["`exec_command`", "Bash"]}
	write_file: {"claude-code": ["`Write`", "Write"], codex: ["`apply_patch`", "apply_patch"]}
	patch: {"claude-code": ["`Edit`", "Edit", "MultiEdit", "NotebookEdit"], codex: ["`apply_patch`", "apply_patch"]}
	execute_code: {"claude-code": ["a script"], codex: ["a script"]}
	read_file: {read_only: true, "claude-code": ["`Read`", "Read"], codex: ["`cat`"]}
	search_files: {read_only: true, "claude-code": ["`Grep`", "Grep", "Glob"], codex: ["`rg`"]}
	web_search: {read_only: true, "claude-code": ["`WebSearch`", "WebSearch"], codex: ["`web_search`"]}
	web_extract: {read_only: true, "claude-code": ["`WebFetch`", "WebFetch"], codex: ["`web_search`"]}
	vision_analyze: {read_only: true, "claude-code": ["`Read`"], codex: ["`view_image`", "view_image"]}
	delegate_task: {read_only: true, "claude-code": ["`Agent`", "Agent", "Task"], codex: ["`spawn_agent`", "spawn_agent"]}
	clarify: {read_only: true, "claude-code": ["`AskUserQuestion`", "AskUserQuestion"], codex: ["a question to the user"]}
	skill_view: {read_only: true, "claude-code": ["`Skill`", "Skill"], codex: ["its SKILL.md"]}
	todo: {read_only: true, "claude-code": ["your task list", "TodoWrite"], codex: ["`update_plan`", "update_plan"]}
	process: {"claude-code": ["a background command"], codex: ["`write_stdin`"]}
	todo_list:      todo
	process_manage: process
	omh_todo: {"claude-code": [todo["claude-code"][0]], codex: [todo.codex[0]]}
	omh_memory: {"claude-code": ["`omh memory`"], codex: ["`omh memory`"]}
	omh_status: {"claude-code": ["`omh status`"], codex: ["`omh status`"]}
}

tables: HostTools: {
	doc: "Each host's tools, by their job."
	row: "HostTool"
	rows: [for name, entry in _hostTools for id, _ in vocab.AgentHost.members {
		host:      id
		job:       name
		word:      entry[id][0]
		read_only: entry.read_only
		tools: [for i, tool in entry[id] if i > 0 {tool}]
	}]
}

// A skill that the coding agents get.
#HostSkill: {
	skill!: #ID
	// When to use it. These hosts show more of a description than Hermes does, so this follows the skill's own.
	when!: string
}

_hostSkills: {
	implement:                  "Use when asked to build, change or test code, and the change is clear enough to start."
	debug:                      "Use when something crashes, fails or gives a wrong result, and the cause is not known yet."
	"build-failure-triage":     "Use when a build, a linter, an install or a CI job fails."
	"native-debugging":         "Use for crashes, hangs and memory errors in C, C++, Rust or a native extension."
	"code-review":              "Use when asked to review a diff, a branch or a pull request."
	"verification-gate":        "Use before saying that work is done or ready to merge, or when asked whether it is."
	"refactor-plan":            "Use for a restructuring that spans many files and must not change behaviour."
	"ai-slop-cleaner":          "Use when asked to clean up, simplify or remove code that is not needed."
	"tech-debt-audit":          "Use when asked what in a codebase to improve first."
	"codebase-onboarding":      "Use when asked how a repository works, or where something in it happens."
	backend:                    "Use before writing a new endpoint, login flow, table or migration."
	"security-safety-review":   "Use when a change touches secrets, untrusted input, permissions or destructive commands."
	"application-threat-model": "Use when asked for a threat model, or how a design could be abused."
	"git-rebase":               "Use for a rebase, a merge conflict, a cherry-pick or a backport."
	"review-response":          "Use when a reviewer has commented on your pull request, and the comments need changes or answers."
	"dependency-upgrade":       "Use when asked to move a library, a framework or a toolchain to a newer version."
	"cut-release":              "Use when asked to prepare a version: its number, its changelog and its tag."
	ultraperf:                  "Use when code is correct but too slow or too large, and that can be measured."
	ultraqa:                    "Use when asked to test a finished feature hard, or to hunt for its bugs."
}

tables: HostSkills: {
	doc: "The engineering skills that make sense outside Hermes."
	row: "HostSkill"
	key: "skill"
	rows: [for name, text in _hostSkills {skill: _skill[name], when: text}]
}
