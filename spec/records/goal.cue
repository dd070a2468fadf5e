package spec

import "list"

limits: {
	GoalCriteria: {doc: "The most acceptance criteria of one goal or loop.", value: 100}
	GoalTitleChars: {doc: "The longest title that omh makes for a goal.", value: 72}
	GoalRequestChars: {doc: "How much of its request the description of a goal repeats.", value: 2000}
	GoalRefs: {doc: "The most evidence references in one entry of a goal or loop.", value: 32}
	GoalCheckpointsShown: {doc: "How many of a goal's latest checkpoints are always in its ledger and its journey.", value: 20}
}

// An objective, what would show it reached, and the work so far.
#Goal: {
	schema_version!: "goal_ledger/v1"
	#Revision
	goal_id!: #ID
	// A short name for it. A goal without one is shown by its objective_summary.
	title?: #Summary
	// The git directory that all working trees of its repository share. Absent outside git.
	repository?: #Path
	// The top of the working tree in which its checks count.
	workspace?: #Path
	// The user's own file that its plan was read from.
	plan_source?: #Path
	// The branch on which omh has executors work on it.
	work?:              #GoalWork
	status!:            enum.GoalStatus
	source:             #Ref | *"omh"
	objective_hash!:    #Digest
	objective_storage!: "sha256"
	objective_summary!: #Summary
	acceptance_criteria!: [...#GoalCriterion] & list.MinItems(1) & list.MaxItems(limits.GoalCriteria.value)
	// The latest checkpoints and every one that decides a criterion, oldest first. The rest are in the goal's archive.
	checkpoints: [...#GoalCheckpoint]
	// How many there are, counting the archive.
	checkpoint_count:    int & >=0 | *0
	current_checkpoint?: #ID
	blockers: [...#GoalBlocker]
	linked_runtime_runs: [...#ID]
	// The completion gate, once it has been passed.
	quality_gates: [...#QualityGate]
	// Why it was cancelled or failed.
	ending?:     #GoalEnding
	created_at!: #Time
	updated_at!: #Time
}

// The work that `goal run` has done for a goal.
#GoalWork: {
	branch!:      #Key
	base_commit?: #Digest
	fanout_id?:   #ID
	// The commit that the verdict is about.
	commit?:  #Digest
	verdict?: enum.VerifyState
	// A person has reviewed that commit and cleared it.
	accepted: bool | *false
	// Why the work is not verified.
	obstacle?: #Summary
	// What the verdict rests on, as text.
	receipt?: #Note
	// The runs of its units. They are no gates: the verdict on the whole decides.
	runs: [...#ID]
	// Where the work is on the user's branch, once it has landed.
	landed_commit?: #Digest
}

// One thing that must hold for a goal to be complete.
#GoalCriterion: {
	id!:      #ID
	summary!: #Summary
	required: bool | *true
	// The skill that works on it, when it is a step of a playbook.
	skill?: #ID
	// As of the ledger's last change. Verdicts are drawn from the checkpoints, never from this.
	status!: enum.CriterionStatus
	evidence_refs: [...#Ref]
}

// One step of work toward a goal.
#GoalCheckpoint: {
	schema_version!: "goal_checkpoint/v1"
	checkpoint_id!:  #ID
	status!:         enum.CheckpointStatus
	summary!:        #Summary
	criteria_refs: [...#ID]
	evidence_refs: [...#Ref] & list.MaxItems(limits.GoalRefs.value)
	notes_summary:         #Summary | *""
	linked_runtime_run_id: #ID | *""
	// Present when omh ran the check itself.
	measurement?: #GoalMeasurement
	created_at!:  #Time
}

// The files that a check ran on.
#GoalMeasurement: {
	// The top of the working tree, or the folder where there is none.
	root!: #Path
	// The tree's fingerprint.
	tree?: #Digest
	// In place of a fingerprint: the commit of the goal's branch.
	commit?: #Digest
	// No check passed it, and a person accepted it.
	accepted?: bool
}

// Something that holds a goal up.
#GoalBlocker: {
	blocker_id!:        #ID
	status!:            enum.BlockerStatus
	summary!:           #Summary
	attempted_recovery: #Summary | *""
	missing_authority:  #Summary | *""
	evidence_refs: [...#Ref]
	created_at!:  #Time
	resolution?:  #Summary
	resolved_at?: #Time
}

// What a goal was completed on.
#QualityGate: {
	status!:  "passed"
	summary!: #Summary
	evidence_refs: [...#Ref]
	created_at!: #Time
}

// Why a goal is over.
#GoalEnding: {
	summary:      #Summary | *""
	reason_code?: enum.GoalFailure
	evidence_refs: [...#Ref]
}

stores: Goals: {
	doc:    "Goal ledgers."
	noun:   "goal"
	record: "Goal"
	path:   "goals/*/goal.json"
}

stores: GoalArchives: {
	doc:    "A goal's older checkpoints, which no longer decide anything."
	noun:   "checkpoint archive"
	record: "GoalCheckpoint"
	path:   "goals/*/checkpoints.jsonl"
}

// The goals of one repository that have not ended, so that a turn need not read every goal.
#OpenGoals: {
	schema_version!: "open_goals/v1"
	// The one that changed last comes last.
	goal_ids: [...#ID]
}

stores: OpenGoals: {
	doc:    "The unfinished goals of each repository."
	noun:   "list of open goals"
	record: "OpenGoals"
	path:   "open-goals/*.json"
}

// An unfinished goal, for a chat that takes it up.
#GoalBrief: {
	goal_id!: string
	title!:   string
	branch?:  string
	verdict?: enum.VerifyState
	// Where it stands, in a person's words.
	standing!: string
	// The satisfied criteria and all criteria, as "1/3".
	progress!:     string
	next_step!:    string
	next_skill?:   string
	next_command!: string
}

// A criterion as its evidence shows it now.
#CriterionVerdict: {
	id!:             string
	summary!:        string
	required!:       bool
	ledger_status!:  enum.CriterionStatus
	journey_status!: enum.CriterionStatus
	basis?:          enum.Basis
	// The checkpoint that decides it.
	checkpoint_id?: string
	evidence_refs: [...string]
	evidence_recorded_at?: #Time
}

// A criterion or a blocker, by name.
#GoalItem: {
	id!:      string
	summary!: string
}

// What a linked run has shown.
#GoalRun: {
	run_id!:    string
	satisfied!: bool
	// Whether any work is seen to have begun.
	started!: bool
	owner?:   string
	summary!: string
}

// One condition of completion.
#GoalGate: {
	gate_id!:           string
	kind!:              enum.GoalGateKind
	evidence_accepted!: bool
	summary!:           string
}

// A status in a ledger that no checkpoint supports, and which is therefore not believed.
#IntegrityRefusal: {
	category!: "unsupported_status"
	// The criterion's place in the ledger, and what is written there.
	path!:    string
	excerpt!: string
	// The command that gives it evidence.
	remedy!: string
}

// Whether a goal may be called complete, and if not, why.
#CompletionGate: {
	schema_version!: "goal_completion_gate/v1"
	goal_id!:        string
	goal_status!:    enum.GoalStatus
	ready!:          bool
	summary!:        string
	next_action!:    enum.GoalAction
	// The command for the next action; empty once the goal has ended.
	next_command!: string
	missing_required_criteria: [...#GoalItem]
	active_blockers: [...#GoalItem]
	linked_runtime_checks: [...#GoalRun]
	integrity_refusals: [...#IntegrityRefusal]
}

// A goal after a command that may have changed it.
#GoalChange: {
	goal!:            #Goal
	completion_gate!: #CompletionGate
	// True when the ledger holds what was asked for, whether now or from before.
	applied!: bool
	// True when this was a retry and nothing changed.
	replayed!:  bool
	completed!: bool
	// The checkpoint or blocker that the command was about.
	item_id?: string
	// What the caller may not expect.
	note?: string
}

// A goal in brief.
#GoalCard: {
	goal_id!:            string
	title!:              string
	branch?:             string
	verdict?:            enum.VerifyState
	status!:             enum.GoalStatus
	stage!:              enum.GoalStage
	objective_summary!:  string
	criteria_satisfied!: int
	criteria_total!:     int
	// Where it stands, for a person, such as "ready to land".
	standing!: string
	// The two counts as "1/3".
	progress!:    string
	next_action!: enum.GoalAction
	updated_at!:  #Time
}

// One goal in full, or all of them in brief.
#GoalReport: {
	goal?:            #Goal
	completion_gate?: #CompletionGate
	status_card?:     #GoalCard
	goals: [...#GoalCard]
	errors: [...string]
}

// The goals that most need attention.
#GoalBoard: {
	// How many goals there are, shown or not.
	item_count!: int
	items: [...#GoalCard]
	errors: [...string]
}

// What a conversation needs to take a goal up again.
#GoalContinuation: {
	schema_version!:    "goal_continuation/v1"
	goal_id!:           string
	goal_status!:       enum.GoalStatus
	title!:             string
	objective_summary!: string
	branch?:            string
	record_revision!:   int
	last_checkpoint?:   string
	next_action!:       enum.GoalAction
	// The skill for the next step, when that is a step of a playbook.
	next_skill?: string
	action_plan: [...#GoalStep]
}

// One thing left to do, with the command that records it.
#GoalStep: {
	action!:  enum.GoalAction
	summary!: string
	skill?:   string
	command!: string
}

// The answer to `goal continue`.
#GoalContinued: continuation!: #GoalContinuation

// What has advanced a goal, and what still stands between it and completion.
#GoalJourney: {
	schema_version!:    "goal_journey/v1"
	goal_id!:           string
	goal_status!:       enum.GoalStatus
	title!:             string
	work?:              #GoalWork
	objective_hash!:    string
	objective_summary!: string
	stage!:             enum.GoalStage
	criteria: [...#CriterionVerdict]
	checkpoints: [...#GoalCheckpoint]
	checkpoint_history!: #CheckpointHistory
	required_gates: [...#GoalGate]
	completion!: #JourneyCompletion
	runs: [...#GoalRun]
	// The chat sessions whose current run is one of them.
	sessions: [...string]
	// The runs that have a prepared handoff.
	handoffs: [...string]
	owners: [...string]
	// The goal's own plan, and the files of the plans that those handoffs follow.
	plans: [...string]
	resume!: #GoalStep
}

// How much of a goal's history is shown.
#CheckpointHistory: {
	total!:     int
	returned!:  int
	truncated!: bool
}

// The verdict of a journey.
#JourneyCompletion: {
	ready!: bool
	// What the ledger's own statuses would say, taken on trust.
	ledger_gate_ready!: bool
	summary!:           string
	blocking_gate_ids: [...string]
}

// The answer to `goal journey`.
#GoalJourneyShown: {
	journey!: #GoalJourney
	// The journey as a pull request's description; present only when it was asked for.
	markdown?: string
}
