package spec

// The ways of giving a message. Exactly one is used.
#MessageInput: {
	// The user's message.
	message?: string @cli(words)
	// Read the message from standard input.
	stdin: bool | *false @cli(only)
	// Read it from a Discord, Slack, Telegram or other event; - is standard input.
	event_json?: #Path @cli(only)
}

// Where a message came from.
#MessageSource: {
	// Where the message came from.
	source: enum.Source | *"generic"
}

// The platform's ids for a message. Each outranks the same id in an event.
#MessageMeta: {
	// The platform's id for the message.
	source_event_id?: #Key
	// The channel or chat that it was sent in.
	channel_ref?: #Key
	// Who sent it.
	user_ref?: #Key
}

// What is known of a message's origin. It holds none of the message.
#SourceMetadata: {
	#MessageMeta
	thread_ref?:     #Key
	target_ref?:     #Key
	timestamp?:      #Key
	project_ref?:    #Key
	agent_ref?:      #Key
	runtime_ref?:    #Key
	workflow_ref?:   #Key
	executor_ref?:   #Key
	render_profile?: #Key
}
