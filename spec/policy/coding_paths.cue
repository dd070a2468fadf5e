package spec

limits: TargetLookups: {doc: "How many words of a request are looked for on disk, when their form does not show that they are paths.", value: 256}

wordlists: TargetExtensions: {
	doc: "The extensions that make a word of a request a file."
	words: [
		"astro", "bash", "bat", "c", "cc", "cfg", "cjs", "clj", "cmake", "conf", "cpp", "cs", "csproj", "css", "csv", "cts", "cue", "cxx", "dart", "elm", "env", "erb", "erl",
		"ex", "exs", "fs", "go", "gradle", "graphql", "groovy", "h", "hcl", "hpp", "hs", "htm", "html", "ini", "ipynb", "java", "jl", "js", "json", "jsonl", "jsx", "key", "kt",
		"kts", "less", "lock", "log", "lua", "md", "mdx", "mjs", "ml", "mm", "mod", "mts", "nix", "pem", "php", "pl", "plist", "prisma", "properties", "proto", "ps1", "py",
		"pyi", "R", "rb", "rs", "rst", "sass", "scala", "scss", "sh", "sol", "sql", "svelte", "svg", "swift", "tex", "tf", "toml", "ts", "tsx", "txt", "vue", "xml", "yaml",
		"yml", "zig", "zsh",
	]
}

wordlists: TargetFileNames: {
	doc: "Files that are known by their whole name."
	words: ["Makefile", "Dockerfile", "Gemfile", "Jenkinsfile", "Procfile", ".gitignore", ".env"]
}

wordlists: DocumentNames: {
	doc: "Documents that people name without their .md."
	words: ["README", "CHANGELOG", "CONTRIBUTING"]
}

wordlists: ProductNames: {
	doc: "Products whose names look like files."
	words: ["node.js", "next.js", "vue.js", "nuxt.js", "react.js", "express.js", "three.js", "d3.js", "chart.js", "nest.js"]
}

wordlists: SystemRoots: {
	doc: "The first part of an absolute path that is surely a file."
	words: ["etc", "usr", "root", "proc", "sys", "bin", "sbin"]
}

wordlists: MachineRoots: {
	doc: "The first part of an absolute path that is a file or a folder when it is the object of an order."
	words: ["var", "opt", "srv", "tmp", "mnt", "Library", "Volumes"]
}

wordlists: RouteRoots: {
	doc: "The first part of an absolute path that is surely a route of a web server."
	words: ["api", "static", "assets", "public", "docs", "v1", "v2", "v3", ".well-known"]
}

wordlists: ServedExtensions: {
	doc: "The extensions that make an absolute path a route, unless it starts in one of DataRoots."
	words: [".html", ".htm", ".json", ".xml", ".csv", ".txt", ".css", ".js", ".svg"]
}

wordlists: DataRoots: {
	doc: "The first part of an absolute path that is a file if it ends like one."
	words: [for root in wordlists.MachineRoots.words {root}, "media", "run", "home", "Users", "private", "data", "app", "work", "workspace"]
}

wordlists: RouteNouns: {
	doc: "The word after an absolute path that makes it a route."
	words: ["route", "endpoint", "page", "URL"]
}

wordlists: NonTargetLeads: {
	doc: "The word before something that looks like a path and is not a target."
	words: ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "route", "endpoint", "URL", "import", "require", "shebang", "like"]
}

wordlists: HostEndings: {
	doc: "The endings that make the first part of a path a link without its scheme."
	words: [".com", ".org", ".net", ".io", ".dev"]
}

wordlists: ImportWords: {
	doc: "The words that make a line one about an import."
	words: ["import", "imports", "imported", "importing"]
}

wordlists: DescriptionCues: {
	doc: "One or two words after which a path outside the project is part of an error's text, or of what the program is to do."
	words: [
		for verb in ["fails", "failed", "failing", "crashes", "crashed", "dies", "exits"] {"\(verb) with"},
		"ENOENT", "EACCES", "EPERM", "error:", "warning:", "fatal:", "cannot find", "can't find", "cannot open", "can't open", "not found", "such file", "permission denied",
		"so it", "so that", "because", "reads", "writes", "loads", "link to", "links to", "points to", "defaults to", "redirect", "redirects",
		for verb in ["read", "write", "load", "store", "keep"] {"\(verb) its"},
	]
}

wordlists: AsideCues: {
	doc: "One or two words after which, until the clause ends, a path outside the project is a condition, an example or something only read."
	words: [
		"when", "whenever", "if", "unless", "cuando", "si", "quand", "lorsque", "wenn", "falls",
		"such as", "instead of", "defaulting", "by default", "default to", "reading", "loading", "parse", "parsing",
	]
}

wordlists: SourceCues: {
	doc: "What follows a path outside the project that is missing, or only read, in the languages that put the verb last."
	words: ["がない", "が無い", "が存在しない", "が見つから", "から読", "から設定を読", "を読み込", "가 없", "이 없", "에서 읽", "不存在", "读取"]
}

wordlists: Determiners: {
	doc: "The words after which a noun comes, and not a verb."
	words: ["the", "a", "an", "my", "our", "your", "this", "that"]
}
