package spec

limits: {
	CapabilityEvidence: {doc: "How long an observed capability counts.", duration: "24h"}
	ReadinessProbe: {doc: "How long an executor has to print its version, or its help.", duration: "5s"}
	ExecutorHelpBytes: {doc: "How much of an executor's help the readiness probe reads, in bytes.", value: 64 * 1024}
	PromptListBytes: {doc: "How much of a handoff one list of files or checks may take before the rest are only counted, in bytes.", value: 700}
	PlanListBytes: {doc: "How much of a handoff a plan's criteria, or its other points, may take before the rest are left to its file, in bytes.", value: 1500}
	ProgressFresh: {doc: "How long an executor may be silent before its progress reads stale.", duration: "15m"}
	ProgressExpiry: {doc: "How long an executor may be silent before its progress reads expired.", duration: "24h"}
	ProgressRuns: {doc: "How many of the journals that changed last a progress status reads, unless it is asked for all.", value: 300}
	MessagePreviewChars: {doc: "How much of a message --include-message repeats, in characters.", value: 240}
	WordingBytes: {doc: "How much of a coding request its wording is judged by, in bytes.", value: 2000}
	SureScore: {doc: "The router's score from which a message is not coding work, whatever its verb.", value: 80}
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
	// What the readiness probe looks for in the program's help.
	help_cues: [...#HelpCue]
	// For a runtime: how to use its own workers.
	workers: [...string]
}

// A command or flag that a program's help may list, and what it then offers.
#HelpCue: {
	word!: string
	shows: [...enum.ExecutorCapability]
}

_resumes: ["resumable_goal", "long_running_continuation"]

_codexLogin: {home_variable: "CODEX_HOME", home_folder: ".codex", login_file: "auth.json", key_variables: ["CODEX_API_KEY", "OPENAI_API_KEY"]}
_claudeLogin: {home_variable: "CLAUDE_CONFIG_DIR", home_folder: ".claude", login_file: ".credentials.json", key_variables: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"]}

tables: Executors: {
	doc:     "The executor matrix."
	row:     "ExecutorRow"
	key:     "profile"
	partial: true
	rows: [
		{
			profile: "codex", label: "Codex", work_owner_mode: "external_executor"
			program: "codex", launch: ["{prompt}"], _codexLogin
			skill_kind: "codex_skill", skill_mode: "command_template", skill_prefix: "$"
			help_cues: [
				{word: "exec", shows: ["background_work"]},
				{word: "resume", shows: _resumes},
				{word: "--image", shows: ["input_modality_image"]},
				{word: "--worktree", shows: ["worktree_isolation"]},
			]
		},
		{
			profile: "claude-code", label: "Claude Code", work_owner_mode: "prompt_only_handoff"
			program: "claude", launch: ["{prompt}"], _claudeLogin
			help_cues: [
				{word: "--print", shows: ["background_work"]},
				{word: "--resume", shows: _resumes},
				{word: "--agents", shows: ["parallel_agents"]},
				{word: "--worktree", shows: ["worktree_isolation"]},
			]
		},
		{profile: "generic", label: "Another agent", work_owner_mode: "prompt_only_handoff"},
		{
			profile:    "hermes", label:                      "Hermes", work_owner_mode:    "runtime_handoff"
			skill_kind: "hermes_installed_skill", skill_mode: "display_only", skill_prefix: "/"
			workers: [
				"Do small work yourself. Give independent parts to subagents with one `delegate_task` call, as its `tasks`.",
				"A subagent knows nothing of this chat: put its files and limits in `context`, and check what it reports.",
			]
		},
		{
			profile: "omx-runtime", label: "OMX runtime", work_owner_mode: "runtime_handoff"
			program: "omx", _codexLogin
			skill_kind: "omx_skill", skill_mode: "display_only", skill_prefix: "$"
			workers: [
				"For independent parts, start Codex workers with OMX's team skill, which runs them in tmux. Give each its own files.",
				"Wait until every worker has ended, check the combined work yourself, and then shut the team down.",
			]
		},
		{
			profile:    "omo-runtime", label: "OMO runtime", work_owner_mode: "runtime_handoff"
			program:    "opencode"
			skill_kind: "omo_skill_reference", skill_mode: "skill_reference"
			workers: [
				"Give each independent part to the `task` tool, with a `category` that fits it and `run_in_background` set.",
				"Read every worker's result with `background_output`, and check the combined work yourself.",
			]
		},
		{
			profile: "omc-runtime", label: "OMC runtime", work_owner_mode: "runtime_handoff"
			program: "omc", _claudeLogin
			skill_kind: "omc_skill_descriptor", skill_mode: "descriptor_only"
			workers: [
				"For independent parts, use OMC's team skill, with one Claude Code teammate for each part and its own files.",
				"Stay the lead: wait for every teammate's result, and check the combined work yourself.",
			]
		},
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
	doc:     "The three handoff contracts."
	row:     "OwnerModeRow"
	key:     "mode"
	partial: true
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
	key: "skill"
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
