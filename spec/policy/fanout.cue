package spec

import "strings"

// Every timeout of a fanout, outermost first.
limits: {
	FanoutDispatchTimeout: {doc: "How long one dispatch may last.", duration: "24h"}
	FanoutLongestTimeout: {doc: "The longest --timeout of a dispatch.", duration: "12h", within: "FanoutDispatchTimeout"}
	FanoutUnitTimeout: {doc: "How long an executor, and then each check, may run when no --timeout is given.", duration: "30m", within: "FanoutLongestTimeout"}
	FanoutProbeTimeout: {doc: "How long the probe of a sandbox may take.", duration: "30s", within: "FanoutUnitTimeout"}
	FanoutSettleWait: {doc: "How long a cancel waits for the dispatch to record what it stopped.", duration: "10s", within: "FanoutUnitTimeout"}
	FanoutStopGrace: {doc: "How long a process has between being asked to stop and being killed.", duration: "2s", within: "FanoutSettleWait"}
	FanoutLockWait: {doc: "How long a dispatch waits for another command to let go of the fanout.", duration: "500ms", within: "FanoutSettleWait"}
}

limits: {
	FanoutUnits: {doc: "How many units a fanout can have.", value: 64}
	GoalRounds: {doc: "The most rounds that one `omh goal run` gives a unit.", value: 20}
	GoalFeedbackBytes: {doc: "How much of a failed check's output an executor gets back, in bytes: half from its start and half from its end.", value: 16 * 1024}
	GoalMessageChars: {doc: "How much of the executors' last messages a goal's text shows, in all. Hermes reads only the last 2,000 characters of a background command.", value: 900}
	FanoutUnitIDChars: {doc: "The longest id of a unit.", value: 64}
	FanoutPathsKept: {doc: "How many changed paths a unit's result names. It counts them all.", value: 200}
	CopiedPackageFiles: {doc: "How many files a folder of installed packages can hold and still be copied whole for a unit. In a larger one, third-party packages are linked.", value: 2000}
	LentFileBytes: {doc: "The largest file of an installed package that is copied for a unit, in bytes. A larger one is linked.", value: 16 * 1024 * 1024}
	FanoutOutputBytes: {doc: "How much of the end of a failed program's output is shown, in bytes.", value: 4096}
}

// How omh starts one executor. In arguments, {worktree}, {model}, {effort} and {place} are filled in.
#HeadlessExecutor: {
	executor!: enum.Executor
	program!:  string
	arguments!: [...string]
	// Added when the unit names a model, and an effort.
	model_arguments!: [...string]
	effort_arguments!: [...string]
	// Reasoning efforts that it knows under another name, or for which it has only a near one.
	effort_names: [...#EffortName]
	// If any are listed, it takes no other efforts.
	efforts: [...string]
	// Added for each place outside its worktree where it may write.
	place_arguments: [...string]
	// Added when it runs under Landlock.
	landlock_arguments: [...string]
	// Added only when confinement was measured.
	confined_arguments: [...string]
	// Added last.
	prompt_arguments: [...string]
	// For an executor with a sandbox of its own: the arguments that run any command in it.
	sandbox_arguments: [...string]
	// For one without: the variable that names a program through which it runs each command line.
	shell_prefix_variable: string | *""
	backend!:              enum.SandboxBackend
	network!:              enum.NetworkConfinement
	// The variables that only this executor gets. A final * stands for any ending.
	variables!: [...string]
}

// What an executor is given for one of omh's reasoning efforts.
#EffortName: {
	effort!: enum.ReasoningEffort
	name!:   string
	// It cannot think that little, and this is the least that it can.
	nearest: bool | *false
}

// Codex has no flag for these. It takes a value that is not TOML as a string, so none needs quotes, which
// cmd.exe would read on Windows, where npm installs Codex as a batch file.
let codexSandbox = [for setting in [
	"sandbox_workspace_write.exclude_slash_tmp=true",
	"sandbox_workspace_write.exclude_tmpdir_env_var=false",
	"sandbox_workspace_write.network_access=false",
	"sandbox_workspace_write.writable_roots=[]",
	"shell_environment_policy.ignore_default_excludes=false", // or its commands can read the provider's key
] for word in ["-c", setting] {word}]

tables: HeadlessExecutors: {
	doc:     "The executors that a fanout can start."
	row:     "HeadlessExecutor"
	key:     "executor"
	partial: true
	rows: [{
		// Codex's sandbox has to mount, which Landlock forbids, so the two are never nested.
		executor: "codex", program: "codex", backend: "codex", network: "denial_requested"
		arguments: ["exec", "--json", "--sandbox", "workspace-write", "-C", "{worktree}", "-c", "approval_policy=never", for word in codexSandbox {word}]
		model_arguments: ["--model", "{model}"]
		effort_arguments: ["-c", "model_reasoning_effort={effort}"]
		effort_names: [{effort: "off", name: "none"}]
		place_arguments: ["--add-dir", "{place}"]
		prompt_arguments: ["-"]
		sandbox_arguments: ["sandbox", "-c", "sandbox_mode=workspace-write", for word in codexSandbox {word}, "--"]
		variables: strings.Fields("CODEX_HOME CODEX_API_KEY CODEX_CA_CERTIFICATE OPENAI_API_KEY OPENAI_BASE_URL OPENAI_ORGANIZATION OPENAI_PROJECT")
	}, {
		executor: "claude-code", program: "claude", backend: "landlock", network: "open"
		arguments: ["-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits"]
		model_arguments: ["--model", "{model}"]
		effort_arguments: ["--effort", "{effort}"]
		effort_names: [for low in ["off", "minimal"] {effort: low, name: "low", nearest: true}]
		efforts: ["low", "medium", "high", "xhigh", "max"]
		// Its own sandbox has to mount too, and every command would fail.
		landlock_arguments: ["--settings", #"{"sandbox":{"enabled":false}}"#]
		confined_arguments: ["--allowedTools", "Bash"]
		shell_prefix_variable: "CLAUDE_CODE_SHELL_PREFIX"
		variables:             strings.Fields("ANTHROPIC_* CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_DISABLE_* DISABLE_TELEMETRY DISABLE_ERROR_REPORTING")
	}]
}

wordlists: UnitVariables: {
	doc: "The environment variables that executors and checks get. A final * stands for any ending."
	words: strings.Fields("""
		PATH HOME USER LOGNAME SHELL LANG LANGUAGE LC_* TZ TERM NO_COLOR CI XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME
		HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS GIT_CONFIG_NOSYSTEM
		GOROOT GOPATH GOCACHE GOMODCACHE GOFLAGS GOPROXY GOPRIVATE GOTOOLCHAIN CGO_ENABLED CARGO_HOME RUSTUP_HOME JAVA_HOME GRADLE_USER_HOME
		VIRTUAL_ENV CONDA_PREFIX PYTHONDONTWRITEBYTECODE PIP_CACHE_DIR UV_CACHE_DIR NPM_CONFIG_CACHE
		SYSTEMROOT WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES PROGRAMDATA
		""")
}

wordlists: PackageFolders: {
	doc: "Folders of installed packages. Where git ignores one in the user's checkout, executors and checks get a copy. A * stands for any text."
	words: ["node_modules", ".venv", "venv", "vendor", "deps", "*.egg-info"]
}

wordlists: PackagesThatNeedACopy: {
	doc:   "Node packages that refuse a link out of the project, or write into other packages. A node_modules that holds one is copied whole."
	words: strings.Fields("next metro react-native @prisma/client patch-package")
}

wordlists: ToolOutputNames: {
	doc: "Ignored files and folders that tools write, beside caches and installed packages. They do not keep a worktree from being removed. A * stands for any text."
	words: strings.Fields("""
		dist coverage .cache .turbo .nuxt .svelte-kit .parcel-cache .vite .terraform CMakeFiles .gitignore
		*.egg-info *.log *.tsbuildinfo *.map *.pid .coverage.* junit*.xml
		""")
}

wordlists: HookFiles: {
	doc: "Files and folders that say what git's hooks run, beside the folder of the hooks themselves. A * stands for any text."
	words: strings.Fields("""
		.husky .huskyrc* husky.config.* .githooks .git-hooks .pre-commit-config.y*ml prek.toml lefthook*.* .lefthook* .overcommit.yml
		.lintstagedrc* lint-staged.config.* .simple-git-hooks.* simple-git-hooks.* commitlint.config.* .commitlintrc* .cargo-husky
		""")
}

wordlists: HookKeys: {
	doc:   "The keys of package.json that say what git's hooks run."
	words: strings.Fields("husky lint-staged simple-git-hooks pre-commit gitHooks")
}

wordlists: PackageLists: {
	doc:   "The files that say which packages a project needs. A * stands for any text."
	words: strings.Fields("package.json package-lock.json pyproject.toml requirements*.txt setup.py setup.cfg Pipfile composer.json Gemfile mix.exs go.mod")
}

wordlists: MissingPackageCues: {
	doc: "What a check prints when a package is not installed."
	words: ["No module named", "unrecognized arguments", "Cannot find module", "Cannot find package", "missing go.sum entry", "bundle install", "mix deps.get", "Error: Class \""]
}

wordlists: RelocatedFiles: {
	doc:   "The files among installed packages that can hold the path of their checkout. A * stands for any text."
	words: strings.Fields("*/bin/* */.bin/* */Scripts/* *.pth *.egg-link */__editable__*.py */direct_url.json */pyvenv.cfg")
}

// A place outside its worktree where a unit may write.
#WritablePlace: {
	// The first of these that is absolute, or whose variable is set, counts. $CACHE is the user's cache folder.
	paths!: [...string]
	// A missing folder is made when this program is installed, since the sandbox would not let it.
	program: string | *""
	// Only processes under this sandbox need it.
	backend?: enum.SandboxBackend
	// Only this executor may write there, and no check.
	executor?: enum.Executor
}

tables: WritablePlaces: {
	doc: "Where a unit may write, beside its worktree and its temporary folder. A place that holds the repository or the omh home is left out."
	row: "WritablePlace"
	rows: [
		{executor: "claude-code", program: "claude", paths: ["$CLAUDE_CONFIG_DIR", "$HOME/.claude"]},
		{executor: "claude-code", paths: ["$HOME/.claude.json"]},
		{executor: "claude-code", program: "claude", paths: ["$CACHE/claude-cli-nodejs"]},
		{backend: "landlock", paths: ["/dev/shm"]}, // for POSIX semaphores. Codex gives its commands one of their own.
		{program: "go", paths: ["$GOCACHE", "$CACHE/go-build"]},
		{program: "go", paths: ["$GOMODCACHE", "$GOPATH/pkg/mod", "$HOME/go/pkg/mod"]},
		{program: "go", paths: ["$GOPATH/pkg/sumdb", "$HOME/go/pkg/sumdb"]},
		{program: "golangci-lint", paths: ["$CACHE/golangci-lint"]},
		{program: "npm", paths: ["$NPM_CONFIG_CACHE", "$HOME/.npm"]},
		{program: "uv", paths: ["$UV_CACHE_DIR", "$CACHE/uv"]},
		{paths: ["$PIP_CACHE_DIR", "$CACHE/pip"]},
		for part in ["registry", "git"] {program: "cargo", paths: ["$CARGO_HOME/\(part)", "$HOME/.cargo/\(part)"]},
		for part in ["caches", "daemon", "native", "wrapper", ".tmp"] {paths: ["$GRADLE_USER_HOME/\(part)", "$HOME/.gradle/\(part)"]},
		{program: "mvn", paths: ["$HOME/.m2/repository"]},
	]
}
