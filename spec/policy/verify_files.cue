package spec

import "strings"

limits: {
	TestSourceBytes: {doc: "The largest source file whose tests are listed, in bytes.", value: 4 * 1024 * 1024}
	CheckScripts: {doc: "How many scripts are followed from one check.", value: 50}
}

// Files that play one role. In a name, * stands for any text.
#FileKind: {
	role!: enum.FileRole
	// The file's name is one of these, if there are any.
	names: [...string]
	// A folder above it has one of these names, if there are any.
	folders: [...string]
}

let scriptEndings = ["js", "jsx", "cjs", "mjs", "ts", "tsx", "cts", "mts"]
let testFolders = strings.Fields("test tests __tests__ Tests *.Tests *.UnitTests e2e androidTest integrationTest")

tables: FileKinds: {
	doc: "The files that judge a change. The first row that matches counts, and any other file is code."
	row: "FileKind"
	rows: [
		{role: "support", folders: strings.Fields("testdata test_data test-data __snapshots__ __mocks__ __fixtures__")},
		{
			role: "settings"
			names: strings.Fields("""
				pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini tox.toml noxfile.py .coveragerc
				jest.config.* jest.*.config.* vitest.config.* vitest.*.config.* vitest.workspace.* .mocharc* mocha.opts ava.config.*
				karma.conf.* playwright.config.* cypress.config.* .nycrc* .c8rc* .taprc node.config.json
				nextest.toml phpunit.xml phpunit.xml.dist phpunit.dist.xml .rspec *.runsettings junit-platform.properties
				Makefile makefile GNUmakefile *.mk justfile Justfile Taskfile.yml Taskfile.yaml Rakefile
				test.sh tests.sh runtests.* run-tests.* run_tests.*
				""")
		},
		{
			role: "support"
			names: strings.Fields("""
				conftest.py sitecustomize.py usercustomize.py *.snap *.snapshot *.golden *.ambr
				jest.setup.* vitest.setup.* setupTests.* setup-tests.* test-setup.* spec_helper.rb rails_helper.rb test_helper.*
				""")
		},
		{
			role: "test"
			names: [
				for name in strings.Fields("""
					*_test.go test_*.py *_test.py test.py tests.py *_test.rs *_tests.rs tests.rs *_spec.rb *_test.rb test_*.rb
					*_test.exs *_test.dart *_test.c *_test.cc *_test.cpp *.test-d.ts *.bats
					""") {name},
				for stem in ["*.test", "*.spec", "*_test", "*-test", "test"] for ending in scriptEndings {"\(stem).\(ending)"},
			]
		},
		{
			role: "test", folders: testFolders
			names: [
				"test*.py", "*.rs", for ending in scriptEndings {"*.\(ending)"},
				for stem in ["*Test", "*Tests", "*IT"] for ending in ["java", "kt", "scala", "cs", "php", "swift"] {"\(stem).\(ending)"},
			]
		},
		{role: "support", folders: testFolders},
		{role: "support", folders: strings.Fields("fixtures testutil testutils test_utils test-utils testhelper testhelpers")},
		{role: "support", folders: ["spec"], names: ["*.rb"]},
		{role: "support", names: ["test_*", "*_test.*", "*.test.json", "*.test.sh"]},
		{role: "mixed", names: ["*.rs", "vite.config.*", for file in tables.MixedFiles.rows {file.name}]},
	]
}

// A project file of which only some parts say how tests run. In a name, * stands for any text.
#MixedFile: {
	name!: string
	// For JSON, the key that holds scripts. Those count that test, and those that they call.
	scripts: string | *""
	// For JSON, keys at the top. Otherwise, keys in any section.
	keys: [...string]
	// Whole sections of a TOML or INI file.
	sections: [...string]
}

tables: MixedFiles: {
	doc: "The parts of project files that judge a change."
	row: "MixedFile"
	key: "name"
	rows: [
		{name: "package.json", scripts: "scripts", keys: ["jest", "mocha", "ava", "tap", "c8", "nyc", "config"]},
		{name: "composer.json", scripts: "scripts"},
		{name: "deno.json", scripts: "tasks", keys: ["test"]},
		{
			name: "pyproject.toml", keys: ["pytest.*"]
			sections: ["tool.pytest*", "tool.tox*", "tool.coverage*", "tool.hatch.envs.*", "tool.pdm.scripts", "tool.poe.*"]
		},
		{name: "setup.cfg", sections: ["tool:pytest", "coverage:*", "tox:*", "testenv*"]},
		{name: "Cargo.toml", sections: ["test", "profile.test"], keys: ["test", "doctest", "harness", "autotests", "default-members"]},
	]
}

wordlists: Interpreters: {
	doc:   "Programs whose first plain argument is a script."
	words: strings.Fields("sh bash zsh dash pwsh python node tsx ruby perl php")
}
