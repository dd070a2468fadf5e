package spec

import "strings"

limits: {
	TreeByproducts: {doc: "How many by-products of commands are remembered for a working tree. Further ones count as content.", value: 1000}
	TreeVersions: {doc: "For how many versions of a working tree omh can tell which files have changed since.", value: 16}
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
	doc: "Folders of installed packages, build output and history, which the fingerprint of a tree outside git leaves out."
	words: strings.Fields("node_modules .venv venv target _build .build .next .dart_tool .git .hg .svn .jj .idea")
}

wordlists: SourceExtensions: {
	doc: "Files that can change what a test does. One that a command created is part of the tree from then on, not a by-product."
	words: strings.Fields("""
		.c .cc .cpp .cs .dart .ex .exs .go .h .hpp .hs .java .js .jsx .cjs .mjs .kt .lua .php .pl .py .rb .rs .scala .sh .sql
		.svelte .swift .ts .tsx .vue .zig .cue .proto .lock .mod .sum .toml .yaml .yml .snap .golden
		""")
}
