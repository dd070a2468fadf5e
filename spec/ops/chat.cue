package spec

groups: "chat session": "Carry one request from its first message to a merge"

// A first message, and how to answer it.
#Opening: {
	#MessageInput
	#MessageSource
	#MessageMeta
	#RouteOptions

	// Who does coding work. The default is the one in the settings.
	executor?: enum.Executor
	// The project's folder. Sending work then reserves it.
	project_root?: #Path
	// The language of the cards. The default is OMH_LANG, and then the message's own.
	language?: enum.Language
	// How much Markdown to use. The default suits the source.
	render_profile?: enum.RenderProfile
	// Which agent was addressed, where several share a channel.
	agent_ref?: #Ref
	// The server or workspace.
	target_ref?: #Ref
	// The process that hosts the agent.
	runtime_ref?: #Ref
	// How many agents the wrapper hosts.
	agent_count?: int & >=1
	// How many targets it hosts, where it does not count agents.
	target_count?: int & >=1
	// Record the agent and the count. Give =false to leave the known targets as they are.
	auto_apply_target_change: bool | *true
}

// The session that a command is about.
#SessionTarget: {
	// The session's id.
	session_id!: #ID @cli(arg)
}

// What a wrapper saw of an executor.
#ExecutorReport: {
	#SessionTarget
	#Guard

	// A reference to the evidence.
	evidence_ref: [...#Ref]
	// What happened, in one line.
	summary?: #Summary
}

// Codex's own account of its work.
#CodexLog: {
	// The output of `codex exec --json`, read for its session id, its outcome and its last error.
	codex_log_jsonl?: #Path
	// A reference to that log.
	codex_log_ref?: #Ref
}

// Codex's own ids.
#CodexRefs: {
	// Codex's session id.
	codex_session_ref?: #Ref
	// Codex's thread id.
	codex_thread_ref?: #Ref
}

ops: "chat interact": {
	summary: "Answer a chat message with a card that is ready to post"
	doc:     "A card with buttons gets a session, whose id is in each button. The same message again returns that session as it stands."
	effect:  "write"
	result:  "ChatInteraction"
	#args: {
		#Opening
		#TextOutput

		// How far to take the message.
		mode: enum.InteractionMode | *"auto"
		// Answer with this run's status, in place of a message.
		run?: #ID
		// Add the prompt to pass on, with the message in it.
		include_message: bool | *false
		// Store nothing. The buttons are then disabled.
		dry_run: bool | *false
	}
	view: {text: "chat_response.messenger_rendering.body_text"}
	examples: ["omh chat interact --source discord fix the login timeout bug"]
}

ops: interact: {
	summary: "Prepare a request, or press a button of its card"
	effect:  "write"
	expose: ["plugin"]
	result: "ChatInteraction"
	#args: {
		// The user's request, word for word.
		message?: string
		// Who does coding work.
		executor_target?: enum.Executor
		// From an earlier answer.
		session_id?: #ID
		// The id of one of its actions.
		action?: string
		// That action's choice or text.
		value?: string
	}
}

_sessionCommand: {_sessionChange, result: "SessionResult"}
_executorCommand: {_sessionChange, result: "ExecutorSessionResult"}
_sessionChange: {
	effect: "write"
	output: "wrapper"
	view: {
		title: "{status.chat_response.plain_headline}"
		facts: ["status.session_id", "status.record_revision", "status.chat_response.state.phase", "reason"]
		tables: [{rows: "status.status_card.steps", columns: ["label as step", "state", "basis"]}, {rows: "status.chat_response.actions", columns: ["id as action", "input", "label as button"]}]
		quote: "prompt"
	}
}

ops: "chat session start": {
	_sessionCommand
	summary: "Open a session for a message, or return its thread's"
	#args: {#Opening}
	examples: ["omh chat session start fix the login timeout bug"]
}

ops: "chat session act": {
	_sessionCommand
	summary: "Press a button"
	doc:     "The result holds the next card. If it has `forward`, pass that prompt on. Exit 1 means that the work could not be sent; the card says so."
	#args: {
		#SessionTarget

		// The button's id.
		action_id!: enum.ChatAction @cli(arg)
		// The choice or text that the button needs. A button that reports a result takes a summary.
		value?: string
		// Read the value from standard input.
		stdin: bool | *false
		// Who pressed it.
		user_ref?: #Key
		#Guard
	}
	flags: [{at_most_one: ["value", "stdin"]}]
	examples: ["omh chat session act <session-id> choose_executor --value codex"]
}

for name, what in {"accept-plan": "Accept a session's plan", "revise-plan": "Ask for another plan", cancel: "Give a session's request up"} {
	ops: "chat session \(name)": {
		_sessionCommand
		summary: what
		#args: {
			#SessionTarget
			#Guard
		}
		examples: ["omh chat session \(name) <session-id>"]
	}
}

ops: "chat session select-executor": {
	_sessionCommand
	summary: "Name a session's executor, which accepts its plan"
	#args: {
		#SessionTarget

		// Who does the work.
		executor!: enum.Executor @cli(arg)
		#Guard
	}
	examples: ["omh chat session select-executor <session-id> codex"]
}

ops: "chat session prepare-handoff": {
	_sessionCommand
	summary: "Prepare the handoff of an accepted plan"
	doc:     "The message is needed only for --include-message, --context-pack and --limit, and must be the one that was accepted."
	#args: {
		#SessionTarget
		#MessageInput
		#MessageMeta

		// Also give this many workflows that fit the message.
		limit?: int & >=1
		// Who does the work.
		executor?: enum.Executor
		// Move prepared work to that executor.
		retarget: bool | *false
		// A context pack, as `omh hermes plan-accept --write-context-pack` writes.
		context_pack?: #Path
		// Add the prompt with the message in it.
		include_message: bool | *false
		#Guard
	}
	examples: ["omh chat session prepare-handoff <session-id>", "omh chat session prepare-handoff <session-id> --executor claude-code --retarget"]
}

ops: "chat session open-executor": {
	_executorCommand
	summary: "Record that the executor is being opened"
	#args: {
		#ExecutorReport

		// The executor was seen to take the work. Without it no dispatch is recorded.
		observed: bool | *false
		// The executor's own session id.
		external_session_ref?: #Ref
		#CodexRefs
		#CodexLog
	}
	examples: ["omh chat session open-executor <session-id> --observed"]
}

ops: "chat session attach-executor": {
	_executorCommand
	summary: "Link an executor session that has the work"
	#args: {
		#ExecutorReport

		// The executor's own session id.
		external_session_ref!: #Ref
		#CodexRefs
		#CodexLog
	}
	examples: ["omh chat session attach-executor <session-id> --external-session-ref tmux:3"]
}

ops: "chat session record-executor": {
	_executorCommand
	summary: "Record how the executor ended"
	doc:     "A later report corrects an earlier one."
	#args: {
		#ExecutorReport

		// How it ended.
		result!: enum.TerminalResult
		#CodexLog
	}
	examples: ["omh chat session record-executor <session-id> --result completed"]
}

ops: "chat session request-verification": {
	_executorCommand
	summary: "Ask for the checks to be run"
	#args: {#ExecutorReport}
	examples: ["omh chat session request-verification <session-id>"]
}

ops: "chat session status": {
	summary: "Show a session's card as it is now"
	effect:  "read"
	output:  "wrapper"
	result:  "SessionReport"
	#args: {#SessionTarget}
	view: {
		title: "{chat_response.plain_headline}"
		facts: ["record_revision", "chat_response.state.phase", "current_run_id", "recovery.way_back"]
		tables: [{rows: "status_card.steps", columns: ["label as step", "state", "basis"]}, {rows: "chat_response.actions", columns: ["id as action", "input", "label as button"]}]
	}
	examples: ["omh chat session status <session-id>"]
}

ops: "chat session show": {
	summary: "Show a session's record and its latest history"
	effect:  "read"
	output:  "wrapper"
	result:  "SessionShown"
	#args: {#SessionTarget}
	view: {
		title: "History of {session.session_id}"
		facts: ["session.thread_key", "session.selected_executor_profile as executor", "executor_session.status as execution"]
		tables: [{rows: "events", columns: ["observed_at", "event", "status"]}]
	}
	examples: ["omh chat session show <session-id>"]
}

ops: "chat session list": {
	summary: "List the sessions that changed last"
	effect:  "read"
	output:  "wrapper"
	result:  "SessionList"
	#args: {
		// How many to list.
		limit: int & >=1 | *20
	}
	view: {title: "{total} session(s)", facts: ["errors"], tables: [{rows: "wrapper_sessions", columns: ["session_id", "updated_at", "decision", "selected_executor_profile as executor"]}]}
	examples: ["omh chat session list"]
}

for name, what in {approve: "Approve a withheld action", deny: "Refuse a withheld action"} {
	ops: "slash omh \(name)": {
		summary: what
		effect:  "write"
		expose: ["slash"]
		result: "SlashReply"
		#args: {
			// The code of the question, unless it is the only one that waits in this chat.
			code?: string @cli(arg)
		}
		view: text: "text"
	}
}

ops: "slash omh revoke": {
	summary: "Take an approval back"
	effect:  "write"
	expose: ["slash"]
	result: "SlashReply"
	#args: {
		// The code of the approval.
		code!: string @cli(arg)
	}
	view: text: "text"
}
