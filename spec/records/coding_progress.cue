package spec

// The process that does some work, as its wrapper knows it.
#ProgressProcess: {
	// Codex's session.
	codex_session_ref?: #Ref
	// Codex's thread.
	codex_thread_ref?: #Ref
	// Claude Code's session.
	claude_session_ref?: #Ref
	// The host's id for the process.
	process_session_id?: #Ref
	// The process id. omh never signals it.
	pid?: int & >=1
	// The folder that it works in. A claim of edits is checked against it.
	worktree?: #Path
	// The branch that it works on.
	branch?: #Ref
}

// Where a wrapper posts progress.
#ProgressDelivery: {
	// The chat platform.
	source?: #Ref
	// The channel.
	channel_ref?: #Ref
	// The thread.
	thread_ref?: #Ref
	// Anything else that the wrapper needs to post there.
	delivery_target?: #Ref
}

// A change of stage.
#ProgressEvent: {
	event_type!:  enum.ProgressStage
	observed_at!: #Time
	summary!:     #Summary
	// Of what the caller added to the summary.
	source_language?: #ID
}

// What is known of a working executor. It is activity, and never a result.
#ProgressBinding: {
	schema_version!:   "omh_executor_progress_binding/v1"
	binding_id!:       #Ref
	target_type!:      enum.TargetType
	target_id!:        #ID
	executor_profile!: enum.Executor
	// Stale and expired are worked out on reading.
	state!:    enum.ProgressState
	process!:  #ProgressProcess
	delivery!: #ProgressDelivery
	// The worktree's commit when it was bound.
	base_commit?: #Digest
	evidence_refs: [...#Ref]
	latest_event?: #ProgressEvent
	usage!:        #ExecutorUsage
	created_at!:   #Time
	#StreamPlace

	// When it was last heard from.
	last_observed_at!: #Time
	// What that observation held, so that a repeat is no sign of life.
	last_observed_signal_hash?:  #Digest
	last_profile_event_count?:   int
	report_count!:               int
	suppressed_duplicate_count!: int
}

// How much of an event stream was understood.
#StreamSignal: {
	events!:  int
	skipped!: int
	denials!: int
	limited!: bool
}

// A binding, with a line to post if its stage has changed.
#ProgressUpdate: {
	binding!:  #ProgressBinding
	reported!: bool
	// Empty unless the stage changed.
	chat_report!: string
	event?:       #ProgressEvent
	// Only with --full, and only for a log.
	signal?: #StreamSignal
}

// One executor's progress in brief.
#ProgressLine: {
	target_type!:      enum.TargetType
	target_id!:        #ID
	executor_profile!: enum.Executor
	state!:            enum.ProgressState
	event_type?:       enum.ProgressStage
	summary?:          string
	last_observed_at!: #Time
}

// The executors that are being followed, the most recently heard from first.
#ProgressStatus: {
	schema_version!: "omh_executor_progress_projection/v1"
	active_executors: [...#ProgressLine]
	// Those that are stale or expired.
	stale_executors: [...#ProgressLine]
	// Every binding that has a stage, closed ones too.
	latest_progress_events: [...#ProgressLine]
	// Only with --full.
	bindings?: [...#ProgressBinding]
	// The limit left some out.
	truncated!: bool
	errors: [...string]
}

// A workspace that a handoff holds.
#HeldWorkspace: {
	workspace_ref!: #Digest
	// Known when the holder is a run or a session.
	path?:        string
	branch_ref?:  #Ref
	handoff_ref!: #Ref
	owner!:       #ID
	recorded_at!: #Time
	stale!:       bool
}

// The workspaces that are held, the newest first.
#HeldWorkspaces: {
	records: [...#HeldWorkspace]
	// How many the limit left out.
	omitted!: int
}

// How to open an executor in a workspace.
#WorkspaceLaunch: {
	// Run it in the workspace, with the handoff's prompt in place of {prompt}. Empty where omh knows no command.
	argv_template: [...string]
	cwd!:        string
	prompt_ref?: #Ref
	// With --run or --session added, it records that the workspace is a worktree of its own.
	observe_argv: [...string]
}

// A workspace made ready for an executor. It is not evidence that one started.
#WorkspaceRecipe: {
	// Unbound when no run or session was named, and so nothing was reserved.
	outcome!:  enum.BindingOutcome
	executor!: enum.Executor
	launch!:   #WorkspaceLaunch
	binding?:  #WorkspaceBinding
}
