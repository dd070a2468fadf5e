package spec

// A variable that an agent sets for the commands that it runs.
#AgentVariable: {
	variable!: string
	agent!:    string
}

tables: AgentVariables: {
	doc: "How omh knows that it runs in an agent's terminal, where nothing can be approved."
	row: "AgentVariable"
	rows: [
		{variable: "HERMES_SESSION_ID", agent: "Hermes"},
		{variable: "CLAUDECODE", agent: "Claude Code"},
		{variable: "CODEX_THREAD_ID", agent: "Codex"},
		{variable: "CODEX_SANDBOX", agent: "Codex"},
		{variable: "CODEX_SANDBOX_NETWORK_DISABLED", agent: "Codex"},
		{variable: "CURSOR_AGENT", agent: "Cursor"},
		{variable: "GEMINI_CLI", agent: "Gemini CLI"},
		{variable: "OPENCODE", agent: "OpenCode"},
	]
}
