package spec

// Where one value may sit in an event.
#EventField: {
	// "text", or a key of SourceMetadata.
	key!: #ID
	// Dotted paths, tried in order.
	paths: [...#ID]
}

// Telegram wraps a message in one of these.
_telegramUpdates: ["message", "edited_message", "channel_post"]

tables: EventFields: {
	doc: "Where Discord, Slack, Telegram, GitHub and generic events keep the message and its ids."
	row: "EventField"
	rows: [
		{key: "text", paths: [
			"message.content", "message.text", "event.text", "body.text", "body.content", "data.text", "data.content",
			"content", "text", "prompt", "input", "message", "d.content", "event.message.text",
			"edited_message.text", "channel_post.text", for update in _telegramUpdates {"\(update).caption"},
			"comment.body", "review.body", "issue.title", "pull_request.title",
		]},
		{key: "source_event_id", paths: [
			"id", "event_id", "update_id", "message.id", "message.message_id", "event.id", "event.client_msg_id",
			"d.id", "event.ts", "comment.id", "review.id", "issue.id", "pull_request.id",
		]},
		{key: "channel_ref", paths: [
			"channel", "channel_id", "message.channel", for update in _telegramUpdates {"\(update).chat.id"},
			"event.channel", "channel.id", "message.channel_id", "d.channel_id", "repository.full_name",
		]},
		{key: "user_ref", paths: [
			"user", "user_id", "author.id", "message.author.id", for update in _telegramUpdates {"\(update).from.id"},
			"event.user", "user.id", "d.author.id", "sender.login",
		]},
		{key: "thread_ref", paths: ["thread_ref", "thread.id", "message.thread_ts", "event.thread_ts", "thread_ts", "message.message_thread_id"]},
		{key: "target_ref", paths: ["target_ref", "target.id", "workspace.id", "team.id", "guild_id", "team_id", "d.guild_id"]},
		for name in ["timestamp", "project_ref", "agent_ref", "runtime_ref", "workflow_ref", "executor_ref", "render_profile"] {key: name, paths: [name]},
	]
}
