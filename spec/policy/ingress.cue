package spec

// Where one value may sit in an event.
#EventField: {
	// "text", or a key of SourceMetadata.
	key!: #ID
	// Dotted paths, tried in order. A path passes through a list to each of its items.
	paths: [...#ID]
}

// A Telegram update holds its message under one of these. Bot libraries also hand over the message alone.
_telegramMessages: [
	"message.", "edited_message.", "channel_post.", "edited_channel_post.", "business_message.",
	"edited_business_message.", "",
]

wordlists: EventEnvelopes: {
	doc: "The keys under which Slack's Socket Mode, Discord's gateway and bot libraries wrap a whole event."
	words: ["payload", "d", "body", "update"]
}

wordlists: ButtonPressPaths: {
	doc: "The paths that only the press of a button has. The text in such an event is the bot's own card."
	words: [
		"data.component_type", "componentType", "actions.action_id", "actions.name", "callback_query.id", "chat_instance",
	]
}

tables: EventFields: {
	doc: "Where Discord, Slack, Telegram, GitHub and generic events keep the message and its ids."
	row: "EventField"
	rows: [
		{key: "text", paths: [
			"message.content", "message.text", "event.text", "data.text", "data.content",
			"content", "text", "prompt", "input", "message", "event.message.text",
			for at in _telegramMessages if at != "message." && at != "" {"\(at)text"},
			for at in _telegramMessages {"\(at)caption"},
			"data.options.value", "data.options.options.value", "data.options.options.options.value",
			"data.components.components.value", "data.components.component.value",
			"options.data.value", "options._hoistedOptions.value",
			"comment.body", "review.body", "issue.title", "pull_request.title",
		]},
		{key: "source_event_id", paths: [
			"id", "event_id", "update_id", "message.id", for at in _telegramMessages {"\(at)message_id"},
			"event.id", "event.client_msg_id", "client_msg_id", "event.ts", "ts", "trigger_id",
			"comment.id", "review.id", "issue.id", "pull_request.id",
		]},
		{key: "channel_ref", paths: [
			"channel", "channel_id", "channelId", "message.channel", for at in _telegramMessages {"\(at)chat.id"},
			"event.channel", "channel.id", "message.channel_id", "message.channelId", "message.channel.id", "chat_id",
			"peer_id.user_id", "peer_id.chat_id", "peer_id.channel_id", "repository.full_name",
		]},
		{key: "user_ref", paths: [
			"user", "user_id", "author.id", "authorId", "message.author.id", "message.authorId",
			for at in _telegramMessages for sender in ["from", "from_user", "sender_chat"] {"\(at)\(sender).id"},
			"event.user", "event.message.user", "message.user", "member.user.id", "user.id", "from_id.user_id",
			"sender.login",
		]},
		{key: "thread_ref", paths: [
			"thread_ref", "thread.id", "message.thread_ts", "event.thread_ts", "event.message.thread_ts", "thread_ts",
			for at in _telegramMessages {"\(at)message_thread_id"},
		]},
		{key: "target_ref", paths: [
			"target_ref", "target.id", "workspace.id", "team.id", "guild_id", "guildId", "team_id", "team",
			// A business chat has the customer's id, as the customer's own chat with the bot has.
			for at in ["business_message.", "edited_business_message.", ""] {"\(at)business_connection_id"},
		]},
		for name in ["timestamp", "project_ref", "agent_ref", "runtime_ref", "workflow_ref", "executor_ref", "render_profile"] {
			{key: name, paths: [name]}
		},
	]
}
