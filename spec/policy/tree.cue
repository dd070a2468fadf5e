package spec

import "strings"

limits: {
	TreeByproducts: {doc: "How many by-products of commands are remembered for a working tree. Further ones count as content.", value: 1000}
	TreeVersions: {doc: "For how many versions of a working tree omh can tell which files have changed since.", value: 16}
}

wordlists: CacheNames: {
	doc: "Files and folders that test tools write. Unless tracked, they are never part of a tree's fingerprint, whoever ran the tool."
	words: strings.Fields("""
		__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .coverage htmlcov
		coverage.out cover.out coverage.xml lcov.info .nyc_output .eslintcache .gradle .phpunit.cache .phpunit.result.cache .DS_Store
		""")
}

wordlists: SourceExtensions: {
	doc: "Files that can change what a test does. One that a command created is part of the tree from then on, not a by-product."
	words: strings.Fields("""
		.c .cc .cpp .cs .dart .ex .exs .go .h .hpp .hs .java .js .jsx .cjs .mjs .kt .lua .php .pl .py .rb .rs .scala .sh .sql
		.svelte .swift .ts .tsx .vue .zig .cue .proto .lock .mod .sum .toml .yaml .yml .snap .golden
		""")
}
