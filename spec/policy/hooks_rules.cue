package spec

import (
	"list"
	"strings"
)

wordlists: HermesTools: {
	doc: "The tools that a tool-call rule can name without listing them: those that skills may name, and those of one platform or version."
	words: list.Concat([hermes_tools.names, hermes_tools.others])
}

// Other names for some of Hermes' tools.
#ToolAlias: {
	tools!: [...#ID]
	// In lower case.
	names!: [...#ID]
}

tables: ToolAliases: {
	doc: "What other agents, Hermes' toolsets and its other versions call a tool. A tool-call rule that names one of these applies to the tool."
	row: "ToolAlias"
	rows: [
		{tools: ["terminal"], names: strings.Fields("bash sh zsh shell powershell cmd command exec run_command run_shell_command run_terminal_cmd exec_command execute_command")},
		{tools: ["write_file"], names: ["write", "create_file"]},
		{tools: ["patch"], names: ["edit", "edit_file", "multiedit", "apply_patch", "str_replace"]},
		{tools: ["read_file"], names: ["read"]},
		{tools: ["search_files"], names: ["grep", "glob"]},
		{tools: ["read_file", "write_file", "patch", "search_files"], names: ["file"]},
		{tools: ["web_extract"], names: ["fetch", "webfetch", "web_fetch", "web"]},
		{tools: ["web_search"], names: ["websearch", "web"]},
		{tools: ["execute_code"], names: ["python", "code_execution"]},
		{tools: ["delegate_task"], names: ["task", "agent", "delegation"]},
		{tools: ["process", "process_manage"], names: ["process", "process_manage"]},
		{tools: ["cronjob", "cronjob_manage"], names: ["cronjob", "cronjob_manage"]},
		{tools: ["todo", "todo_list"], names: ["todo", "todo_list", "todowrite"]},
	]
}

limits: {
	ToolCallRules: {doc: "The most tool-call rules in a file.", value: 256}
	RuleTools: {doc: "The most tools that one tool-call rule names, or that other_tools lists.", value: 128}
	RulePatternBytes: {doc: "The longest pattern of a tool-call rule, in bytes.", value: 4000}
	RuleCost: {doc: "The most characters and ranges of characters in a rule's pattern, with its repeats written out.", value: 20000}
	RulesCost: {doc: "The same for all the patterns of a rules file together.", value: 500000}
	RuleCheck: {doc: "How long omh tries the rules on one tool call. It blocks a call that takes longer.", duration: "4s"}
}
