package spec

// A Hermes hook that the plugin passes to the operation "hook <name>".
#PluginHook: {
	// Hermes' name for it. The plugin fires "load" itself, once it has registered.
	hook!: #ID
	// How long the plugin waits before it carries on without an answer.
	seconds: int & >=1 & <=20 | *2
	// The tools that it cares about. Any other starts no process; an empty list means every event.
	tools: [...#ID]
	// A file below the omh home whose rules may add to those tools.
	rules_file: #Path | *""
	// Events are alike when these keys, of the event or of its tool's arguments, are. A reply's `quiet` speaks for all of them.
	alike_by: [...#ID]
	// A later hook that is also told of the event now, which is when its terminal_dir is noted.
	forewarns: string | *""
}

tables: PluginHooks: {
	doc: "The hooks that the plugin registers. Those that read the working tree get longer."
	row: "PluginHook"
	key: "hook"
	rows: [
		{hook: "load"},
		{hook: "on_session_start"},
		{hook: "pre_llm_call", alike_by: ["platform"]},
		{hook: "pre_tool_call", tools: ["delegate_task"], rules_file: "rules/toolcall-rules.json", alike_by: ["tool_name"], forewarns: "post_tool_call", seconds: 10},
		{hook: "post_tool_call", tools: ["terminal"], alike_by: ["terminal_backend", "terminal_dir", "workdir"], seconds: 10},
		{hook: "pre_verify", seconds: 10},
		{hook: "on_session_finalize"},
	]
}

wordlists: HostTurnOpenings: {
	doc: "How a turn opens when Hermes wrote it and not the user: a review, a notice, a cron job, or a skill that is loaded already."
	words: ["Review the conversation above", "[IMPORTANT:", "[ASYNC DELEGATION", "[SYSTEM:", "[CONTEXT COMPACTION"]
}

wordlists: ProseFiles: {
	doc: "The names of files, in lower case, whose edits need no checks. Other .txt files can steer a build."
	words: [
		for extension in ["md", "markdown", "rst", "adoc", "asciidoc", "org"] {"*." + extension},
		for name in ["readme", "license", "licence", "copying", "notice", "authors", "contributors", "contributing", "history", "news", "changelog", "changes", "notes", "todo"] for ending in ["", ".txt"] {name + ending},
	]
}

wordlists: ProseFolders: {
	doc: "The folders in which .txt and .mdx files are prose too."
	words: ["doc", "docs", "documentation", "notes"]
}

limits: {
	PluginCall: {doc: "How long the plugin waits for a tool or a slash command.", duration: "30s"}
	ToolResultBytes: {doc: "What an ordinary result of a tool may take, in bytes.", value: 3000}
	HintRepeat: {doc: "How long a chat goes without the hint that it was just given.", duration: "15m"}
	WorkflowSteering: {doc: "How long an untouched workflow still steers its chat.", duration: "6h"}
	HintedWorkflows: {doc: "How many workflows a hint names when the choice is open.", value: 2}
	PluginAnswer: {doc: "How long doctor waits for the plugin's binary, which is as long as most hooks get.", duration: "2s"}
}
