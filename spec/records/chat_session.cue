package spec

// How a session's message was routed.
#SessionRoute: {
	action!:           enum.RouteAction
	selected_skill!:   #ID
	selected_harness!: #ID
	confidence!:       enum.Confidence
	score!:            int & >=0 & <=100
	// What to tell Hermes, with a {message} placeholder.
	routing_prompt_template?: #Note
}

// A workflow that the user may pick, with its task if it is coding work.
#SessionCandidate: {
	skill!: #ID
	task?:  #CodingTask
}

// What made a session.
#SessionProvenance: {
	// A member of SessionProducer.
	producer!:         #ID
	observed_by_host!: bool
}

// One request and the decisions about it. What became of the work is in its run, and the message is nowhere.
#WrapperSession: {
	schema_version!: "wrapper_session/v1"
	record_type!:    "wrapper_session"
	#Revision
	session_id!:      #ID
	thread_key!:      #Key
	source!:          enum.Source
	source_metadata!: #SourceMetadata
	language!:        enum.Language
	render_profile!:  enum.RenderProfile
	created_at!:      #Time
	updated_at!:      #Time
	status!:          enum.SessionStatus
	decision!:        enum.SessionDecision
	message_sha256!:  #Digest
	message_length!:  int
	// The folder that the request is about, and whether the caller named it.
	folder!:       #Path
	folder_named?: bool
	route!:        #SessionRoute
	candidates?: [...#SessionCandidate]
	// In every result, but not stored.
	plan?: #SessionPlan
	// The plan, when it is for coding work.
	task?:                      #CodingTask
	selected_executor_profile?: enum.Executor
	work_owner_mode:            enum.WorkOwnerMode | *""
	dispatch_policy:            enum.DispatchPolicy | *""
	current_run_id:             #ID | *""
	denial?:                    #PreflightDenial
	// The code of the last approval that was asked for. From then on the task cannot change.
	approval_code?:          #ID
	external_session_ref?:   #Ref
	verification_requested?: bool
	record_provenance!:      #SessionProvenance
}

rules: WrapperSession: [
	{when: "status", is: ["handoff_prepared"], requires: ["current_run_id", "task"]},
	{when: "status", is: ["prompt_handoff_prepared", "runtime_handoff_prepared"], requires: ["task"]},
	{when: "status", is: ["executor_choice_required", "executor_selected"], requires: ["task"]},
	{when: "status", is: ["approval_required"], requires: ["task", "approval_code"]},
	{when: "status", is: ["handoff_denied"], requires: ["task", "denial"]},
]

// One change to a session.
#SessionChange: {
	schema_version!:  "wrapper_session_event/v1"
	event!:           enum.SessionEvent
	status!:          enum.SessionStatus
	record_revision!: int
	observed_at!:     #Time
	user_ref?:        #Key
	summary?:         #Summary
	evidence_refs?: [...#Ref]
	retarget?: #OwnerRetarget
}

// What typing a code would approve.
#ApprovalRequest: {
	schema_version!: "approval_request/v1"
	terms: [...#ApprovalTerms]
	// The chat session that asks, if one does.
	session_id?: #ID
	// Otherwise, what the person is asked to allow.
	summary?: #Note
}

stores: {
	WrapperSessions: {doc: "Each chat session.", noun: "wrapper session", record: "WrapperSession", path: "runtime/wrapper_sessions/*/session.json"}
	SessionChanges: {doc: "The changes to each chat session.", noun: "wrapper session", record: "SessionChange", path: "runtime/wrapper_sessions/*/events.jsonl"}
	ApprovalRequests: {doc: "What each approval code stands for.", noun: "approval code", record: "ApprovalRequest", path: "runtime/approval_requests/*.json"}
}

// The executor's side of a session, read from its journal.
#ExecutorSession: {
	schema_version!:         "executor_session/v1"
	session_id!:             #ID
	status!:                 enum.ExecutorActivity
	result!:                 enum.DelegationResult
	verification!:           enum.VerificationRequest
	attached!:               bool
	dispatch_observed!:      bool
	result_observed!:        bool
	verification_requested!: bool
	external_session_ref:    string | *""
	evidence_refs: [...string]
	summary:                    string | *""
	selected_executor_profile?: enum.Executor
	record_revision!:           int
}

// An executor session in brief.
#ExecutorSessionStatus: {
	schema_version!: "executor_session_status/v1"
	#ExecutorState
}

// How far an executor has come.
#ExecutorState: {
	// Such as completed(codex).
	coding_agent!:     string
	handoff!:          enum.ExecutorFact
	dispatch!:         enum.ExecutorFact
	executor_session!: enum.ExecutorFact
	result!:           enum.DelegationResult
	verification!:     enum.VerificationRequest
	// The same as "name: value", and the steps in the user's language.
	status_lines: [...string]
	display_status_lines: [...string]
	// The card's buttons that send the work or report on it.
	actions: [...#CardAction]
}

// One step of a briefing.
#BriefingStep: {
	// A member of BriefingStepID, or a later step of a status card.
	id!:      string
	label!:   string
	state!:   enum.StepState
	summary!: string
}

// Where coding work stands, in the user's language.
#CodingBriefing: {
	schema_version!: "coding_briefing/v1"
	headline!:       string
	narrative!:      string
	next_action!:    enum.ChatNextAction
	user_facing_lines: [...string]
	progress: [...#BriefingStep]
	pending_gaps: [...string]
	blockers: [...string]
	run_id:      string | *""
	session_id!: string
}

// Where a session stands, and the card to post.
#SessionReport: {
	session_id!: #ID
	thread_key!: string
	// As stored; chat_response.state.phase also follows the journal.
	session_status!:            enum.SessionStatus
	record_revision!:           int
	current_run_id:             string | *""
	next_action!:               enum.ChatNextAction
	selected_executor_profile?: enum.Executor
	work_owner_mode:            enum.WorkOwnerMode | *""
	chat_response!:             #ChatResponse
	// Only the text view lacks these three, until there is a handoff.
	status_card?:             #StatusCard
	executor_session_status?: #ExecutorSessionStatus
	coding_briefing?:         #CodingBriefing
	// For a handoff that a wrapper sends, the run's status. For any other, only its steps.
	runtime_status?:      #DelegatedStatus
	runtime_observation?: #RuntimeObservationStatus
	// Where risky work started from.
	recovery?: #RecoveryAnchor
	// The handoff itself, while it waits to be sent.
	executor_handoff?: #ExecutorHandoff
	prompt_handoff?:   #PromptHandoff
	runtime_handoff?:  #RuntimeHandoff
}

// A session's plan in brief.
#SessionPlan: {
	// Empty when the request needs no plan.
	status:               enum.PlanStatus | *""
	recommended_workflow: #ID | *""
	recommended_harness:  #ID | *""
	// "true" or "false".
	coding_delegate_available!: #ID
}

// The handoff of a session.
#SessionHandoff: {
	#PreparedCoding

	run?: #Run
	// With --limit.
	recommendations?: [...#Recommendation]
}

// A session after a command.
#SessionResult: {
	schema_version!: "wrapper_session_result/v1"
	session!:        #WrapperSession
	status!:         #SessionReport
	// The mutation id was applied before, so nothing was done now.
	replayed!: bool
	// The thread had a session already.
	resumed!: bool
	#Outcome
	interaction?: #ChatInteraction
	handoff?:     #SessionHandoff
	retarget?:    #OwnerRetarget
}

// Where an executor stands, and its session.
#ExecutorReportStatus: {
	#ExecutorState
	#SessionReport
}

// A session after a report on its executor.
#ExecutorSessionResult: {
	schema_version!:   "executor_session_result/v1"
	executor_session!: #ExecutorSession
	status!:           #ExecutorReportStatus
	// The mutation id was applied before, so nothing was done now.
	replayed!: bool
	#Outcome
}

// A session with its latest history.
#SessionShown: {
	session!: #WrapperSession
	events: [...#SessionChange]
	executor_session!: #ExecutorSession
	runtime_observations: [...#RuntimeReport]
}

// A session in a list.
#SessionRow: {
	session_id!:                #ID
	thread_key!:                #Key
	source!:                    enum.Source
	status!:                    enum.SessionStatus
	decision!:                  enum.SessionDecision
	record_revision!:           int
	updated_at!:                #Time
	selected_executor_profile?: enum.Executor
	current_run_id:             #ID | *""
}

// Sessions, the latest first.
#SessionList: {
	wrapper_sessions: [...#SessionRow]
	total!: int
	errors: [...string]
}
