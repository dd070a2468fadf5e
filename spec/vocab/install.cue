package spec

vocab: InstallStepStatus: {
	doc: "What an install command did to one part, or would do in a dry run."
	members: {
		skipped:   "The command left this part out."
		unchanged: "It was right already."
		changed:   "It was written or removed."
	}
}

vocab: SkillStatus: {
	doc: "How a skill stands on disk."
	members: {
		installed: "Its files are those of this omh."
		outdated:  "Its files come from another version or other settings."
		edited:    "Someone changed one of its files."
		missing:   "It is switched on, but files are absent."
		off:       "It is switched off."

		other:       "Hermes has it from another author, and omh routes to it."
		unavailable: "Hermes has it from another author, but it is disabled or lacks something that it needs."
	}
}

vocab: CheckSeverity: {
	doc: "The verdict of a doctor check, from best to worst."
	members: {
		ok:       "Nothing is wrong."
		warning:  "omh works, but not as well as it could."
		blocking: "Part of omh does not work."
	}
}

vocab: MCPHost: {
	doc: "A program that can start omh's MCP server."
	members: {
		generic:       "Any host that reads an mcpServers object."
		"claude-code": "Claude Code."
		codex:         "The Codex CLI."
		opencode:      "OpenCode."
		cursor:        "Cursor."
	}
}

vocab: ConfigFormat: {
	doc: "The syntax of a host's config."
	members: {json: "JSON, which may hold comments.", toml: "TOML."}
}
