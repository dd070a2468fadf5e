package spec

// One step of some work.
#StatusStep: {
	// A member of Step, or a step of the harness for a run that follows one.
	id!:    #ID
	label!: string
	state!: enum.StepState
	// How it is known; absent when nothing has been seen.
	basis?:     enum.Basis
	freshness?: enum.Freshness
	// What was seen and how it is known, in plain words.
	detail!: string
}

// A progress card that a chat platform can show as it stands.
#StatusCard: {
	schema_version!: "status_card/v1"
	kind!:           "status"
	run_id:          string | *""
	headline!:       string
	summary!:        string
	severity!:       enum.StatusSeverity
	next_action!:    enum.StatusNextAction
	primary_action!: enum.ChatAction
	steps: [...#StatusStep]
}

// The handoff that was prepared, if any.
#PreparedStatus: {
	available!:         bool
	handoff_available!: bool
	action!:            string
	workflow!:          string
	harness!:           string
	executor_target!:   string
	status!:            enum.RunObservation
}

// What wrappers have reported.
#WrapperStatus: {
	prompt_dispatched!:     bool
	verification_observed!: bool
	#WrapperTurn
	message?: string
}

// What became of the delegated work.
#ExecutionStatus: {
	requested!: bool
	observed!:  bool
	status!:    enum.DelegationResult
	basis?:     enum.Basis
	participants: [...string]
	evidence_refs: [...string]
	message?: string
}

// One external effect, with its latest receipt.
#EffectState: {
	effect_id!:       string
	action!:          enum.EffectAction
	observed_result!: enum.EffectResult
	acting_surface?:  enum.EffectSurface
	receipt_id!:      string
	external_ref!:    string
}

// The external effects of some work, by what is known of them.
#ExternalEffects: {
	requested: [...#EffectState]
	attempted: [...#EffectState]
	succeeded: [...#EffectState]
	failed: [...#EffectState]
	unknown: [...#EffectState]
}

// One gate on the way to a merge.
#GateState: {
	required!: bool
	// A verdict was seen.
	observed!: bool
	// It is not in the way: its claim holds, or it is not required.
	satisfied!: bool
	// What was recorded. It may read `passed` and still not be satisfied, for want of a receipt or an earlier step.
	status!:    enum.GateStateStatus
	basis?:     enum.Basis
	freshness?: enum.Freshness
	// The checks pass, but a person must accept changed tests. The status is `pending`, and the summary names them.
	needs_review?: bool
	evidence_refs: [...string]
	summary:  string | *""
	reviewer: string | *""
	provider: string | *""
	checks: [...#CICheck]
	target_branch?: string
	merge_commit?:  string
	commit_lookup?: enum.CommitLookup
	expected: [...string]
	receipt?: #EffectState
}

// Whether the files behind a status could all be read.
#Integrity: {
	ok!: bool
	warnings: [...string]
}

// The steps of some work, by what was seen of them.
#RuntimeObservationStatus: {
	applicable!: bool
	observed_events: [...enum.RuntimeEvent]
	missing_events: [...enum.RuntimeEvent]
	blocked_events: [...enum.RuntimeEvent]
	failed_events: [...enum.RuntimeEvent]
	cancelled_events: [...enum.RuntimeEvent]
	latest?: #Observation
	// Such as record_runtime_observation:worker_result.
	next_action!: string
}

// Where some work stands, in brief.
#RunLifecycle: {
	claim!:            enum.Claim
	lifecycle_status!: enum.LifecycleStatus
	next_action!:      enum.StatusNextAction
	// What can be told to a user without overclaiming.
	safe_summary!: string
}

// All that the evidence of a run supports.
#DelegatedStatus: {
	schema_version!: "delegated_coding_status/v1"
	run_id:          string | *""
	session_id?:     string
	source!:         enum.Source
	#RunLifecycle

	// Where it stands, in a few words.
	headline!: string
	// The step of its harness that is awaited, for a run that follows one.
	next_step?: #ID
	// What must not be said yet.
	overclaim_guard: [...string]
	// The command that records what is awaited.
	next_command?:               string
	can_report_completion!:      bool
	can_report_terminal_status!: bool
	// Why completion cannot be reported.
	blocking_reason!: string
	steps: [...#StatusStep]
	integrity!:           #Integrity
	prepared!:            #PreparedStatus
	wrapper!:             #WrapperStatus
	execution!:           #ExecutionStatus
	verification!:        #GateState
	review!:              #GateState
	ci!:                  #GateState
	merge_readiness!:     #GateState
	merge!:               #GateState
	external_effects!:    #ExternalEffects
	runtime_observation!: #RuntimeObservationStatus
	// Where risky work started from, and the way back.
	recovery?: #RecoveryAnchor
	// Only from the `coding lifecycle` commands.
	status_card?: #StatusCard
}
