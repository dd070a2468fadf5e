package spec

// The argument of a hook that keeps something between events.
#Remembered: {
	// What the session's last hook left.
	memo?: #HookMemo @cli(hidden)
}

// What Hermes tells both hooks around a tool call.
#ToolEvent: {
	// The tool that is called.
	tool_name!: string
	// Its arguments, as JSON.
	args: string | *"{}"
}

// Where Hermes runs commands.
#TerminalKind: {
	// Such as docker or ssh. Only local commands and files are this machine's.
	terminal_backend: string | *"local"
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

ops: "hook pre-tool-call": {
	summary: "Enforce the user's tool-call rules, and warn of unknown role markers"
	effect:  "read"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		#ToolEvent
		#Remembered
	}
}

ops: "hook pre-llm-call": {
	summary: "Add a hint to a user's message"
	effect:  "read"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		// The message, or the text among its parts.
		user_message?: string
		// Such as cli, discord or subagent.
		platform?: string
		#Remembered
	}
}

ops: "hook post-tool-call": {
	summary: "Record what a terminal command shows about a project's checks"
	effect:  "write"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		#ToolEvent
		// The tool's result, as JSON. Without one, the command is about to run.
		result?: string
		// How long the tool took.
		duration_ms: number | *0
		// Where the terminal stood before the command, if Hermes could say.
		terminal_dir?: string
		#Remembered
		#TerminalKind
	}
}

ops: "hook pre-verify": {
	summary: "Send the agent back once when a project's declared checks have not passed"
	effect:  "read"
	expose: ["hook"]
	result: "HookReply"
	#args: {
		// How often the agent has been sent back in this turn.
		attempt: int | *0
		// The files that it edited.
		changed_paths: [...string]
		#TerminalKind
	}
}

ops: "slash omh": {
	summary: "Show omh's status and the workflows to pick from, or the one for a request"
	effect:  "read"
	expose: ["slash"]
	result: "SlashReply"
	#args: {
		// What is needed, in the user's words.
		request?: string @cli(words)
	}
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
