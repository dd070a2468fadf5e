package spec

import "strings"

limits: {
	TreeByproducts: {doc: "How many by-products of commands are remembered for a working tree. Further ones count as content.", value: 1000}
	TreeVersions: {doc: "For how many versions of a working tree omh can tell which files have changed since.", value: 16}
	TreeBases: {doc: "How many versions of a working tree are kept as the base of a chat.", value: 64}
	KeptContents: {doc: "How many uncommitted test files are kept for the bases of a working tree.", value: 2000}
	ComparedFileBytes: {doc: "The largest test file that is kept for a base, or searched for its tests, in bytes.", value: 4 * 1024 * 1024}
	HashedBytes: {doc: "How much of a tree's untracked files is read, from the smallest up, in bytes. The rest are known by size and time, as is an edited file that is larger than this.", value: 32 * 1024 * 1024}
	LinkedFolderFiles: {doc: "How many entries are looked at in a folder outside the tree that a symbolic link leads to.", value: 2000}
	CopiedIgnoredFiles: {doc: "How many files an ignored folder may hold and still be copied into a scratch copy. A larger one is linked.", value: 2000}
	CopiedIgnoredBytes: {doc: "The same limit in bytes.", value: 64 * 1024 * 1024}
	FolderFiles: {doc: "How many files and folders a tree outside git may hold and still have a fingerprint.", value: 20000}
	FolderFileBytes: {doc: "The largest file whose content is read outside git, in bytes. A larger one is known by its size and time.", value: 1024 * 1024}
}

wordlists: CacheNames: {
	doc: "Files and folders that test tools write. Unless tracked, they are never part of a tree's fingerprint or of a unit's work, whoever ran the tool."
	words: strings.Fields("""
		__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .coverage htmlcov
		coverage.out cover.out coverage.xml lcov.info .nyc_output .eslintcache .gradle .phpunit.cache .phpunit.result.cache .DS_Store
		""")
}

wordlists: UnwatchedFolders: {
	doc:   "Folders of installed packages, build output and history, which the fingerprint of a tree outside git leaves out."
	words: strings.Fields("node_modules .venv venv target _build .build .next .dart_tool .git .hg .svn .jj .idea")
}

wordlists: TrackerFolders: {
	doc: "Folders at the root of a tree in which an issue tracker keeps its records. They are never part of the fingerprint."
	words: [".beads", ".taskmaster", ".tickets"]
}

wordlists: SourceExtensions: {
	doc: "The endings of source files. Outside a folder for build output, such a file is never a by-product."
	words: strings.Fields("""
		.c .cc .cpp .cs .dart .ex .exs .go .h .hpp .hs .java .js .jsx .cjs .mjs .kt .lua .php .pl .py .rb .rs .scala .sh .sql
		.svelte .swift .ts .tsx .mts .cts .vue .zig .cue .proto .mod .toml .snap .golden
		""")
}

wordlists: DataExtensions: {
	doc:   "The endings of files that tests may read. One that appears while a command runs makes the result stale, until a second run shows that the command writes it."
	words: strings.Fields(".json .jsonl .json5 .yaml .yml .ini .cfg .conf .csv .tsv .txt .xml .html .tmpl .j2 .graphql .feature .properties .txtar .dat .in")
}

wordlists: LockFiles: {
	doc: "Files in which a tool pins versions. When a command creates one, its pass stands, and the file counts from then on. A * stands for any text."
	words: ["*.lock", "*.lockb", "*.sum", "*-lock.json", "*-lock.yaml", "*.lock.json"]
}

wordlists: ReportNames: {
	doc:   "The names of what test tools report. One that a command creates is a by-product. A * stands for any text."
	words: strings.Fields("*.log *.out *.prof *.tmp *junit*.xml TEST-*.xml report.* *-report.* results.xml test-results.* test_results.* coverage.* coverage-*.* nosetests.xml")
}

wordlists: OutputFolders: {
	doc:   "Folders for build output and reports. What a command creates there is a by-product. A * stands for any text."
	words: strings.Fields("build dist obj coverage reports test-results TestResults *-report *.egg-info")
}

wordlists: HiddenPackageFolders: {
	doc: "The hidden folders of node_modules that hold packages. The others are caches, which a scratch copy does not share."
	words: [".pnpm", ".store", ".bun", ".deno", ".prisma"]
}

wordlists: PrivateFiles: {
	doc:   "Files that may hold credentials. They are never kept for a base, and a scratch copy only links to an ignored one. A * stands for any text."
	words: strings.Fields(".env .env.* *.env .envrc .netrc .npmrc .pypirc *.pem *.key *.p12 *.pfx id_rsa id_ed25519 credentials* secrets.* auth.json")
}
