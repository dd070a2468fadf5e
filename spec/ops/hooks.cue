package spec

// What Hermes tells the hooks around a tool call.
#ToolEvent: {
	// The tool that is called.
	tool_name!: string
	// Its arguments, as JSON.
	args: string | *"{}"
	// The same before and after the call.
	tool_call_id?: string
	#TerminalKind

	// Where the session's terminal stands, if Hermes can say.
	terminal_dir?: string
	// The folder that Hermes has given to this task, which for a subagent may be a worktree of its own.
	task_dir?: string
	// The folder of Hermes' own process.
	host_dir?: string
	// What ~ means in the terminal.
	terminal_home?: string
}

// Where Hermes runs commands.
#TerminalKind: {
	// Such as docker or ssh. Only local commands and files are this machine's.
	terminal_backend?: string
}

ops: "hook load": {
	summary: "Record that Hermes loaded the plugin"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
}

ops: "hook on-session-start": {
	summary: "Record that a session is using the plugin"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
}

ops: "hook on-session-finalize": {
	summary: "Record where a session stood when it ended"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
}

ops: "hook subagent-start": {
	summary: "Count a subagent's work as part of the chat that started it"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		// The session that delegated.
		parent_session_id?: string
		// The subagent's session.
		child_session_id?: string
	}
}

ops: "hook pre-llm-call": {
	summary: "Add to a user's message what the model should know"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		// The message, or the text among its parts.
		user_message?: string
		// Such as cli, discord or subagent.
		platform?: string
		// False when the chat has earlier turns.
		is_first_turn: bool | *true
		// Changes each time that the conversation is compacted.
		summary_id?: string
		// The tools that the model has, if Hermes can say.
		tool_names: [...string]
	}
}

ops: "hook pre-tool-call": {
	summary: "Enforce the user's tool-call rules, and note the files as they are before the call"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		#ToolEvent
	}
}

ops: "hook post-tool-call": {
	summary: "Record what a command shows about a project's checks, and which skill was loaded"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		#ToolEvent

		// The tool's result, as JSON.
		result?: string
		// How long the tool took.
		duration_ms: number | *0
	}
}

ops: "hook transform-tool-result": {
	summary: "Tell the model when a run of its tests did not count"
	effect:  "read"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		#ToolEvent

		// The tool's result, as JSON.
		result?: string
	}
}

ops: "hook pre-verify": {
	summary: "Send the agent back when it has changed code and the checks have not passed"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		// How often the agent has been sent back in this turn.
		attempt: int | *0
		// The files that it edited.
		changed_paths: [...string]
		// The tools that the model has, if Hermes can say.
		tool_names: [...string]
		#TerminalKind
	}
}

ops: "hook transform-llm-output": {
	summary: "Put the verdict under the reply of a turn that changed code"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		// The model's reply.
		response_text?: string
		// Such as cli, discord or subagent.
		platform?: string
	}
}

ops: "slash omh": {
	summary: "Show omh's status and the skills to pick from, or the one for a request"
	effect:  "read"
	expose: ["slash"]
	result: "SlashReply"
	#args: {
		// What is needed, in the user's words.
		request?: string @cli(words)
	}
	view: text: "text"
}

ops: "slash omh status": {
	summary: "Show the verdict on the files that this chat works on"
	effect:  "read"
	expose: ["slash"]
	result: "SlashReply"
	view: text: "text"
}

ops: "slash omh accept": {
	summary: "Accept the changes to tests that need review"
	effect:  "write"
	expose: ["slash"]
	result: "SlashReply"
	view: text: "text"
}

// The reply to a slash command.
#SlashReply: {
	text!: string
}

ops: role: {
	summary: "List the roles, or read one role's duties"
	effect:  "read"
	expose: ["plugin"]
	result: "RoleGuidance"
	#args: {
		// What to do.
		action!: enum.RoleAction
		// The role to read.
		role?: #ID
	}
}

vocab: RoleAction: {
	doc: "What omh_role is asked for."
	members: {list: "Every role's purpose.", read: "One role's duties."}
}

// Guidance for a prompt. It is no proof that a separate agent ran.
#RoleGuidance: {
	roles: [...#RoleCard]
}
