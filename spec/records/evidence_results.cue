package spec

// A run as it was recorded.
#RunRecorded: {
	run!: #Run
}

// What became of a run's delegated work.
#DelegationState: {
	requested!: bool
	observed!:  bool
	result!:    enum.DelegationResult
	participants: [...string]
	evidence_refs: [...string]
	message!: string
}

// One report of a runtime, in the words of `omh runtime observe`.
#RuntimeReport: {
	schema_version!:  "runtime_observation/v1"
	record_type!:     "runtime_observation"
	target_type!:     enum.TargetType
	target_id!:       string
	runtime_profile!: string
	event_type!:      enum.RuntimeEvent
	status!:          enum.ObservationStatus
	observed!:        bool
	participants: [...string]
	worktree_ref!: string
	worker_ref!:   string
	evidence_refs: [...string]
	summary!:    string
	updated_at!: #Time
}

// What the journal says of a run, by subject. A subject with nothing on record is absent.
#RunSubjects: {
	delegation?: #DelegationState
	wrapper?:    #WrapperStatus
	review?:     #GateState
	ci?:         #GateState
	merge?:      #GateState
}

// What a command recorded, under the key of its subject, and the status after it.
#EvidenceRecorded: {
	#RunSubjects
	observation?:   #RuntimeReport
	journal_event?: #Observation
	status!:        #DelegatedStatus
}

// The latest run.
#RuntimeState: {
	last_run_id!: string
	lifecycle?:   #RunLifecycle
}

// Where evidence is kept, and how the latest run stands.
#RuntimeStatus: {
	runtime_dir!:          string
	runs_dir!:             string
	wrapper_sessions_dir!: string
	// The journal of the latest run.
	journal_path!: string
	state!:        #RuntimeState
	state_error?:  string
	journal_errors: [...string]
}

// A run and where it stands.
#RunRow: {
	#Run
	lifecycle!: #RunLifecycle
}

// The latest runs, oldest first.
#RunList: {
	runs: [...#RunRow]
	// How many earlier runs are left out.
	omitted!: int
	errors: [...string]
}

// One line of a journal, in brief.
#RunLogLine: {
	timestamp!: #Time
	event!:     enum.JournalEvent
	level!:     enum.LogLevel
	message!:   string
}

// How much of a journal is shown.
#HistoryCount: {
	shown!:   int
	omitted!: int
	total!:   int
}

// All that is stored about a run or a wrapper session.
#RunDetail: {
	run?: #Run
	session?: {...}
	lifecycle?: #RunLifecycle
	events: [...#RunLogLine]
	journal_events: [...#Observation]
	external_effect_receipts: [...#EffectReceipt]
	#RunSubjects
	routing?: {...}
	coding_delegation?: {...}
	// The records of every other file in its folder, by the file's name.
	records?: {[string]: [...{...}]}
	history!: #HistoryCount
	errors: [...string]
}

// Whether the files of one run or wrapper session are sound.
#TargetHealth: {
	run_id?:     string
	session_id?: string
	ok!:         bool
	errors: [...string]
}

// Whether one family of files is sound.
#StoreHealth: {
	path!:    string
	ok!:      bool
	records!: int
	errors: [...string]
}

// Whether everything that omh stores can be read and agrees with itself.
#RuntimeValidation: {
	ok!: bool
	// The first faults, from every store.
	errors: [...string]
	runs: [...#TargetHealth]
	wrapper_sessions: [...#TargetHealth]
	journal!: #StoreHealth
	// The same as the journal, which holds them.
	external_effect_receipts!: #StoreHealth
	approval_receipts!:        #StoreHealth
	blocked_work_records!:     #StoreHealth
	workspace_bindings!:       #StoreHealth
	other_stores: [...#StoreHealth]
}

// The records of one file.
#StoredFile: {
	// Below the omh home.
	path!: string
	records: [...{...}]
	errors: [...string]
}

// The files that belong to no one run.
#ExportedJournal: {
	files: [...{...}]
}

// What an export covers.
#ExportScope: {
	run_id!:                string
	run_count!:             int
	wrapper_session_count!: int
	// 0 when there is none.
	limit!: int
	full!:  bool
}

// The evidence store as one document.
#RuntimeExport: {
	redacted!:    bool
	runtime_dir!: string
	state!:       #RuntimeState
	export!:      #ExportScope
	// Each as `omh runtime show` gives it, or with --summary its envelope.
	runs: [...{...}]
	wrapper_sessions: [...{...}]
	journal!:          #ExportedJournal
	decision_history!: #DecisionHistory
}

// Whether a ledger can be read.
#LedgerHealth: {
	store_ok!: bool
	store_errors: [...string]
}

// The latest external effect receipts, oldest first.
#ReceiptList: {
	schema_version!: "runtime_external_effect_receipts_view/v1"
	run_id!:         string
	receipt_count!:  int
	receipts: [...#EffectReceipt]
	// With --run: as `omh runtime delegation-status` has it.
	external_effects?: #ExternalEffects
	#LedgerHealth
}

// An answer, and whether it approves anything now.
#ApprovalRow: {
	receipt_id!: #ID
	#ApprovalTerms
	decision!:   enum.ApprovalDecision
	decided_at!: #Time
	live!:       bool
	refusal?:    enum.ApprovalRefusal
}

// The latest answers to confirmations, oldest first.
#ApprovalList: {
	schema_version!:        "runtime_approval_receipts_view/v1"
	run_id!:                string
	expires_after_seconds!: int
	receipt_count!:         int
	receipts: [...#ApprovalRow]
	#LedgerHealth
}

// A decision, in words as well.
#DecisionRow: {
	record_id!:   #ID
	decided_at!:  #Time
	run_id?:      #ID
	source!:      enum.DecisionSource
	enforced!:    bool
	outcome!:     enum.DecisionOutcome
	work_claim!:  enum.WorkClaim
	reason_code?: #ID
	recovery?:    enum.DecisionRecovery
	// A later decision about the same run or shape of request exists.
	superseded!: bool
	// Why, and the way past it.
	explanation!: string
}

// The latest decisions, oldest first.
#DecisionHistory: {
	schema_version!: "decision_history/v1"
	run_id!:         string
	decision_count!: int
	blocked_count!:  int
	entries: [...#DecisionRow]
	#LedgerHealth
}

// Whether one outcome can be had over one surface now.
#ReadinessAnswer: {
	schema_version!: "external_action_readiness/v1"
	outcome_id!:     string
	surface!:        string
	action!:         string
	state!:          enum.ActionReadiness
	evidence_tier!:  enum.ReadinessTier
	// Of the deciding record; -1 when there is none.
	age_seconds!:    int
	reason!:         string
	next_step!:      string
	accepted_count!: int
	// The records that are dated in the future.
	rejected_count!: int
	rejected_evidence: [...string]
}

// An answer about readiness, and the stores that could not be read for it.
#ReadinessReport: {
	answer!: #ReadinessAnswer
	store_errors: [...string]
}

// A claim that came from outside.
#SourceClaim: {
	claim: #Summary | *""
	// A member of SourceTier. Any other word counts as unattributed.
	tier: #Summary | *""
	// Left out for a claim that is only noted.
	claim_kind?: enum.SourceClaimKind
	source_ref?: #Summary
}

// A claim that its source can carry, or one that was rejected and why.
#JudgedClaim: {
	// Its place in the input, from 1.
	number!: int
	#SourceClaim
	reason?: string
}

// What a set of claims can support.
#SourceTrustSummary: {
	schema_version!: "source_trust_summary/v1"
	ok!:             bool
	// approach, finding or none. It is never completion.
	strongest_claim_kind!: string
	accepted_count!:       int
	rejected_count!:       int
	claims: [...#JudgedClaim]
	rejected_claims: [...#JudgedClaim]
}

// A run or a generated file, and what decided its fate.
#RetentionItem: {
	kind!: enum.RetentionKind
	id!:   string
	path!: string
	// The status of a run or a chat session; otherwise a member of KeptState.
	state!:         string
	superseded_by?: string
	supersedes?:    string
	reason!:        string
}

// What can be removed, or was.
#RetentionReport: {
	schema_version!: "generated_artifact_cleanup_preview/v1"
	dry_run!:        bool
	evaluated_at!:   #Time
	retention_days!: int
	kinds: [...enum.RetentionKind]
	eligible_count!: int
	retained_count!: int
	removed_count!:  int
	eligible: [...#RetentionItem]
	retained: [...#RetentionItem]
	errors: [...string]
	next_action!: string
}

// A page that was written.
#ReportWritten: {
	path!:       string
	goal_count!: int
	run_count!:  int
	errors: [...string]
}
