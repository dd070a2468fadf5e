package spec

// As registered by Hermes 0.19.0. Tools of one platform or one interface are left out,
// because a skill cannot count on them.
hermes_tools: {
	names: [
		"browser_back", "browser_cdp", "browser_click", "browser_console", "browser_dialog", "browser_get_images",
		"browser_navigate", "browser_press", "browser_scroll", "browser_snapshot", "browser_type", "browser_vision",
		"kanban_attach", "kanban_attach_url", "kanban_attachments", "kanban_block", "kanban_comment", "kanban_complete",
		"kanban_create", "kanban_heartbeat", "kanban_link", "kanban_list", "kanban_show", "kanban_unblock",
		"skill_manage", "skill_view", "skills_list",
		"web_extract", "web_search",
		"patch", "read_file", "search_files", "write_file",
		"computer_use", "execute_code", "process", "terminal",
		"image_generate", "text_to_speech", "video_analyze", "video_generate", "vision_analyze",
		"clarify", "cronjob", "delegate_task", "memory", "session_search", "todo",
	]
	others: [
		"close_terminal", "read_terminal", "process_manage", "project_create", "project_list", "project_switch",
		"send_message", "x_search", "discord", "discord_admin", "feishu_doc_read", "feishu_drive_add_comment",
		"feishu_drive_list_comment_replies", "feishu_drive_list_comments", "feishu_drive_reply_comment",
		"ha_call_service", "ha_get_state", "ha_list_entities", "ha_list_services", "xai_video_edit",
		"xai_video_extend", "browser_exec", "cronjob_manage", "desktop_project", "kanban_request_changes",
		"kanban_request_review", "todo_list", "yb_query_group_info", "yb_query_group_members", "yb_search_sticker",
		"yb_send_dm", "yb_send_sticker",
	]
	prefixes: ["browser_", "kanban_", "skill_", "skills_", "web_"]
}
