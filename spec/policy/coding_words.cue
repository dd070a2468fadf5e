package spec

wordlists: ParallelStems: {
	doc: "How words start that ask for several workers. A stem that ends in a space is a whole word."
	words: ["parallel", "worktree", "swarm", "병렬", "並列", "并行"]
}

wordlists: WideStems: {
	doc: "How words start that make a change hard to undo."
	words: ["migrat", "rewrit", "everywhere", "codebase", "마이그레이션"]
}

wordlists: SensitiveStems: {
	doc: "How words start that call for a review."
	words: ["auth ", "authent", "authori", "oauth", "login", "password", "credential", "secur", "permission", "payment", "billing", "encrypt", "production", "보안", "인증", "결제", "로그인"]
}

wordlists: FaultStems: {
	doc: "How words start that describe a bug."
	words: ["bug", "fail", "crash", "broken", "error"]
}

wordlists: DocsStems: {
	doc: "How words start that name documentation."
	words: ["readme", "docs", "documentation", "changelog", "docstring"]
}

wordlists: CourtesyWords: {
	doc: "What may come before the verb of a coding request."
	words: ["please", "can", "could", "would", "you", "kindly", "let's", "just", "now", "i", "we", "need", "want", "to", "codex", "claude"]
}

wordlists: TargetExtensions: {
	doc: "The extensions that make a word of a request a file."
	words: [
		"bash", "c", "cc", "cfg", "cjs", "clj", "conf", "cpp", "cs", "css", "csv", "cue", "dart", "env", "erl", "ex", "exs", "go", "gradle", "graphql", "h", "hpp", "hs", "html",
		"ini", "ipynb", "java", "js", "json", "jsonl", "jsx", "key", "kt", "lock", "log", "lua", "md", "mdx", "mjs", "mod", "pem", "php", "pl", "proto", "ps1", "py", "rb", "rs", "rst",
		"scala", "scss", "sh", "sql", "svelte", "swift", "tf", "toml", "ts", "tsx", "txt", "vue", "xml", "yaml", "yml", "zig",
	]
}

wordlists: TargetFileNames: {
	doc: "Files that are known by their whole name."
	words: ["Makefile", "Dockerfile", "Gemfile", "Jenkinsfile", "Procfile", ".gitignore", ".env"]
}

wordlists: ProductNames: {
	doc: "Products whose names look like files."
	words: ["node.js", "next.js", "vue.js", "nuxt.js", "react.js", "express.js", "three.js", "d3.js", "chart.js", "nest.js"]
}

wordlists: SystemRoots: {
	doc: "The first part of an absolute path that is surely a file."
	words: ["etc", "usr", "root", "proc", "sys", "bin", "sbin"]
}

wordlists: RouteRoots: {
	doc: "The first part of an absolute path that is surely a route of a web server."
	words: ["api", "static", "assets", "public", "docs", "v1", "v2", "v3", ".well-known"]
}

wordlists: NonTargetLeads: {
	doc: "The word before something that looks like a path and is not a target."
	words: ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "route", "endpoint", "URL", "import", "require"]
}

wordlists: HostEndings: {
	doc: "The endings that make the first part of a path a link without its scheme."
	words: [".com", ".org", ".net", ".io", ".dev"]
}

wordlists: DocsExtensions: {
	doc: "The files that make a change one of documentation alone."
	words: [".md", ".mdx", ".rst"]
}

wordlists: UsageLimitCues: {
	doc: "What an executor's error says, in lower case, when a usage limit stopped it."
	words: ["usage limit", "rate limit", "rate_limit", "hit your limit", "too many requests", "quota"]
}

wordlists: ImportWords: {
	doc: "The words that make a line one about an import."
	words: ["import", "imports", "imported", "importing"]
}

wordlists: FaultReports: {
	doc: "One or two words after which a path outside the project is part of an error's text."
	words: [
		for verb in ["fails", "failed", "failing", "crashes", "crashed", "dies", "exits"] {"\(verb) with"},
		"ENOENT", "EACCES", "EPERM", "error:", "warning:", "fatal:", "cannot find", "can't find", "cannot open", "can't open", "not found", "such file", "permission denied",
	]
}
