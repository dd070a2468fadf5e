package spec

import "strings"

limits: {
	ProjectDepth: {doc: "How many folders deep subprojects are looked for. Members of a go.work are found at any depth.", value: 4}
	ProjectSearchEntries: {doc: "How many files and folders are looked at in the search for subprojects.", value: 10_000}
}

// A check that `omh verify init` proposes when a project's file shows it.
#CheckHint: {
	kind!: enum.CommandKind
	// FILE stands for the file that showed it.
	command!: string
	// The first hint of each kind and toolchain is taken. One without a toolchain stands for all of them.
	toolchain: string | *""
	// One of these must be there. A * matches within a name.
	files!: [...string]
	// A pattern that the file must match, and one that it must not.
	matching: string | *""
	unless:   string | *""
	// A second file that must be there.
	beside: string | *""
	// A file that must be there or in a folder above, as a workspace has one lock file for all its members.
	lock: string | *""
	// The target or script of the file that the command runs. It must exist, and neither rewrite files nor watch them.
	script: string | *""
	// A pattern that the script must match, together with those that it calls, and one that it must not.
	script_matching: string | *""
	script_unless:   string | *""
	// True when it also tests the projects of its toolchain in the folders below.
	covers_below: bool | *false
}

let pythonSettings = strings.Fields("""
	pyproject.toml pytest.ini setup.cfg tox.ini setup.py Pipfile requirements*.txt dev-requirements.txt
	test-requirements.txt requirements/*.txt
	""")
let pythonTests = ["test_*.py", "tests/test_*.py", "test/test_*.py", "tests/*/test_*.py"]
let pythonLaunchers = {"uv run ": "uv.lock", "poetry run ": "poetry.lock", "pdm run ": "pdm.lock", "pipenv run ": "Pipfile.lock", "": ""}
let nodeManagers = [
	{name: "pnpm", lock: "pnpm-lock.yaml"}, {name: "yarn", lock: "yarn.lock"}, {name: "bun", lock: "bun.lock*"}, {name: "npm", lock: ""},
]

// These watch the files for ever, unless they are told not to.
let watchers = {"(react-scripts|craco) test": "--watchAll=false", "ng test": "--watch=false"}

let hints = {
	"": [
		for target in ["test", "tests", "check", "lint"]
		for tool, names in {make: ["GNUmakefile", "makefile", "Makefile"], just: ["justfile", "Justfile"]} {
			kind: [if target == "lint" {"lint"}, "test"][0], command: "\(tool) \(target)", files: names, script: target
			matching: "(?m)^\(target)[ \\t]*:($|[^=])", unless: "CMAKE generated file"
			if target == "check" {script_matching: #"(?i)test|spec|\A\s*\z"#} // else it only lints
		},
	]
	go: [
		{kind: "test", command: "go test ./...", files: ["go.mod"]},
		{kind: "lint", command: "go vet ./...", files: ["go.mod"]},
	]
	cargo: [
		{kind: "test", command: "cargo test --workspace", files: ["Cargo.toml"], matching: #"(?m)^\[workspace"#, covers_below: true},
		{kind: "test", command: "cargo test --workspace", files: ["Cargo.toml"]},
	]
	node: [
		for manager in nodeManagers for hint in [
			for program, flag in watchers {
				kind: "test", script: "test", script_matching: "\\b\(program)"
				command: [if manager.name == "npm" {"npm test -- \(flag)"}, "\(manager.name) run test \(flag)"][0]
			},
			for target in ["test", "test:unit", "lint"] {
				kind: [if target == "lint" {"lint"}, "test"][0], script: target, script_unless: "no test specified"
				command: [if target == "test" && manager.name != "bun" {"\(manager.name) test"}, "\(manager.name) run \(target)"][0]
			},
		] {hint, files: ["package.json"], lock: manager.lock},
		// Where the script rewrites or watches files, or there is none, the runner is called directly.
		for runner, line in {vitest: "vitest run", jest: "jest", mocha: "mocha"} {
			kind: "test", command: "npx \(line)", files: ["package.json"], matching: #""\#(runner)"\s*:"#
		},
		{kind: "test", command: "node --test", files: ["package.json"], matching: "node --test"},
		{kind: "test", command: "deno test", files: ["deno.json", "deno.jsonc"], covers_below: true},
	]
	python: [
		for launcher, lockFile in pythonLaunchers for hint in [
			{kind: "test", command: launcher + "pytest", files: pythonSettings, matching: #"(?m)^([^#\n]*[\s"'\[.:])?pytest\b"#},
			{kind: "test", command: launcher + "pytest", files: ["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"]},
			{kind: "lint", command: launcher + "ruff check .", files: pythonSettings, matching: #"\bruff\b"#, unless: #"(?m)^fix\s*=\s*true"#},
			for plain in [
				{command: "manage.py test", files: ["manage.py"], matching: "DJANGO_SETTINGS_MODULE"},
				// unittest passes over plain functions, so one of those decides for pytest.
				{command: "-m pytest", files: pythonTests, matching: "(?m)^(import pytest|(async )?def test)"},
				for folder in ["tests", "test"] for way in [
					{command: "-m unittest", beside: "\(folder)/__init__.py"},
					{command: "-m unittest discover -s \(folder)"},
				] {way, files: ["\(folder)/test*.py"], matching: "unittest"},
				{command: "-m unittest", files: ["test*.py"], matching: "unittest"},
			] {
				kind: "test", files: plain.files, matching: plain.matching
				command: [if launcher == "" {"python3 "}, "\(launcher)python "][0] + plain.command
				if plain.beside != _|_ {beside: plain.beside}
			},
		] {hint, lock: lockFile},
	]
	jvm: [
		for line, names in {
			"./gradlew test": ["gradlew"], "./mvnw test": ["mvnw"], "mvn test": ["pom.xml"]
			"gradle test": ["build.gradle", "build.gradle.kts"], "sbt test": ["build.sbt"]
		} {kind: "test", command: line, files: names, covers_below: true},
	]
	ruby: [
		{kind: "test", command: "bundle exec rspec", files: ["Gemfile", "*.gemspec"], matching: "rspec", beside: "spec"},
		{kind: "test", command: "bin/rails test", files: ["bin/rails"]},
		for launcher, gemfile in {"bundle exec ": "Gemfile", "": ""} {
			kind: "test", command: launcher + "rake test", files: ["Rakefile"], beside: gemfile, matching: #"TestTask|task\W+test\b"#
		},
		{kind: "test", command: "bundle exec rspec", files: ["Gemfile"], matching: "rspec"},
	]
	php: [
		{kind: "test", command: "composer test", files: ["composer.json"], script: "test"},
		{kind: "test", command: "php artisan test", files: ["artisan"]},
		{kind: "test", command: "vendor/bin/pest", files: ["composer.json"], matching: "pestphp/pest"},
		{kind: "test", command: "vendor/bin/phpunit", files: ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]},
	]
	cmake: [{
		// One command, so that the tests never run on an earlier build.
		command: "sh -c 'cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure'"
		kind:    "test", files: ["CMakeLists.txt"], matching: #"(?i)enable_testing|include\s*\(\s*CTest"#, covers_below: true
	}]
	dotnet: [
		{kind: "test", command: "dotnet test FILE", files: ["*.sln", "*.slnx"], covers_below: true},
		{kind: "test", command: "dotnet test FILE", files: ["*.csproj", "*.fsproj"], matching: #"(?i)Test\.Sdk|xunit|nunit|MSTest"#},
	]
	elixir: [{kind: "test", command: "mix test", files: ["mix.exs"], covers_below: true}]
	swift: [{kind: "test", command: "swift test", files: ["Package.swift"]}]
	dart: [
		{kind: "test", command: "flutter test", files: ["pubspec.yaml"], matching: "flutter_test"},
		{kind: "test", command: "dart test", files: ["pubspec.yaml"], beside: "test"},
	]
	zig: [{kind: "test", command: "zig build test", files: ["build.zig"], matching: #""test""#}]
}

tables: CheckHints: {
	doc: "What `omh verify init` looks for, in order."
	row: "CheckHint"
	rows: [for name, rows in hints for row in rows {row, toolchain: name}]
}

wordlists: ProjectFiles: {
	doc: "Files that make a folder a project of its own. A * stands for any text."
	words: strings.Fields("""
		go.mod Cargo.toml package.json deno.json pyproject.toml setup.py requirements.txt Pipfile manage.py pytest.ini pom.xml
		build.gradle build.gradle.kts build.sbt Gemfile composer.json CMakeLists.txt *.sln *.slnx *.csproj *.fsproj mix.exs
		Package.swift pubspec.yaml build.zig
		""")
}

wordlists: FoldersWithoutSubprojects: {
	doc: "Folders in which a project file belongs to another's code, an example or a test, and not to a subproject."
	words: strings.Fields("""
		.* _* node_modules bower_components vendor third_party third-party 3rdparty external extern deps Pods
		target build dist out tmp venv site-packages testdata fixtures test tests e2e fuzz
		example examples samples demo demos template templates docs benchmark benchmarks
		""")
}

// A command that no check may hold, because it rewrites files or never ends.
#UnfitCommand: {
	pattern!: string
	// A pattern with which the command is harmless after all.
	unless: string | *""
}

tables: UnfitCommands: {
	doc: "What keeps `omh verify init` from proposing a target or a script."
	row: "UnfitCommand"
	rows: [
		{pattern: #"\s--(fix|write|apply|autocorrect|auto-correct|in-place|updateSnapshot|update-snapshots?|snapshot-update)\b"#, unless: "--fix[-=](dry|false)"},
		{pattern: #"(?i)\b(gofmt|gofumpt|goimports|prettier|shfmt|golines)\b.*\s-\w?w\w?\b"#},
		{pattern: #"\b(jest|vitest|ava)\b.*\s-u\b|\brubocop\b.*\s-[aA]\b|\b(sed|clang-format|autopep8|yapf)\b.*\s-i\b"#},
		{
			pattern: #"(?i)\b(black|isort|pint|rustfmt|phpcbf|php-cs-fixer fix|pre-commit run|vue-cli-service lint|go generate|mod tidy|(go|cargo|deno|terraform|hatch)\)? fmt|(ruff|mix|dotnet)\)? format)\b"#
			unless:  #"-(check|diff|dry-run|test|no-fix|verify-no-changes)\b|\binstall\b"#
		},
		{pattern: #"\s--watch(All)?(\s|$|=true)|\bvitest (watch|dev)\b|\bnodemon\b"#},
	]
}
