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
	// The tools whose working directory is noted now, for a later hook's terminal_dir.
	note_dir_for: [...#ID]
}

tables: PluginHooks: {
	doc: "The hooks that the plugin registers. Those that read the working tree get longer."
	row: "PluginHook"
	rows: [
		{hook: "load"},
		{hook: "on_session_start"},
		{hook: "pre_llm_call"},
		{hook: "pre_tool_call", tools: ["delegate_task"], rules_file: "rules/toolcall-rules.json", note_dir_for: ["terminal"]},
		{hook: "post_tool_call", tools: ["terminal"], seconds: 10},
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
		for name in ["readme", "license", "licence", "copying", "notice", "authors", "changelog", "changes", "notes", "todo"] for ending in ["", ".txt"] {name + ending},
	]
}

limits: {
	PluginCall: {doc: "How long the plugin waits for a tool or a slash command.", duration: "30s"}
	ToolResultBytes: {doc: "What an ordinary result of a tool may take, in bytes.", value: 3000}
	HintRepeat: {doc: "How long a chat goes without the hint that it was just given.", duration: "15m"}
	WorkflowSteering: {doc: "How long an untouched workflow still steers its chat.", duration: "6h"}
	ToolCallRules: {doc: "The most tool-call rules in a file.", value: 256}
	HintedWorkflows: {doc: "How many workflows a hint names when the choice is open.", value: 2}
	PluginAnswer: {doc: "How long doctor waits for the plugin's binary, which is as long as most hooks get.", duration: "2s"}
}
