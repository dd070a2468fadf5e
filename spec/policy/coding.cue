package spec

limits: {
	CapabilityEvidence: {doc: "How long an observed capability counts.", duration: "24h"}
	ReadinessProbe: {doc: "How long an executor has to print its version.", duration: "5s"}
	PromptListBytes: {doc: "How much of a handoff one list of files or checks may take before the rest are only counted, in bytes.", value: 700}
	ProgressFresh: {doc: "How long an executor may be silent before its progress reads stale.", duration: "15m"}
	ProgressExpiry: {doc: "How long an executor may be silent before its progress reads expired.", duration: "24h"}
}

// How work is handed to one executor.
#ExecutorRow: {
	profile!:         enum.Executor
	label!:           string
	work_owner_mode!: enum.WorkOwnerMode
	// The program that readiness probes, and the arguments that open it on a prompt.
	program: string | *""
	launch: [...string]
	// Signs of a login: a file in the folder that a variable or a default names, or a variable that is set.
	home_variable: string | *""
	home_folder:   string | *""
	login_file:    string | *""
	key_variables: [...string]
	// How it knows a workflow as a skill of its own, if it does.
	skill_kind:   string | *""
	skill_mode:   string | *""
	skill_prefix: string | *""
}

_codexLogin: {home_variable: "CODEX_HOME", home_folder: ".codex", login_file: "auth.json", key_variables: ["CODEX_API_KEY", "OPENAI_API_KEY"]}
_claudeLogin: {home_variable: "CLAUDE_CONFIG_DIR", home_folder: ".claude", login_file: ".credentials.json", key_variables: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"]}

tables: Executors: {
	doc: "The executor matrix. Only an external_executor has a run."
	row: "ExecutorRow"
	rows: [
		{profile: "codex", label: "Codex", work_owner_mode: "external_executor", program: "codex", launch: ["{prompt}"], _codexLogin, skill_kind: "codex_skill", skill_mode: "command_template", skill_prefix: "$"},
		{profile: "claude-code", label: "Claude Code", work_owner_mode: "prompt_only_handoff", program: "claude", launch: ["{prompt}"], _claudeLogin},
		{profile: "generic", label: "Another agent", work_owner_mode: "prompt_only_handoff"},
		{profile: "hermes", label: "Hermes", work_owner_mode: "runtime_handoff", skill_kind: "hermes_installed_skill", skill_mode: "display_only", skill_prefix: "/"},
		{profile: "omx-runtime", label: "OMX runtime", work_owner_mode: "runtime_handoff", program: "omx", _codexLogin, skill_kind: "omx_skill", skill_mode: "display_only", skill_prefix: "$"},
		{profile: "omo-runtime", label: "OMO runtime", work_owner_mode: "runtime_handoff", program: "opencode", skill_kind: "omo_skill_reference", skill_mode: "skill_reference"},
		{profile: "omc-runtime", label: "OMC runtime", work_owner_mode: "runtime_handoff", program: "omc", _claudeLogin, skill_kind: "omc_skill_descriptor", skill_mode: "descriptor_only"},
	]
}

// What each way of owning work promises.
#OwnerModeRow: {
	mode!:               enum.WorkOwnerMode
	status!:             enum.SelectionStatus
	handoff_field!:      string
	dispatch_contract!:  string
	recording_contract!: string
	invocation_mode!:    string
}

tables: OwnerModes: {
	doc: "The three handoff contracts."
	row: "OwnerModeRow"
	rows: [
		{mode: "external_executor", status: "handoff_prepared", handoff_field: "executor_handoff", dispatch_contract: "wrapper_dispatches_to_codex", recording_contract: "prepared_not_observed", invocation_mode: "instruction_payload"},
		{mode: "prompt_only_handoff", status: "prompt_handoff_prepared", handoff_field: "prompt_handoff", dispatch_contract: "prompt_only_no_dispatch", recording_contract: "prompt_prepared_not_dispatched", invocation_mode: "copy_prompt"},
		{mode: "runtime_handoff", status: "runtime_handoff_prepared", handoff_field: "runtime_handoff", dispatch_contract: "wrapper_or_user_starts_runtime", recording_contract: "runtime_prepared_not_started", invocation_mode: "runtime_prompt"},
	]
}

// A workflow that an executor can carry.
#CodingWorkflow: {
	skill!: #ID
	kind!:  enum.TaskKind
	// The workflow that does the work, when this one would only plan it.
	carried_by: #ID | *""
	needs: [...enum.ExecutorCapability]
}

tables: CodingWorkflows: {
	doc: "The workflows that are coding work, each with its kind of job and what it needs of an owner."
	row: "CodingWorkflow"
	rows: [
		for s in ["implement", "backend", "frontend", "llm-app-dev"] {skill: skills[s].name, kind: "feature"},
		for s in ["debug", "native-debugging", "build-failure-triage", "ultraqa"] {skill: skills[s].name, kind: "bug"},
		for s in ["code-review", "security-safety-review", "accessibility-audit", "tech-debt-audit"] {skill: skills[s].name, kind: "review"},
		for s in ["plan", "ralplan"] {skill: skills[s].name, kind: "plan"},
		{skill: skills["ai-slop-cleaner"].name, kind: "refactor"},
		{skill: skills["refactor-plan"].name, kind: "refactor", carried_by: skills.implement.name},
		{skill: skills.maestro.name, kind: "feature", carried_by: skills.implement.name},
		{skill: skills.ultraperf.name, kind: "performance"},
		{skill: skills.ultrawork.name, kind: "feature", needs: ["parallel_agents"]},
		{skill: skills.loop.name, kind: "feature", needs: ["long_running_continuation", "resumable_goal"]},
		{skill: skills["visual-qa"].name, kind: "review", needs: ["visual_qa"]},
	]
}

// The words that a request is read by.
#CodingWords: {
	name!: #ID
	words: [...string]
}

_codingWords: {
	// Stems that ask for several workers, that make a change hard to undo, and that call for a review. One that ends in a space is a whole word.
	parallel: ["parallel", "worktree", "swarm", "병렬", "並列", "并行"]
	wide: ["migrat", "rewrit", "everywhere", "codebase", "마이그레이션"]
	sensitive: ["auth ", "authent", "authori", "oauth", "login", "password", "credential", "secur", "permission", "payment", "billing", "encrypt", "production", "보안", "인증", "결제", "로그인"]
	faults: ["bug", "fail", "crash", "broken", "error"]
	docs: ["readme", "docs", "documentation", "changelog", "docstring"]
	// What may come before the verb.
	courtesy: ["please", "can", "could", "would", "you", "kindly", "let's", "just", "now", "i", "we", "need", "want", "to", "codex", "claude"]
	extensions: [
		"bash", "c", "cc", "cfg", "cjs", "clj", "conf", "cpp", "cs", "css", "csv", "cue", "dart", "env", "erl", "ex", "exs", "go", "gradle", "graphql", "h", "hpp", "hs", "html",
		"ini", "ipynb", "java", "js", "json", "jsonl", "jsx", "key", "kt", "lock", "log", "lua", "md", "mdx", "mjs", "mod", "pem", "php", "pl", "proto", "ps1", "py", "rb", "rs", "rst",
		"scala", "scss", "sh", "sql", "svelte", "swift", "tf", "toml", "ts", "tsx", "txt", "vue", "xml", "yaml", "yml", "zig",
	]
	file_names: ["Makefile", "Dockerfile", "Gemfile", "Jenkinsfile", "Procfile", ".gitignore", ".env"]
	products: ["node.js", "next.js", "vue.js", "nuxt.js", "react.js", "express.js", "three.js", "d3.js", "chart.js", "nest.js"]
	// The first part of an absolute path that is surely a file, and of one that is surely a route.
	system_roots: ["etc", "usr", "root", "proc", "sys", "bin", "sbin"]
	route_roots: ["api", "static", "assets", "public", "docs", "v1", "v2", "v3", ".well-known"]
	// The word before something that looks like a path and is not a target.
	not_targets_after: ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "route", "endpoint", "URL", "import", "require"]
	imports: ["import", "imports", "imported", "importing"]
	// One or two words after which a path outside the project is part of an error's text.
	fault_reports: [
		for verb in ["fails", "failed", "failing", "crashes", "crashed", "dies", "exits"] {"\(verb) with"},
		"ENOENT", "EACCES", "EPERM", "error:", "warning:", "fatal:", "cannot find", "can't find", "cannot open", "can't open", "not found", "such file", "permission denied",
	]
}

tables: CodingWords: {
	doc: "The word lists that a request is read by."
	row: "CodingWords"
	rows: [for n, w in _codingWords {name: n, words: w}]
}
