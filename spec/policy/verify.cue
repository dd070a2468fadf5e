package spec

import "strings"

limits: {
	CheckTimeout: {doc: "How long a measured command may run when no timeout is given.", duration: "1h"}
	CheckTimeoutSeconds: {doc: "The longest timeout that a measured command can be given, in seconds.", value: 24 * 60 * 60}
	DeclaredChecks: {doc: "How many checks a project can declare.", value: 50}
	ChecksFileBytes: {doc: "The largest .omh/checks.json, in bytes.", value: 256 * 1024}
	CommandLineBytes: {doc: "The longest terminal command line that is searched for checks, in bytes.", value: 16 * 1024}
	KeptResults: {doc: "How many command results are kept for a working tree. Failures on its current version are always kept.", value: 100}
	ChangedFilesShown: {doc: "How many changed files a status names.", value: 20}
}

// A test, build or lint command that omh recognises.
#Runner: {
	kind!: enum.CommandKind
	// The ways to call it: a program and its subcommand. The first is its name.
	spellings!: [...string]
	// Files that mark the root of its project.
	project_files: [...string]
	// An argument without which a run is not whole.
	whole_needs: string | *""
	// The arguments that leave a run whole; any other makes it narrower. One that ends in "=" takes a value.
	neutral: [...string]
	// True when -p1 is an option of its own, as in Go, and not -p with a value.
	long_options_only: bool | *false
	// Values of neutral options that do narrow a run.
	narrowing: [...string]
	// An environment variable that holds more arguments.
	options_variable: string | *""
	// True when it runs the project's own script, which any variable may narrow.
	scripted: bool | *false
}

let goBuild = "-v -x -a -race -trimpath -tags= -mod= -p= -buildvcs= -ldflags= -gcflags= -modcacherw"
let goProject = {project_files: ["go.mod"], whole_needs: "./...", options_variable: "GOFLAGS", long_options_only: true}
let cargo = "-q --quiet -v --verbose --workspace --all --all-features --all-targets --release --locked --offline --frozen -j= --jobs= --color= --"
let pythonFiles = ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"]
let scriptTargets = {test: "test", tests: "test", check: "test", build: "build", lint: "lint", typecheck: "lint"}

tables: Runners: {
	doc: "The commands that are recognised. The first row that matches counts."
	row: "Runner"
	rows: [
		goProject & {
			kind: "test", spellings: ["go test"], narrowing: ["-count=0"]
			neutral: strings.Fields(goBuild + " -json -cover -failfast -fullpath -count= -timeout= -parallel= -shuffle= -vet= -cpu= -covermode= -coverpkg= -coverprofile=")
		},
		goProject & {kind: "build", spellings: ["go build"], neutral: strings.Fields(goBuild)},
		goProject & {kind: "lint", spellings: ["go vet"], neutral: strings.Fields(goBuild)},
		{kind: "lint", spellings: ["golangci-lint run"], project_files: ["go.mod"], neutral: ["./...", "--timeout="]},
		{kind: "lint", spellings: ["staticcheck"], project_files: ["go.mod"], whole_needs: "./..."},
		{
			kind: "test", spellings: ["pytest", "py.test"], project_files: pythonFiles, options_variable: "PYTEST_ADDOPTS"
			neutral: strings.Fields("""
				. -q -qq -v -vv -vvv -x -s -l -xq -xv -xvs -sv -vs --quiet --verbose --exitfirst --no-header --disable-warnings --strict-markers
				--cov --cov= --cov-report= --cov-fail-under= -r= -n= -p= -W= --tb= --color= --maxfail= --durations= --timeout= --junitxml=
				""")
		},
		{kind: "test", spellings: ["unittest"], project_files: pythonFiles, neutral: ["discover", "-v", "-q", "-b", "-f"]},
		{kind: "test", spellings: ["python manage.py test", "manage.py test"], project_files: ["manage.py"], neutral: ["--noinput", "--keepdb", "--parallel", "--failfast", "-v="]},
		{kind: "test", spellings: ["hatch test"], project_files: pythonFiles, neutral: ["--all", "--cover", "--parallel"]},
		{kind: "test", spellings: ["tox"], project_files: pythonFiles, neutral: ["-q", "-v", "-p"], scripted: true},
		{kind: "test", spellings: ["nox"], project_files: ["noxfile.py"], scripted: true},
		{kind: "lint", spellings: ["ruff check"], project_files: pythonFiles, neutral: [".", "-q"]},
		for tool in ["mypy", "pyright", "flake8", "pylint"] {kind: "lint", spellings: [tool], project_files: pythonFiles, neutral: [".", "--strict"]},
		{kind: "test", spellings: ["cargo test", "cargo nextest run"], project_files: ["Cargo.toml"], neutral: strings.Fields(cargo + " --no-fail-fast --nocapture --test-threads=")},
		{kind: "build", spellings: ["cargo build", "cargo check"], project_files: ["Cargo.toml"], neutral: strings.Fields(cargo)},
		{kind: "lint", spellings: ["cargo clippy"], project_files: ["Cargo.toml"], neutral: strings.Fields(cargo + " -D=")},
		for target, k in scriptTargets {
			kind: k, spellings: ["make \(target)", "gmake \(target)"], project_files: ["Makefile", "makefile", "GNUmakefile"], scripted: true
			neutral: ["clean", "-s", "--silent", "-k", "--keep-going", "-B", "--no-print-directory", "-j", "-j=", "--jobs="]
		},
		for target, k in scriptTargets {kind: k, spellings: ["just \(target)"], project_files: ["justfile", "Justfile"], scripted: true},
		for target, k in scriptTargets if target != "tests" && target != "check" {
			kind: k, project_files: ["package.json"], scripted: true, neutral: ["--", "-s", "--silent", "--ci", "--run", "--coverage", "--verbose", "--runInBand", "--watchAll=false", "--watch=false"]
			spellings: [
				if target == "test" {"npm test"},
				if target == "test" {"npm t"},
				for manager in ["npm", "pnpm", "yarn", "bun"] {"\(manager) run \(target)"},
				for manager in ["pnpm", "yarn"] {"\(manager) \(target)"},
			]
		},
		{kind: "test", spellings: ["jest"], project_files: ["package.json"], neutral: ["--ci", "--coverage", "--silent", "--verbose", "--runInBand", "-i", "--maxWorkers="]},
		{kind: "test", spellings: ["vitest"], project_files: ["package.json"], neutral: ["run", "--run", "--coverage", "--silent", "--reporter="]},
		{kind: "test", spellings: ["mocha"], project_files: ["package.json"], neutral: ["--recursive", "--reporter="]},
		{kind: "test", spellings: ["node --test"], project_files: ["package.json"], neutral: ["--test-reporter="]},
		{kind: "test", spellings: ["bun test"], project_files: ["package.json"], neutral: ["--coverage"]},
		{kind: "test", spellings: ["deno test"], project_files: ["deno.json", "deno.jsonc"], neutral: ["-A", "--allow-all", "-q", "--parallel"]},
		{kind: "lint", spellings: ["eslint"], project_files: ["package.json"], neutral: [".", "--max-warnings="]},
		{kind: "build", spellings: ["tsc"], project_files: ["tsconfig.json"], neutral: ["--noEmit", "-b", "--build"]},
		{kind: "test", spellings: ["mvn test", "mvn verify", "mvnw test", "mvnw verify"], project_files: ["pom.xml"], options_variable: "MAVEN_ARGS", neutral: ["clean", "-q", "-B", "--batch-mode", "-ntp", "-o"]},
		{
			kind: "test", spellings: [for program in ["gradle", "gradlew"] for task in ["test", "check", "build"] {"\(program) \(task)"}]
			project_files: ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"], neutral: ["clean", "-q", "--info", "--no-daemon", "--offline", "--continue", "--console="]
		},
		{kind: "test", spellings: ["dotnet test"], neutral: ["--no-restore", "--nologo", "-c=", "--configuration=", "-v="]},
		{kind: "build", spellings: ["dotnet build"], neutral: ["--no-restore", "--nologo", "-c=", "--configuration=", "-v="]},
		{kind: "test", spellings: ["rspec"], project_files: ["Gemfile"], options_variable: "SPEC_OPTS", neutral: ["--format=", "--fail-fast"]},
		{kind: "test", spellings: ["rake test", "rails test"], project_files: ["Rakefile"], scripted: true},
		{kind: "test", spellings: ["phpunit"], project_files: ["composer.json"], neutral: ["--testdox"]},
		{kind: "test", spellings: ["composer test"], project_files: ["composer.json"], scripted: true},
		{kind: "test", spellings: ["task test"], project_files: ["Taskfile.yml", "Taskfile.yaml"], scripted: true},
		{kind: "test", spellings: ["sbt test"], project_files: ["build.sbt"]},
		{kind: "test", spellings: ["stack test"], project_files: ["stack.yaml"]},
		{kind: "test", spellings: ["mix test"], project_files: ["mix.exs"], neutral: ["--cover", "--trace"]},
		{kind: "test", spellings: ["swift test"], project_files: ["Package.swift"], neutral: ["--parallel"]},
		{kind: "test", spellings: ["dart test", "flutter test"], project_files: ["pubspec.yaml"], neutral: ["--coverage"]},
		{kind: "test", spellings: ["zig build test"], project_files: ["build.zig"]},
		{kind: "test", spellings: ["ctest"], neutral: ["--output-on-failure", "-j="]},
		{kind: "test", spellings: ["bazel test"], project_files: ["MODULE.bazel", "WORKSPACE"], whole_needs: "//...", neutral: ["--test_output="]},
	]
}

// Words that start another command and pass on its exit status.
#Launcher: {
	spelling!: string
	// How many arguments of its own come before the command.
	operands: int | *0
	// True when the command means the same without it.
	transparent: bool | *false
}

tables: Launchers: {
	doc: "What may stand before a recognised command."
	row: "Launcher"
	rows: [
		for s in ["env", "time", "command"] {spelling: s, transparent: true},
		for s in ["timeout", "nice -n"] {spelling: s, operands: 1, transparent: true},
		{spelling: "nice", transparent: true},
		for s in ["python -m", "py -m", "uv run", "uvx", "poetry run", "pipenv run", "pdm run", "npx", "bunx", "pnpm exec", "bundle exec"] {spelling: s},
		for s in ["uv run --frozen", "uv run --locked", "npx -y", "npx --yes", "yarn exec", "coverage run -m"] {spelling: s},
	]
}

wordlists: NeutralVariables: {
	doc: "Environment variables that narrow no run, not even that of a project's own script."
	words: strings.Fields("""
		CI TERM NO_COLOR FORCE_COLOR LANG LC_ALL TZ PATH TMPDIR CGO_ENABLED GOCACHE GOTOOLCHAIN
		PYTHONPATH PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE NODE_ENV RUST_BACKTRACE RUST_LOG
		""")
}

wordlists: InertCommands: {
	doc: "Commands that change no file, so a check that passed before one still speaks for the tree."
	words: ["echo", "printf", "true", ":", "pwd", "ls", "cat", "head", "tail", "wc", "grep", "git status", "git diff", "git log"]
}

// A check that `omh verify init` proposes when a project's file shows it.
#CheckHint: {
	kind!:    enum.CommandKind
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
}

tables: CheckHints: {
	doc: "What `omh verify init` looks for, in order."
	row: "CheckHint"
	rows: [
		for target in ["test", "check", "lint"] for tool, names in {make: ["GNUmakefile", "makefile", "Makefile"], just: ["justfile", "Justfile"]} {
			kind: scriptTargets[target], command: "\(tool) \(target)", files: names, matching: "(?m)^\(target)[ \\t]*:($|[^=])"
		},
		{kind: "test", command: "go test ./...", toolchain: "go", files: ["go.mod"]},
		{kind: "lint", command: "go vet ./...", toolchain: "go", files: ["go.mod"]},
		{kind: "test", command: "cargo test --workspace", toolchain: "cargo", files: ["Cargo.toml"]},
		for target in ["test", "lint"] for manager, lock in {pnpm: "pnpm-lock.yaml", yarn: "yarn.lock", bun: "bun.lock", npm: ""} {
			kind: target, toolchain: "node", files: ["package.json"], beside: lock, matching: #"(?s)"scripts"\s*:.*"\#(target)"\s*:\s*""#
			command: [if target == "test" && manager != "bun" {"\(manager) test"}, "\(manager) run \(target)"][0]
			if target == "test" {unless: "no test specified"}
		},
		for launcher, lock in {"uv run ": "uv.lock", "poetry run ": "poetry.lock", "": ""} for tool in [{kind: "test", name: "pytest", args: ""}, {kind: "lint", name: "ruff", args: " check ."}] {
			kind: tool.kind, command: launcher + tool.name + tool.args, toolchain: "python", beside: lock, matching: tool.name
			files: ["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"]
		},
		{kind: "test", command: "pytest", toolchain: "python", files: ["pytest.ini", "conftest.py", "tests/conftest.py"]},
		{kind: "test", command: "python3 manage.py test", toolchain: "python", files: ["manage.py"], matching: "DJANGO_SETTINGS_MODULE"},
		// unittest passes over plain functions, so one of those decides for pytest.
		{kind: "test", command: "python3 -m pytest", toolchain: "python", files: ["test_*.py", "tests/test_*.py"], matching: "(?m)^(import pytest|(async )?def test)"},
		{kind: "test", command: "python3 -m unittest", toolchain: "python", files: ["tests/test_*.py"], matching: "unittest", beside: "tests/__init__.py"},
		{kind: "test", command: "python3 -m unittest discover -s tests", toolchain: "python", files: ["tests/test_*.py"], matching: "unittest"},
		{kind: "test", command: "python3 -m unittest", toolchain: "python", files: ["test_*.py"], matching: "unittest"},
		{kind: "test", command: "./gradlew test", toolchain: "jvm", files: ["gradlew"]},
		{kind: "test", command: "./mvnw test", toolchain: "jvm", files: ["mvnw"]},
		{kind: "test", command: "mvn test", toolchain: "jvm", files: ["pom.xml"]},
		{kind: "test", command: "bundle exec rspec", toolchain: "ruby", files: ["Gemfile"], matching: "rspec"},
		{kind: "test", command: "mix test", toolchain: "elixir", files: ["mix.exs"]},
		{kind: "test", command: "swift test", toolchain: "swift", files: ["Package.swift"]},
	]
}

wordlists: ShellSteerers: {
	doc: "Built-in commands after which a line's folder, commands or exit status cannot be told."
	words: ["exit", "exec", "return", "trap", "eval", "alias", "pushd", "popd", "builtin"]
}
