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
	prefixes: ["browser_", "kanban_", "skill_", "skills_", "web_"]
}
