package spec

vocab: HUDPreset: {
	doc: "How much the HUD shows."
	members: {
		minimal: "The version, the verdict and the state of the latest run."
		focused: "Also the plugin, the targets, the coding agent and the checklist's progress."
		full:    "Also the recent runs and the checklist's items."
	}
}

vocab: PluginState: {
	doc: "What Hermes' files say of the plugin. Whether it was loaded is a separate observation."
	members: {
		ready:    "It is installed and enabled."
		stale:    "It is from another version of omh."
		disabled: "It is installed, and Hermes' config does not enable it."
		missing:  "It is not installed."
	}
}

limits: RecentRuns: {doc: "The most runs that a status lists.", value: 20}

// A run in one row.
#RunBrief: {
	run_id!:          string
	workflow!:        string
	executor_target!: string
	status!:          enum.LifecycleStatus
	evidence_state!:  enum.Claim
	// How the executor's result is known.
	basis?: enum.Basis
}

// The HUD as text.
#HUDDisplay: {
	line!: string
	segments: [...string]
	widget_lines: [...string]
	todo_lines: [...string]
}

// The plugin in one Hermes home.
#InstalledPlugin: {
	status!:  enum.PluginState
	version!: string
	stale!:   bool
	// Hermes has been seen to load it.
	runtime_observed!: bool
}

// The user's choice of coding agent.
#HUDExecutor: {
	default!:    enum.Executor
	configured!: bool
	// The most that a wrapper may do with a handoff to it.
	dispatch_policy!: enum.DispatchPolicy
}

// The latest run.
#HUDRuntime: {
	latest_run_id:      string | *""
	workflow:           string | *""
	phase:              enum.RunPhase | *""
	executor_target:    string | *""
	observation_status: enum.RunObservation | *""
	evidence_state:     enum.Claim | *""
	recent_run_count!:  int
}

// Token figures, which only the host knows.
#TokenFigures: {
	// Tokens left.
	tokens_remaining?: number & >=0
	// Tokens allowed.
	token_budget?: number & >=0
	// Tokens sent.
	input_tokens?: number & >=0
	// Tokens received.
	output_tokens?: number & >=0
	// Context left, 0 to 100.
	context_remaining_percent?: number & >=0 & <=100
}

vocab: TokenSource: {
	doc: "Where the HUD's token figures come from."
	members: {reported: "The caller supplied them.", unobserved: "There are none."}
}

// The token figures that the caller supplied.
#HUDTokens: {
	status!:  enum.TokenSource
	summary!: string
	values!:  #TokenFigures
}

// The recent runs that were handed to an executor.
#HUDDelegations: {
	// Sent, and not ended.
	running!: int
	// Running, or waiting at a gate.
	active!:    int
	completed!: int
	rows: [...#RunBrief]
}

// A status line and what it is made from.
#HUD: {
	schema_version!:  "omh_hud/v1"
	version!:         string
	package!:         string
	preset!:          enum.HUDPreset
	display!:         #HUDDisplay
	plugin!:          #InstalledPlugin
	target_topology!: #TargetTopology
	executor!:        #HUDExecutor
	runtime!:         #HUDRuntime
	tokens!:          #HUDTokens
	todo!:            #TodoView
	subagents!:       #HUDDelegations
	// On the caller's workspace.
	verdict?: #ChecksBrief
	// What could not be read.
	warnings: [...string]
	// The display as it is printed; left out of JSON.
	text?: string
}

// The verdict on a workspace, in brief.
#ChecksBrief: {
	state!:  enum.VerifyState
	basis?:  enum.Basis
	reason!: string
}

// Where things stand, for a model.
#Overview: {
	schema_version!: "omh_status/v1"
	line!:           string
	// The workflow that the calling chat is in.
	active_workflow?: string
	checks?:          #ChecksBrief
	runs: [...#RunBrief]
	// What may be said of the latest run.
	latest_run_summary?: string
	warnings: [...string]
}
