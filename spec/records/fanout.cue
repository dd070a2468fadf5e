package spec

import "list"

#Verbatim: _class.Verbatim

classes: Verbatim: {
	doc:       "A line that will be acted on, so it is kept exactly. One that holds a secret is refused."
	expect:    "one line of text"
	max:       2000
	pattern:   #"^[^\x00-\x1f\x7f]+$"#
	treatment: "refuse"
}

// One unit as the caller writes it.
#UnitInput: {
	unit_id!: #ID
	// The files and folders that it may change, from the root of the repository.
	file_scope!: [...#Verbatim] & list.MinItems(1) & list.MaxItems(limits.TargetPaths.value)
	// What it is to do. The executor reads this after the goal.
	title?: #Note | ""
	owner?: enum.Executor
	depends_on: [...#ID] & list.MaxItems(limits.FanoutUnits.value)
	model?:            #Key | ""
	reasoning_effort?: #ID | ""
	role?:             #Summary
	verification_commands: [...#Verbatim] & list.MaxItems(limits.DeclaredChecks.value)
}

// The list that --units names.
#UnitsFile: {
	units!: [...#UnitInput] & list.MinItems(1) & list.MaxItems(limits.FanoutUnits.value)
}

// Whether units can be run as they are.
#FanoutValidation: {
	schema_version!: "fanout_validation/v1"
	ok!:             bool
	unit_count!:     int
	merge_order?: [...#ID]
	error?: string
}

// A goal split into units. Only one that `omh goal run` made can change once it is recorded.
#FanoutContract: {
	schema_version!: "fanout_contract/v2"
	fanout_id!:      #ID
	status!:         "prepared_not_observed"
	source!:         enum.Source
	// These are present when `omh goal run` made it: the goal, and who gets the units that are not done.
	goal_id?:                 #ID
	executor?:                enum.Executor
	model?:                   #Key
	reasoning_effort?:        #ID
	goal!:                    #FanoutGoal
	safety_profile_revision!: #Digest
	// In merge order.
	units!: [...#FanoutUnit] & list.MinItems(1)
	merge_plan!: #MergePlan
	artifacts?:  #FanoutArtifacts
}

// What is kept of a goal, whose text is not.
#FanoutGoal: {
	sha256!:      #Digest
	summary!:     #Summary
	input_chars!: int
}

// One unit, frozen.
#FanoutUnit: {
	unit_id!:          #ID
	title!:            #Note
	owner!:            enum.Executor
	model?:            #Key
	reasoning_effort?: #ID
	role?:             #Summary
	status!:           "prepared"
	run_ref!:          #ID
	// The branch of its latest attempt.
	branch_suggestion!: #Key
	depends_on: [...#ID]
	boundary!: #UnitBoundary
	// Its verification commands.
	integration_checks: [...#Verbatim]
	// True for a unit that omh added to a goal, to work on what the other units made together.
	follow_up?: bool
}

// What a unit may change.
#UnitBoundary: {
	file_scope!: [...#Verbatim]
	// The scopes of the units that may run beside it.
	do_not_touch: [...#Verbatim]
}

// How the work of the units comes together.
#MergePlan: {
	merge_order!: [...#ID]
	conflict_risk_notes: [...#Summary]
	// The project's checks at HEAD. A dispatch takes them from its base commit.
	final_integration_gate: [...#Summary]
}

// Where a contract is recorded.
#FanoutArtifacts: {
	contract_path!: #Path
}

// The receipt for the sandbox of a process.
#Confinement: {
	backend!: enum.SandboxBackend
	state!:   enum.ConfinementState
	network!: enum.NetworkConfinement
	// The error that refused the probe's write, or why the probe showed nothing.
	probe?: #Summary
	writable: [...#Path]
}

// What omh saw of some work: that of a unit, or all of it merged.
#MeasuredWork: {
	result?:      enum.TerminalResult
	verification: enum.UnitVerification | *"unverified"
	reason?:      enum.UnitReason
	detail?:      #Summary
	branch?:      #Key
	commit?:      #Digest
	// The commits of the units that it is built on.
	built_on: [...#Digest]
	// For all the work merged: the commit of the user's branch that it was merged with.
	onto?: #Digest
	// The files in which that work conflicts.
	conflicts?: [...#Summary]
	checks: [...#CommandResult]
	// What a person must review.
	findings?: [...#Finding]
	check_confinement?: #Confinement
}

// The latest attempt at a unit.
#UnitAttempt: {
	unit_id!: #ID
	phase:    enum.UnitPhase | *"waiting"
	// 0 until it has a worktree.
	attempt: int & >=0 | *0
	// How often its work was taken up again, in the same worktree or in a new one.
	retries: int & >=0 | *0
	#MeasuredWork
	worktree?:    #Path
	base_commit?: #Digest
	// The first of the changed paths, and of those outside the scope. The counts are whole.
	changed_files: [...#Summary]
	changed_count: int | *0
	out_of_scope: [...#Summary]
	out_of_scope_count: int | *0
	confinement?:       #Confinement
	exit_code?:         int
	session_ref?:       #Ref
	usage?:             #ExecutorUsage
	// What the executor said last.
	last_message?: #Note
	// Lines of the executor's stream that were too large or not understood.
	skipped_events: int | *0
	started_at?:    #Time
	deadline?:      #Time
	finished_at?:   #Time
	// When a cancel was asked for. It says nothing of what happened.
	cancel_requested_at?: #Time
}

// A process that omh started. A later holder of the same id has another start.
#StartedProcess: {
	pid!:   int
	start!: #Summary
}

// A worktree that omh made.
#UnitWorktree: {
	path!:   #Path
	branch!: #Key
	// Absent until an executor is let into it.
	git_dir?: #Path
}

// A decision, and the result that it is about.
#BoundDecision: {
	decision!:    enum.UnitDecision
	result_hash!: #Digest
	decided_at!:  #Time
}

// What a dispatch needs to know of a unit. From the end of its executor on, the attempt is in the journal of its run.
#UnitState: {
	#UnitAttempt

	// Its executor.
	process?: #StartedProcess
	// Those of all its attempts that have not been removed, oldest first.
	worktrees: [...#UnitWorktree]
	decided?: #BoundDecision
}

// What the units of a fanout are working in, and what was decided about them.
#FanoutState: {
	schema_version!: "fanout_state/v1"
	// Both are fixed by the first dispatch.
	repository?:  #Path
	base_commit?: #Digest
	// The user's branch that the work is for.
	target_branch?: #Summary
	// The repository has commit hooks, or signs its commits. omh's own commits get neither.
	skips_hooks?:   bool
	skips_signing?: bool
	// In the order of the contract.
	units: [...#UnitState]
	final_gate?: #MeasuredWork
	// The rest is for `omh goal run`. These are the units that an edited plan does not have.
	dropped_units?: [...#UnitState]
	// What was given as --note, oldest first, and as --pass-env.
	user_notes?: [...#Note]
	pass_env?: [...#Key]
	// Commits that the user made on the combined branch.
	user_commits?: [...#Digest]
	// The combined work as a person accepted it.
	accepted?: #MeasuredWork
	// The last commit that `omh goal land` made, noted before the user's branch moves to it.
	landing?: #Digest
	// The git that moves it. It works on if omh is killed.
	landing_process?: #StartedProcess
}

stores: {
	FanoutContracts: {doc: "Goals split into units.", noun: "fanout", record: "FanoutContract", path: "coding/fanout/*/fanout_contract.json"}
	FanoutStates: {doc: "The attempts, results and decisions of each fanout.", noun: "fanout state", record: "FanoutState", path: "coding/fanout/*/state.json"}
}

// A unit as it stands now.
#UnitStatus: {
	#UnitAttempt
	owner!:   enum.Executor
	model?:   #Key
	run_ref!: #ID
	// True when it completed, changed files only in its scope, and passed its checks.
	verified!: bool
	// What a decision binds to. Absent while there is nothing to decide.
	result_hash?: #Digest
	decision?:    enum.UnitDecision
	// True when a decision was about another result.
	decision_lapsed: bool | *false
}

// A fanout as it stands now.
#FanoutStatus: {
	schema_version!: "fanout_status/v1"
	fanout_id!:      #ID
	summary!:        string
	// True while a dispatch is at work.
	dispatching!: bool
	// True when every unit is verified, and the final gate too if there is one. A passed gate also counts for a unit without checks.
	verified!: bool
	// True when every unit is decided.
	complete!:    bool
	base_commit?: #Digest
	units!: [...#UnitStatus]
	final_gate?: #MeasuredWork
	// For a dry run, the units that would be started.
	would_start?: [...#ID]
	// One line for each unit that is not verified, and why.
	notes: [...string]
	next_action!: string
}

// The journals of a fanout's units.
#FanoutBoard: {
	schema_version!: "fanout_board/v1"
	fanout_id!:      #ID
	merge_order!: [...#ID]
	units!: {[string]: #BoardUnit}
	// The latest events of each unit, oldest first.
	events: [...#BoardEvent]
}

// The journal of one unit.
#BoardUnit: {
	unit_id!:               #ID
	prepared_status!:       "prepared"
	observed_run_status!:   enum.UnitRunStatus
	latest_observed_event!: enum.JournalEvent | ""
	run_ref!:               #ID
	event_count!:           int
}

// One line of a unit's journal.
#BoardEvent: {
	unit_id!:     #ID
	event!:       enum.JournalEvent
	status!:      enum.ObservationStatus
	basis!:       enum.Basis
	observed_at!: #Time
}

// Fanouts in a few lines.
#FanoutBrief: {
	fanouts: [...#FanoutLine]
	// The units of the one that was named.
	units: [...#UnitLine]
	warnings: [...string]
	next_action!: string
}

// One fanout in a line.
#FanoutLine: {
	fanout_id!: #ID
	summary!:   string
}

// One unit in a line. A figure that was not reported reads "unknown".
#UnitLine: {
	unit_id!: #ID
	owner!:   string
	state!:   string
	elapsed!: string
	tokens!:  string
	cost!:    string
}

// What a clean removed and what it left.
#FanoutCleanup: {
	fanout_id!: #ID
	removed: [...string]
	kept: [...#KeptWorktree]
}

// A worktree that was not removed.
#KeptWorktree: {
	unit_id!: #ID
	path!:    string
	why!:     string
}
