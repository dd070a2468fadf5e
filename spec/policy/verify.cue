package spec

import (
	"list"
	"strings"
)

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
	// The arguments that leave a run whole; any other makes it narrower. One that ends in "=" takes any value.
	neutral: [...string]
	// True when -p1 is an option of its own, as in Go, and not -p with a value.
	long_options_only: bool | *false
	// Values of neutral options that do narrow a run.
	narrowing: [...string]
	// Neutral arguments with which it checks more. A pass without one does not clear a failure with it.
	widening: [...string]
	// A folder that leaves a run whole when it holds every file with one of these names, where * stands for any text.
	suite_folders: [...string]
	test_files: [...string]
	// Projects of which a run reaches only a part, although no argument narrows it.
	blind_spots: [...#BlindSpot]
	// The file that makes a folder a project of its own, which a run from above does not enter.
	stops_at: string | *""
	// An environment variable that holds more arguments.
	options_variable: string | *""
	// A file below the user's folder of settings, in which the runner looks for that variable if it is not set.
	options_file: string | *""
	// True when it runs the project's own script, which any variable may narrow.
	scripted: bool | *false
	// The form of its output, where it always ends with totals.
	format?: enum.TestFormat
	// Arguments with which it may print nothing, whether tests ran or not.
	quiet: [...string]
	// The settings files in which a project may ask for a report of its own.
	settings_files: [...string]
}

// A kind of project of which some runs reach only a part.
#BlindSpot: {
	// Patterns that the project file matches, and one that it does not.
	matching!: string
	also:      string | *""
	unless:    string | *""
	// The run has one of these arguments, if there are any, and none of the next.
	with: [...string]
	without: [...string]
}

let goBuild = "-v -x -a -race -trimpath -tags= -mod= -p= -buildvcs= -ldflags= -gcflags= -modcacherw"
let goProject = {project_files: ["go.mod"], whole_needs: "./...", options_variable: "GOFLAGS", options_file: "go/env", long_options_only: true}
let goRunners = [
	goProject & {
		kind: "test", spellings: ["go test"], format: "go", stops_at: "go.mod", test_files: ["*_test.go"]
		narrowing: ["-count=0"], widening: ["-race", "-tags="]
		neutral: strings.Fields("""
			\(goBuild) -json -cover -failfast -fullpath -count= -timeout= -parallel= -shuffle= -vet= -cpu=
			-covermode= -coverpkg= -coverprofile=
			""")
	},
	goProject & {kind: "build", spellings: ["go build"], neutral: strings.Fields(goBuild)},
	goProject & {kind: "lint", spellings: ["go vet"], neutral: strings.Fields(goBuild)},
	{kind: "lint", spellings: ["golangci-lint run"], project_files: ["go.mod"], neutral: ["./...", "--timeout="]},
	{kind: "lint", spellings: ["staticcheck"], project_files: ["go.mod"], whole_needs: "./..."},
]

let pythonFiles = ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "requirements.txt"]
let pythonSuite = {kind: "test", project_files: pythonFiles, suite_folders: ["tests", "test"]}
let pythonRunners = [
	pythonSuite & {
		spellings: ["pytest", "py.test"], format: "pytest", options_variable: "PYTEST_ADDOPTS"
		test_files: ["test_*.py", "*_test.py"], widening: ["--doctest-modules"]
		settings_files: ["pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"]
		// A plugin can select tests, and without some none are collected, so -p is neutral only with these values.
		neutral: strings.Fields("""
			. ./ -q -qq -v -vv -vvv -x -s -l -xq -qx -xv -vx -xs -sx -xvv -xvs -xsv -vvs -sv -vs -svv --quiet --verbose
			--exitfirst --no-header --no-summary --disable-warnings --strict-markers --strict-config --showlocals
			--ff --failed-first --cache-clear --doctest-modules --no-cov --cov-branch --cov --cov= --cov-report=
			--cov-fail-under= -r= -n= -W= --tb= --color= --maxfail= --durations= --timeout= --junitxml= --junit-xml=
			--capture= --dist= --numprocesses= --log-level= --log-cli-level= --asyncio-mode= --import-mode= --basetemp=
			-p=no:cacheprovider -p=no:warnings -p=no:randomly -p=no:xdist -p=no:cov -p=no:sugar -p=no:logging
			-p=no:faulthandler
			""")
	},
	pythonSuite & {
		spellings: ["unittest"], format: "unittest", test_files: ["test*.py"]
		neutral: ["discover", "-s", ".", "-v", "--verbose", "-q", "-b", "-f"]
	},
	{
		kind: "test", spellings: ["python manage.py test", "manage.py test"], format: "unittest"
		project_files: ["manage.py"]
		neutral: strings.Fields("--noinput --no-input --keepdb --parallel --parallel= --failfast -v= --verbosity= --settings=")
	},
	{
		kind: "test", spellings: ["hatch test"], project_files: pythonFiles
		neutral: ["--all", "--cover", "--parallel"], widening: ["--all"]
	},
	{
		kind: "test", spellings: ["tox"], project_files: pythonFiles, options_variable: "TOXENV", scripted: true
		neutral: ["run", "-q", "-v", "-p", "-r"]
	},
	{kind: "test", spellings: ["nox"], project_files: ["noxfile.py"], scripted: true},
	{kind: "lint", spellings: ["ruff check"], project_files: pythonFiles, neutral: [".", "-q"]},
	for tool in ["mypy", "pyright", "flake8", "pylint"] {
		kind: "lint", spellings: [tool], project_files: pythonFiles, neutral: [".", "--strict"]
	},
]

let cargo = """
	-q --quiet -v --verbose --workspace --all --all-features --release --locked --offline --frozen -j= --jobs=
	--color= --features= -F= --profile= --message-format= --
	"""
let cargoProject = {project_files: ["Cargo.toml"]}
let cargoRunners = [
	for spelling in ["cargo test", "cargo nextest run"] {
		cargoProject
		kind: "test", spellings: [spelling], format: "cargo"
		// --all-targets adds benchmarks and examples and leaves out the doc tests, so it is not neutral.
		widening: ["--workspace", "--all", "--all-targets", "--all-features", "--features=", "-F=", "--include-ignored"]
		neutral: strings.Fields("""
			\(cargo) +stable +nightly --no-fail-fast --nocapture --no-capture --show-output --include-ignored
			--test-threads=
			""")
		// Where the root is a package too, cargo tests that one alone. A path dependency is a member unless excluded.
		blind_spots: [
			{without: ["--workspace", "--all"], matching: #"(?m)^default-members\b"#},
			for order in [#"^\[package\].*^\[workspace"#, #"^\[workspace.*^\[package\]"#] {
				without: ["--workspace", "--all"], matching: "(?ms)" + order
				also:                                        #"(?m)^members\b|\{.*\bpath\s*=|dependencies\.[^\[]*^path\s*=|\.path\s*="#
			},
		]
	},
	cargoProject & {
		kind: "build", spellings: ["cargo build", "cargo check"], neutral: strings.Fields(cargo + " --all-targets")
	},
	cargoProject & {kind: "lint", spellings: ["cargo clippy"], neutral: strings.Fields(cargo + " --all-targets -D=")},
]

let scriptTargets = {test: "test", tests: "test", check: "test", build: "build", lint: "lint", typecheck: "lint"}
let scriptRunners = [
	for target, k in scriptTargets {
		kind: k, spellings: ["make \(target)", "gmake \(target)"], scripted: true
		project_files: ["Makefile", "makefile", "GNUmakefile"]
		quiet: ["-s", "--silent", "--quiet"], widening: ["all", "build", "lint", "vet"]
		neutral: strings.Fields("clean all build lint vet -s --silent -k --keep-going -B --no-print-directory -j -j= --jobs=")
	},
	for target, k in scriptTargets {
		kind: k, spellings: ["just \(target)"], project_files: ["justfile", "Justfile"], scripted: true
	},
	for target, k in scriptTargets if target != "tests" && target != "check" {
		kind: k, project_files: ["package.json"], scripted: true
		spellings: [
			if target == "test" {"npm test"},
			if target == "test" {"npm t"},
			for manager in ["npm", "pnpm", "yarn", "bun"] {"\(manager) run \(target)"},
			for manager in ["pnpm", "yarn"] {"\(manager) \(target)"},
		]
		quiet: ["-s", "--silent"], widening: ["-r", "--recursive", "--workspaces"]
		neutral: strings.Fields("""
			-- -s --silent --ci --run --coverage --verbose --runInBand --watchAll=false --watch=false --no-watch
			--forceExit --reporter= --maxWorkers= -r --recursive --workspaces --include-workspace-root
			""")
		// The members' scripts run and the root's own does not, unless all that it does is to call them.
		blind_spots: [{
			with: ["-r", "--recursive", "--workspaces"], without: ["--include-workspace-root"]
			matching: #""\#(target)"\s*:\s*""#
			unless:   matching + #"(p?npm [^"&;]*(-r|--recursive|--workspaces)\b[^"&;]*"|echo )"#
		}]
	},
]

let nodeSuite = {
	kind: "test", project_files: ["package.json"]
	suite_folders: ["test", "tests", "src"], test_files: ["*.test.*", "*.spec.*"]
}
let nodeRunners = [
	{
		kind: "test", spellings: ["jest", "yarn jest", "pnpm jest"], format: "jest", project_files: ["package.json"]
		settings_files: ["jest.config.*", "package.json"]
		neutral: strings.Fields("""
			--ci --coverage --no-coverage --silent --verbose --runInBand -i --maxWorkers= --bail --forceExit
			--detectOpenHandles --no-cache --passWithNoTests --watchAll=false
			""")
	},
	nodeSuite & {
		spellings: ["vitest", "yarn vitest", "pnpm vitest"], format: "vitest"
		settings_files: ["vitest.config.*", "vite.config.*"]
		neutral: ["run", "--run", "--watch=false", "--passWithNoTests", "--coverage", "--silent", "--reporter="]
	},
	{
		kind: "test", spellings: ["mocha"], project_files: ["package.json"], widening: ["--recursive"]
		neutral: ["--recursive", "--reporter=", "-R=", "--exit", "--bail", "--timeout="]
	},
	nodeSuite & {
		spellings: ["node --test"], format: "node", quiet: ["--test-reporter=dot"]
		neutral: ["--test-reporter=", "--experimental-test-coverage", "--import="]
	},
	{kind: "test", spellings: ["bun test"], project_files: ["package.json"], neutral: ["--coverage"]},
	{
		kind: "test", spellings: ["deno test"], project_files: ["deno.json", "deno.jsonc"]
		neutral: ["-A", "--allow-all", "-q", "--parallel"]
	},
	{kind: "lint", spellings: ["eslint"], project_files: ["package.json"], neutral: [".", "--max-warnings="]},
	{kind: "build", spellings: ["tsc"], project_files: ["tsconfig.json"], neutral: ["--noEmit", "-b", "--build"]},
]

let dotnet = "--no-restore --nologo -c= --configuration= -v="
let otherRunners = [
	for phases in [["test", "package"], ["verify", "install"]] {
		kind: "test", spellings: [for phase in phases for program in ["mvn", "mvnw"] {"\(program) \(phase)"}]
		project_files: ["pom.xml"], options_variable: "MAVEN_ARGS", quiet: ["-q", "--quiet"]
		neutral: strings.Fields("clean compile -q --quiet -e -B --batch-mode -ntp --no-transfer-progress -o --offline -U -V -T=")
	},
	for tasks in [["test"], ["check", "build"]] {
		kind: "test", spellings: [for task in tasks for program in ["gradle", "gradlew"] {"\(program) \(task)"}]
		project_files: ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"]
		neutral: strings.Fields("""
			clean cleanTest -q --quiet -i --info --stacktrace --parallel --rerun-tasks --no-daemon --offline --continue
			--console=
			""")
	},
	{kind: "test", spellings: ["dotnet test"], neutral: strings.Fields(dotnet + " --verbosity= --logger= --collect=")},
	{kind: "build", spellings: ["dotnet build"], neutral: strings.Fields(dotnet)},
	{
		kind: "test", spellings: ["rspec"], project_files: ["Gemfile"], options_variable: "SPEC_OPTS"
		suite_folders: ["spec"], test_files: ["*_spec.rb"]
		neutral: ["--format=", "-f=", "--fail-fast", "--color", "--no-color", "--seed=", "--order="]
	},
	{kind: "test", spellings: ["rake test", "rails test", "rake spec"], project_files: ["Rakefile"], scripted: true},
	{
		kind: "test", spellings: ["phpunit", "pest", "php artisan test"], project_files: ["composer.json"]
		neutral: ["--testdox"]
	},
	{kind: "test", spellings: ["composer test"], project_files: ["composer.json"], scripted: true},
	{kind: "test", spellings: ["task test"], project_files: ["Taskfile.yml", "Taskfile.yaml"], scripted: true},
	{kind: "test", spellings: ["sbt test"], project_files: ["build.sbt"]},
	{kind: "test", spellings: ["stack test"], project_files: ["stack.yaml"]},
	{kind: "test", spellings: ["mix test"], project_files: ["mix.exs"], neutral: ["--cover", "--trace"]},
	{kind: "test", spellings: ["swift test"], project_files: ["Package.swift"], neutral: ["--parallel"]},
	{kind: "test", spellings: ["dart test", "flutter test"], project_files: ["pubspec.yaml"], neutral: ["--coverage"]},
	{kind: "test", spellings: ["zig build test"], project_files: ["build.zig"]},
	{kind: "test", spellings: ["ctest"], neutral: ["--output-on-failure", "-j="]},
	{
		kind: "test", spellings: ["bazel test"], project_files: ["MODULE.bazel", "WORKSPACE"], whole_needs: "//..."
		neutral: ["--test_output="]
	},
]

tables: Runners: {
	doc: "The commands that are recognised. The first row that matches counts."
	row: "Runner"
	rows: list.Concat([goRunners, pythonRunners, cargoRunners, scriptRunners, nodeRunners, otherRunners])
}

// Words that start another command and pass on its exit status.
#Launcher: {
	spelling!: string
	// How many arguments of its own come before the command.
	operands: int | *0
	// Its own options that leave the command and its folder as they are. One that ends in "=" takes a value.
	options: [...string]
	// True when the command means the same without it.
	transparent: bool | *false
}

tables: Launchers: {
	doc: "What may stand before a recognised command."
	row: "Launcher"
	rows: [
		for s, o in {env: "-u=", time: "-p -v", command: "", nice: "-n="} {spelling: s, options: strings.Fields(o), transparent: true},
		{spelling: "timeout", operands: 1, options: ["-k=", "--kill-after=", "-s=", "--signal=", "--foreground"], transparent: true},
		for s in ["python -m", "python -u -m", "python -B -m", "py -m", "py -3 -m", "coverage run -m", "poetry run", "pipenv run", "pdm run", "hatch run", "bundle exec", "cross-env"] {spelling: s},
		for s in ["uv run", "uvx"] {spelling: s, options: strings.Fields("-- -m -q --quiet --frozen --locked --offline --no-sync --active --dev --all-extras --all-groups --extra= --group= --with= --python=")},
		for s in ["npx", "bunx", "npm exec", "pnpm exec", "yarn exec"] {spelling: s, options: ["--", "-y", "--yes", "--no-install"]},
		{spelling: "conda run", options: ["-n=", "--name=", "--no-capture-output"]},
		{spelling: "xvfb-run", options: ["-a"]},
	]
}

wordlists: NeutralVariables: {
	doc: "Environment variables that narrow no run, not even that of a project's own script."
	words: strings.Fields("""
		CI TERM NO_COLOR FORCE_COLOR LANG LC_ALL TZ PATH TMPDIR CGO_ENABLED GOCACHE GOTOOLCHAIN
		PYTHONPATH PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE NODE_ENV RUST_BACKTRACE RUST_LOG
		RAILS_ENV MIX_ENV DATABASE_URL JAVA_HOME VIRTUAL_ENV GOMAXPROCS GOPROXY CARGO_TARGET_DIR
		""")
}

wordlists: InertCommands: {
	doc: "Commands that change no file, so a check that passed before one still speaks for the tree."
	words: [
		"echo", "printf", "true", ":", "pwd", "ls", "cat", "head", "tail", "wc", "grep", "date", "which", "git status", "git diff", "git log",
		for reader in ["source", "."] for folder in [".venv", "venv"] {"\(reader) \(folder)/bin/activate"},
	]
}

wordlists: ShellSteerers: {
	doc: "Built-in commands after which a line's folder, commands or exit status cannot be told."
	words: ["exit", "exec", "return", "trap", "eval", "alias", "pushd", "popd", "builtin"]
}
