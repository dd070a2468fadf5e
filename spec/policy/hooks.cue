package spec

import (
	"list"
	"strings"
)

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
	rows: [
		{hook: "load"},
		{hook: "on_session_start"},
		{hook: "pre_llm_call", alike_by: ["platform"]},
		{hook: "pre_tool_call", tools: ["delegate_task"], rules_file: "rules/toolcall-rules.json", alike_by: ["tool_name"], forewarns: "post_tool_call"},
		{hook: "post_tool_call", tools: ["terminal"], alike_by: ["terminal_backend", "terminal_dir", "workdir"], seconds: 10},
		{hook: "pre_verify", seconds: 10},
		{hook: "on_session_finalize"},
	]
}

wordlists: HermesTools: {
	doc: "The tools that a tool-call rule can name without listing them: those that skills may name, and those of one platform or version."
	words: list.Concat([hermes_tools.names, strings.Fields("""
		close_terminal read_terminal process_manage project_create project_list project_switch send_message x_search discord discord_admin
		feishu_doc_read feishu_drive_add_comment feishu_drive_list_comment_replies feishu_drive_list_comments feishu_drive_reply_comment
		ha_call_service ha_get_state ha_list_entities ha_list_services xai_video_edit xai_video_extend
		yb_query_group_info yb_query_group_members yb_search_sticker yb_send_dm yb_send_sticker
		""")])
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
	ToolCallRules: {doc: "The most tool-call rules in a file.", value: 256}
	RuleTools: {doc: "The most tools that one tool-call rule names, or that other_tools lists.", value: 128}
	HintedWorkflows: {doc: "How many workflows a hint names when the choice is open.", value: 2}
	PluginAnswer: {doc: "How long doctor waits for the plugin's binary, which is as long as most hooks get.", duration: "2s"}
}
