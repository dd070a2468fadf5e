package spec

// What a step's receipt says.
#StepEffect: {
	action!:       enum.EffectAction
	target_class!: enum.EffectTarget
	surface!:      enum.EffectSurface
}

// What one step of a run needs, and what can be said once it has passed.
#RunStepRule: {
	step!: enum.RunStep
	// Its name in the journal, and in `omh runtime observe`.
	event!:         enum.JournalEvent
	runtime_event!: enum.RuntimeEvent
	// What sentences call it.
	noun!: string
	// The steps that must have passed before this one can be recorded or claimed. An optional one counts only when it
	// is required.
	requires: [...enum.RunStep]
	// What can be said once it has passed.
	claim?: enum.Claim
	// It is required only when the handoff names it, something is recorded for it, or the step that it follows has passed.
	optional: bool | *false
	follows?: enum.RunStep
	// What omh or the host saw of it is kept whenever it was seen, and counts once the steps before it do.
	measurable: bool | *false
	// Its claim needs a receipt.
	effect?: #StepEffect
	// The next action while it is awaited, when it has not gone well, and when it is the last that is needed.
	awaited?: enum.StatusNextAction
	stopped?: enum.StatusNextAction
	reached?: enum.StatusNextAction
	// How to record it, less the flag that names the run.
	command!: string
}

// One terminal result, as each vocabulary spells it.
#RunEnding: {
	result!:     enum.TerminalResult
	status!:     enum.ObservationStatus
	run_status!: enum.RunStatus
	delegation!: enum.DelegationResult
	completion!: enum.CompletionStatus
	stage!:      enum.ProgressStage
	activity!:   enum.ExecutorActivity
	button!:     enum.ChatAction
	// The rest are only for a result that is not `completed`.
	event?:         enum.JournalEvent
	runtime_event?: enum.RuntimeEvent
	lifecycle?:     enum.LifecycleStatus
	step_state?:    enum.StepState
	gate_status?:   enum.GateStateStatus
}

tables: RunEndings: {
	doc: "The four terminal results."
	row: "RunEnding"
	key: "result"
	rows: [for r, _ in vocab.TerminalResult.members {
		result: r, run_status:           r, delegation: r, completion: r, activity: r
		stage:  "executor_\(r)", button: "record_executor_\(r)"
		if r == "completed" {status: "observed"}
		if r != "completed" {status: r, event: r, runtime_event: r, lifecycle: r, step_state: r, gate_status: r}
	}]
}

tables: RunSteps: {
	doc: "The steps of a run, in order."
	row: "RunStepRule"
	key: "step"
	rows: [for rule in _runSteps {rule, runtime_event: rule.step}]
}

_runSteps: [{
	step:    "runtime_start", event:          "runtime_start_observed", noun: "the start", claim: "runtime_started"
	awaited: "dispatch_to_executor", stopped: "surface_executor_blocker"
	command: "omh runtime wrapper --prompt-dispatched"
}, {
	step: "worktree_creation", event: "worktree_creation_observed", noun: "the worktree"
	requires: ["runtime_start"], optional: true
	awaited:                               "dispatch_to_executor", stopped: "surface_executor_blocker"
	command:                               "omh runtime observe --event worktree_creation --summary TEXT"
}, {
	step: "worker_dispatch", event: "executor_dispatch_observed", noun: "dispatch", claim: "executor_dispatched"
	requires: ["runtime_start", "worktree_creation"]
	awaited: "dispatch_to_executor", stopped: "surface_executor_blocker"
	command: "omh runtime wrapper --prompt-dispatched"
}, {
	step: "worker_result", event: "executor_result_observed", noun: "the executor's result", claim: "execution_observed"
	requires: ["worker_dispatch"]
	awaited: "wait_for_executor_evidence", stopped: "surface_executor_blocker"
	command: "omh runtime delegate --observed --result completed"
}, {
	step: "verification", event: "verification_result_observed", noun: "verification", claim: "verification_observed"
	requires: ["worker_result"], measurable: true
	awaited:                                 "record_verification_evidence", stopped: "record_verification_evidence", reached: "report_completion_with_evidence"
	command:                                 "omh verify run"
}, {
	step: "review", event: "review_result_observed", noun: "review", claim: "review_observed"
	requires: ["verification"], optional: true
	effect: {action: "review_submitted", target_class: "code_review", surface: "runtime_review_record"}
	awaited: "record_review_evidence", stopped: "surface_review_blocker"
	command: "omh runtime review --status passed --reviewer NAME"
}, {
	step: "ci", event: "ci_result_observed", noun: "CI", claim: "ci_observed"
	requires: ["verification", "review"], optional: true, follows: "review"
	effect: {action: "ci_run", target_class: "ci_provider", surface: "runtime_ci_record"}
	awaited: "record_ci_evidence", stopped: "surface_ci_blocker"
	command: "omh runtime ci --status passed --provider NAME"
}, {
	step: "merge_readiness", event: "merge_gate_observed", noun: "merge readiness", claim: "merge_ready"
	requires: ["verification", "review", "ci"], optional: true, follows:                     "ci"
	awaited:                                              "record_merge_readiness", stopped: "surface_merge_blocker", reached: "report_merge_ready"
	command:                                              "omh runtime merge --ready"
}, {
	step: "merge", event: "merge_observed", noun: "the merge", claim: "merged"
	requires: ["merge_readiness"], optional: true
	effect: {action: "merge", target_class: "repository", surface: "runtime_merge_record"}
	stopped: "surface_merge_blocker", reached: "report_merged"
	command: "omh runtime merge --merged --merge-commit SHA"
}]

// How a next action reads on a card. A failure reads `failed`, whatever the action.
#StatusLook: {
	next_action!:   enum.StatusNextAction
	lifecycle!:     enum.LifecycleStatus
	severity:       enum.StatusSeverity | *"neutral"
	in_chat!:       enum.ChatNextAction
	primary_action: enum.ChatAction | *"show_status"
}

tables: StatusLooks: {
	doc: "The lifecycle status, severity and main button for each next action."
	row: "StatusLook"
	key: "next_action"
	rows: [for look in _statusLooks {look, in_chat: look.next_action}]
}

_statusLooks: [
	{next_action: "prepare_coding_delegation", lifecycle: "not_prepared"},
	{next_action: "record_harness_step", lifecycle: "awaiting_step"},
	{next_action: "dispatch_to_executor", lifecycle: "prepared", severity: "attention", primary_action: "send_to_executor"},
	{next_action: "wait_for_executor_evidence", lifecycle: "dispatched"},
	{next_action: "record_verification_evidence", lifecycle: "awaiting_verification"},
	{next_action: "record_review_evidence", lifecycle: "awaiting_review", severity: "attention"},
	{next_action: "record_ci_evidence", lifecycle: "awaiting_ci", severity: "attention"},
	{next_action: "record_merge_readiness", lifecycle: "awaiting_merge_readiness", severity: "attention"},
	for gate in ["executor", "review", "ci", "merge"] {next_action: "surface_\(gate)_blocker", lifecycle: "blocked", severity: "blocked"},
	{next_action: "surface_executor_cancellation", lifecycle: "cancelled", severity: "cancelled"},
	{next_action: "report_completion_with_evidence", lifecycle: "reportable", severity: "success"},
	{next_action: "report_merge_ready", lifecycle: "merge_ready", severity: "success"},
	{next_action: "report_merged", lifecycle: "merged", severity: "success"},
]

// How the verdict of a review or of CI is written in a journal.
#GateVerdict: {
	given!:    enum.GateStatus
	recorded!: enum.ObservationStatus
}

tables: GateVerdicts: {
	doc: "The status of the event for each verdict."
	row: "GateVerdict"
	key: "given"
	rows: [for s, _ in vocab.GateStatus.members {given: s, recorded: [if s == "passed" {"observed"}, s][0]}]
}

// Who takes a run on from one state.
#NextOwner: {
	lifecycle!: enum.LifecycleStatus
	owner!:     enum.Phrase
}

// How one operating model words a status.
#StatusWording: {
	operating_model!: #ID
	owners: [...#NextOwner]
}

_nextOwners: {
	"small-team": {
		prepared:    "tech", awaiting_step:               "product", awaiting_verification: "qa", awaiting_review: "tech"
		awaiting_ci: "release", awaiting_merge_readiness: "release", merge_ready:           "release"
		blocked:     "product", failed:                   "tech"
	}
	"research-ops": {
		awaiting_step:   "research", prepared:   "research", awaiting_verification: "research"
		awaiting_review: "strategy", reportable: "strategy", blocked:               "strategy"
	}
	"coding-runtime-team": {
		prepared:    "runtime", dispatched: "workers", awaiting_verification: "runtime", awaiting_review: "reviewer"
		merge_ready: "release", blocked:    "runtime", failed:                "runtime"
	}
}

tables: StatusWordings: {
	doc: "For each operating model of a team, the role that a status names as next. Someone who works alone is told none."
	row: "StatusWording"
	key: "operating_model"
	rows: [for model in tables.OperatingModels.rows if _nextOwners[model.id] != _|_ {
		operating_model: model.id
		owners: [for state, role in _nextOwners[model.id] {lifecycle: state, owner: "role_\(role)"}]
	}]
}

limits: EvidenceItems: {doc: "The most references, participants, gaps or checks in one observation.", value: 64}

limits: {
	SourceClaims: {doc: "The most claims that are judged at once.", value: 10000}
	ListedFaults: {doc: "The most faults that are listed for one store.", value: 100}
	DoctorRuns: {doc: "How many of the latest runs, and of the sessions, doctor reads. `omh runtime validate` reads them all.", value: 50}
	DoctorFileBytes: {doc: "The size above which doctor leaves a shared ledger to `omh runtime validate`.", value: 262144}
	ListedRejections: {doc: "The most rejected facts, and the most faults, in an answer about readiness.", value: 8}
	ReportJournalLines: {doc: "How many of a journal's last events the HTML report shows.", value: 50}
}

wordlists: HistoryStores: {
	doc: "Stores that name every run or plan in passing. If they counted as references, nothing could ever be removed."
	words: [for s in [stores.BlockedWorkRecords, stores.CapabilitySnapshots, stores.PlanEvents, stores.WorkspaceBindings] {s.path}]
}
