package spec

import "strings"

// A Hermes hook that the plugin passes to the operation "hook <name>".
#PluginHook: {
	// Hermes' name for it. The plugin fires "load" itself, once it has registered.
	hook!: #ID
	// How long the plugin waits before it carries on without an answer.
	seconds: int & >=1 & <=20 | *2
	// The tools that it cares about. Any other starts no process; an empty list means every tool.
	tools: [...#ID]
	// How the names of the tools start that it does not care about.
	skips: [...#ID]
	// A file below the omh home. While it exists the hook cares about every tool, and is never paused.
	rules_file: #Path | *""
	// Events are alike when these keys, of the event or of its tool's arguments, are.
	// A reply's `quiet` speaks for all of them.
	alike_by: [...#ID]
	// The key of the event whose text may end that quiet.
	cued_by: #ID | *"args"
	// The hooks whose quiet ends when omh is asked about this one.
	wakes: [...#ID]
}

_alikeCalls: ["tool_name", "terminal_backend", "terminal_dir", "task_dir", "workdir"]

tables: PluginHooks: {
	doc: "The hooks that the plugin registers. Those that read the working tree get longer."
	row: "PluginHook"
	key: "hook"
	rows: [
		{hook: "load", seconds: 10},
		{hook: "on_session_start"},
		{hook: "subagent_start"},
		{hook: "pre_llm_call", wakes: ["pre_tool_call", "transform_llm_output"]},
		{
			hook:       "pre_tool_call"
			seconds:    10
			skips:      wordlists.ToolsThatEditNoCode.words
			rules_file: "rules/toolcall-rules.json"
			alike_by: ["session_id", for key in _alikeCalls {key}]
			wakes: ["transform_llm_output"]
		},
		{
			hook:    "post_tool_call"
			seconds: 10
			tools: ["terminal", "process", "process_manage", "skill_view"]
			alike_by: _alikeCalls
		},
		{hook: "transform_tool_result", tools: ["terminal"], alike_by: _alikeCalls},
		{hook: "pre_verify", seconds: 10, wakes: ["pre_tool_call", "transform_llm_output"]},
		{
			hook:    "transform_llm_output"
			seconds: 5
			alike_by: ["session_id"]
			cued_by: "response_text"
			wakes: ["pre_tool_call"]
		},
		{hook: "on_session_finalize", seconds: 5},
	]
}

wordlists: ToolsThatEditNoCode: {
	doc: "How the names start of the tools before which omh need not look at the files."
	words: strings.Fields("""
		read_ search_files session_search skill web_ browser_ vision_ video_ image_ text_to_speech clarify memory todo
		cronjob send_message tool_search tool_describe omh_
		""")
}

wordlists: HostTurnOpenings: {
	doc: "How a turn opens when Hermes wrote it and not the user: a review, a cron job, a card, a standing goal or a skill."
	words: [
		"Review the conversation above", "work kanban task ", "[IMPORTANT:", "[SYSTEM:", "[System: ", "[CONTEXT COMPACTION",
		"[Continuing toward", "[The work looks complete", "[Session was just handed off", "[USER INITIATED",
		"[Your active task list", "[Cron delivery",
	]
}

wordlists: BackgroundTurnOpenings: {
	doc: "How a turn opens in which Hermes reports on work that went on in the background."
	words: ["[IMPORTANT: Background process", "[Background process", "[ASYNC DELEGATION"]
}

wordlists: HostNoteOpenings: {
	doc: "How the notes open that Hermes puts, in brackets, before the user's own words."
	words: [
		"[System note:", "[The user sent", "[The user attached", "[User sent", "[User attached", "[If you need a closer look",
		"[Replying to", "[Triggering message id", "[Voice input", "[Voice channel", "[Note:",
	]
}

limits: {
	PluginCall: {doc: "How long the plugin waits for a tool or a slash command.", duration: "30s"}
	ToolResultBytes: {doc: "What an ordinary result of a tool may take, in bytes.", value: 3000}
	PluginAnswer: {doc: "How long doctor waits for the plugin's binary, which is as long as most hooks get.", duration: "2s"}
}
