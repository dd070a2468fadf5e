package spec

// What was understood of a request. It holds none of the message but the paths, and nothing
// about the owner, so it can be kept and prepared again for any executor.
#CodingTask: {
	action!:               enum.DelegationAction
	intent!:               enum.CodingIntent
	kind?:                 enum.TaskKind
	recommended_workflow!: #ID
	recommended_harness!:  #ID
	// The kind is one that changes no file, but it is only a guess, so edits are not forbidden.
	edits_if_asked?: bool
	// The role that the work is scoped to; never the executor.
	executor_profile!: #ID
	target_paths: [...#Path]
	acceptance_criteria: [...#Summary]
	// The project's checks, or those of an accepted plan.
	verification: [...#Summary]
	review_required!: bool
	review_workflow?: #ID
	// The task in one line and {message}, for an owner that has no handoff yet.
	delegation_prompt_template?: #Note
	// The plan that the work follows.
	plan?: #FollowedPlan
	// What a context pack and project memory add.
	context?: [...#Note]
	// The approved memories that bear on it, and those left out.
	memory_recall_pack?: #RecallPack
	// Why it might want a worktree, as members of IsolationReason.
	isolation_reasons: [...#ID]
	// The inputs that read like an attempt to claim authority.
	flagged_surfaces?: [...#ID]
	// The project's folder, and whether the caller named it.
	workspace!:       #Path
	workspace_named?: bool
	message_sha256!:  #Digest
	message_length!:  int
}

// Whether work should have a worktree of its own. omh makes none on this lane.
#IsolationPlan: {
	strategy!:   enum.IsolationStrategy
	risk_level!: enum.IsolationRisk
	reason_codes: [...#ID]
	// Dispatch reserves the workspace until there is a result.
	workspace_bound!: bool
}

// How to pass a handoff on.
#HandoffInvocation: {
	mode!:                   #ID
	tool_label!:             #Summary
	dispatch_text_template!: #Summary
	message_placeholder!:    "{message}"
}

// A workflow as the executor's own skill.
#LocalSkill: {
	kind!:       #ID
	skill_id!:   #ID
	invocation!: #LocalInvocation
}

// How an executor's own skill is written.
#LocalInvocation: {
	mode!:    #ID
	template: #Summary | *""
}

// Whether an executor's own skill may be called.
#LocalDispatchability: {
	handoff_dispatchable!:              bool
	candidate_invocation_dispatchable!: bool
	// A member of LocalSkillReason.
	reason!: #ID
}

// A candidate skill of the executor. It is not evidence that the skill is installed.
#LocalWorkflow: {
	schema_version!: "executor_local_workflow/v1"
	profile!:        enum.Executor
	// A member of LocalSkillStatus.
	status!:          #ID
	routed_workflow!: #ID
	candidate!:       #LocalSkill
	// The snapshot's entry, when the status rests on one.
	availability?:    #CapabilityRecord
	dispatchability!: #LocalDispatchability
}

// Whether the result must be reviewed.
#HandoffReview: {
	required!: bool
	workflow?: #ID
}

// What the three handoff contracts share.
#Handoff: {
	status!:                    "prepared_not_observed"
	selected_executor_profile!: enum.Executor
	work_owner_mode!:           enum.WorkOwnerMode
	dispatchable!:              bool
	dispatch_contract!:         #ID
	recording_contract!:        #ID
	// What to send, once {message} is replaced with the user's request.
	prompt_template!: #Note
	invocation!:      #HandoffInvocation
	scope: [...#Summary]
	non_goals: [...#Summary]
	acceptance_criteria: [...#Summary]
	verification: [...#Summary]
	review!:                  #HandoffReview
	isolation_plan!:          #IsolationPlan
	task_authority_envelope!: #AuthorityEnvelope
	executor_local_workflow?: #LocalWorkflow
}

// How Codex is called.
#CodexInvocation: {
	skill!:  #Summary
	syntax!: "$skill"
	// Calls the skill only when a snapshot shows that Codex has it.
	dispatch_text_template!: #Summary
	message_placeholder!:    "{message}"
}

// What an executor's report must hold.
#ReportContract: {
	allowed_statuses: [...enum.TerminalResult]
	required_fields: [...#ID]
}

// The handoff for an executor that a wrapper starts.
#ExecutorHandoff: {
	schema_version!: "coding_executor_handoff/v1"
	#Handoff
	executor_target!:  enum.Executor
	handoff_mode!:     "instruction_payload"
	send_action!:      "send_to_executor"
	codex_skill!:      #Summary
	codex_invocation!: #CodexInvocation
	report_contract!:  #ReportContract
}

// The handoff for an agent that is given a prompt.
#PromptHandoff: {
	schema_version!: "coding_prompt_handoff/v1"
	#Handoff
}

// The runtime that a handoff is for.
#RuntimeProfile: {
	profile!: enum.Executor
	label!:   #Summary
}

// What a runtime reports with `omh runtime observe`.
#ObservationContract: {
	record_schema!: "runtime_observation/v1"
	allowed_events: [...enum.RuntimeEvent]
	status_ladder: [...enum.RunStep]
}

// The handoff for a runtime with its own workers.
#RuntimeHandoff: {
	schema_version!: "coding_runtime_handoff/v1"
	#Handoff
	runtime_profile!:      #RuntimeProfile
	observation_contract!: #ObservationContract
}

// An executor that the user can choose.
#ExecutorOption: {
	profile!:         enum.Executor
	label!:           #Summary
	work_owner_mode!: enum.WorkOwnerMode
	dispatchable!:    bool
	fit!:             enum.FitVerdict
	readiness!:       enum.ReadinessStatus
	// It recently ran into a usage limit.
	limited?: bool
}

// The choice of an executor.
#ExecutorSelection: {
	status!:          enum.SelectionStatus
	choice_required!: bool
	// Every executor, the best first, while there is a choice to make.
	options: [...#ExecutorOption]
	// The executor is the one that the user last chose for this route family.
	remembered?: bool
}

// What was last seen of an executor's program.
#ReadinessBrief: {
	profile!: enum.Executor
	status!:  enum.ReadinessStatus
}

// A request, the gate's verdict on it and, if that cleared it, one handoff.
#PreparedCoding: {
	source!:                    enum.Source
	source_metadata!:           #SourceMetadata
	work_owner_mode!:           enum.WorkOwnerMode
	selected_executor_profile?: enum.Executor
	owner_lane?:                enum.OwnerLane
	dispatchable!:              bool
	dispatch_policy!:           enum.DispatchPolicy
	delegation!:                #CodingTask
	executor_selection!:        #ExecutorSelection
	executor_handoff?:          #ExecutorHandoff
	prompt_handoff?:            #PromptHandoff
	runtime_handoff?:           #RuntimeHandoff
	isolation_plan!:            #IsolationPlan
	executor_readiness!:        #ReadinessBrief
	action_gate?:               #ActionGate
	coding_owner_fit?:          #OwnerFitReport
	handoff_safety_contract?:   #SafetyContract
}

rules: PreparedCoding: [
	{when: "work_owner_mode", is: ["external_executor"], forbids: ["prompt_handoff", "runtime_handoff"]},
	{when: "work_owner_mode", is: ["prompt_only_handoff"], forbids: ["executor_handoff", "runtime_handoff", "dispatchable"]},
	{when: "work_owner_mode", is: ["runtime_handoff"], forbids: ["executor_handoff", "prompt_handoff", "dispatchable"]},
]

// The handoff of a run.
#StoredHandoff: {
	schema_version!: "coding_handoff_record/v1"
	#PreparedCoding
}

stores: {
	RunHandoffs: {doc: "The handoff of each coding run.", noun: "coding run", record: "StoredHandoff", path: "runtime/runs/*/coding_delegation.json"}
}

// What became of a request to record.
#DelegationRuntime: {
	recorded!:      bool
	run_created!:   bool
	run?:           #Run
	record_status?: enum.RecordStatus
	reason?:        string
	// What would lead to a run.
	next_action?: enum.RecordNextAction
}

// A workflow that fits a request.
#CodingCandidate: {
	skill!:      #ID
	score!:      int
	confidence!: enum.Confidence
}

// The answer to a coding request.
#CodingDelegation: {
	schema_version!: "coding_delegation/v1"
	#PreparedCoding

	// One sentence on where the request stands, and what to do next.
	summary!: string
	next!:    string
	recommendations: [...#CodingCandidate]
	runtime?: #DelegationRuntime
	// The start of the message; only with --include-message.
	message_preview?: string
	// The message, and the prompt with it filled in; only with --include-message-full.
	message?:                 string
	delegation_prompt?:       string
	executor_handoff_prompt?: string
	// The prompt with the request in it, less its secrets; only in the text view.
	shown_prompt?: string
}

// A step in a coding run's life.
#CodingLifecycle: {
	schema_version!:    "coding_lifecycle/v1"
	run?:               #Run
	coding_delegation?: #CodingDelegation
	wrapper?:           #WrapperStatus
	delegation?:        #DelegationState
	// Absent only when the gate let no run start.
	status?: #DelegatedStatus
}
