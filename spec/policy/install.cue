package spec

// Where an MCP host keeps its servers.
#MCPHostConfig: {
	host!:   enum.MCPHost
	format!: enum.ConfigFormat
	// The key that holds the servers by name.
	servers_key!: #ID
	// The command and its arguments are one list.
	command_is_list: bool | *false
	// The user's file is one of user_files below the folder that this variable names.
	folder_variable: #ID | *""
	// That folder when the variable is not set, below the user's home.
	folder: #Path | *""
	// The first file that exists is edited; if none does, the first is created.
	user_files: [...#Path]
	// Likewise for --scope project, below the project.
	project_files: [...#Path]
}

tables: MCPHostConfigs: {
	doc: "The config file of each MCP host."
	row: "MCPHostConfig"
	key: "host"
	rows: [
		{host: "generic", format: "json", servers_key: "mcpServers"},
		{
			host:            "claude-code"
			format:          "json"
			servers_key:     "mcpServers"
			folder_variable: "CLAUDE_CONFIG_DIR"
			user_files: [".claude.json"]
			project_files: [".mcp.json"]
		},
		{
			host:            "codex"
			format:          "toml"
			servers_key:     "mcp_servers"
			folder_variable: "CODEX_HOME"
			folder:          ".codex"
			user_files: ["config.toml"]
			project_files: [".codex/config.toml"]
		},
		{
			host:            "opencode"
			format:          "json"
			servers_key:     "mcp"
			command_is_list: true
			folder_variable: "XDG_CONFIG_HOME"
			folder:          ".config"
			user_files: ["opencode/opencode.json", "opencode/opencode.jsonc"]
			project_files: ["opencode.json", "opencode.jsonc"]
		},
		{
			host:        "cursor"
			format:      "json"
			servers_key: "mcpServers"
			user_files: [".cursor/mcp.json"]
			project_files: [".cursor/mcp.json"]
		},
	]
}

wordlists: UnscannedFolders: {
	doc: "The folders in which Hermes never looks for skills."
	words: [
		".git", ".github", ".hub", ".archive", ".venv", "venv", "node_modules", "site-packages",
		"__pycache__", ".tox", ".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache",
	]
}

wordlists: SkillSupportFolders: {
	doc: "The folders of a skill in which Hermes looks for no further skill."
	words: ["references", "templates", "assets", "scripts"]
}

wordlists: UnlistedHomeFiles: {
	doc: "Regular expressions for the files that omh makes in its home and no store names. A purge deletes them. One that ends in / names only a folder."
	words: [
		"cache/layout-[0-9]+[.]cache",
		"cache/goals[.]csv",
		"cache/skills/[0-9a-f]{16}[.]index",
		"coding/discarded/([.]gitignore|omh-scratch-[0-9-]+/.+)",
		"coding/fanout/[^/]+/[.]gitignore",
		"coding/fanout/[^/]+/[.]probe-[0-9]+",
		"coding/fanout/[^/]+/[.]staging/.+",
		"coding/fanout/[^/]+/(worktrees|checkouts)/",
		"goals/[^/]+/plan[.]md",
		"install/(bin|skills|[a-z-]+-marketplace)[.](json|originals)",
		"install/[a-z-]+/[0-9a-f]{16}[.](json|originals)",
		"install/staged",
		"learning/exports/[^/]+/[^/]+[.]examples[.]txt",
		"learning/exports/[^/]+/no-workflow[.]txt",
		"memory/[^/]+/index[.]cache",
		"memory/[^/]+/taken",
		"trees/[^/]+/survey[.]cache",
		"trees/[^/]+/(snapshots|bases|contents)/[0-9a-f]{40,}",
	]
}
