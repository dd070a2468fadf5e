package spec

limits: {
	MigrationFileBytes: {doc: "The largest file of an old home that is imported.", value: 16 * 1024 * 1024}
	MigrationSearchFolders: {doc: "The most folders below the user's home that a migration looks at to find projects.", value: 20000}
}

wordlists: OldHomeAccountedFor: {
	doc: "The entries of an old home that a migration does not list as left behind: those that it reads, and bookkeeping."
	words: [
		"manifest.json", "setup-profile.json", "targets.json", "goals", "runtime", "runtime/state.json",
		"routing", "routing/model-chains.json", "rules", "rules/toolcall-rules.json",
		"memory", "memory/records", "memory/candidates", "memory/reviews", "memory/operations", "memory/index.json", "memory/attention.jsonl",
	]
}

wordlists: FoldersWithoutProjects: {
	doc: "The folders that a migration does not search for projects, beside hidden ones."
	words: ["node_modules", "venv", "vendor", "Library", "AppData"]
}
