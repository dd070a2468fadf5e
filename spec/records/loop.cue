package spec

// The permissions and the queue of steps with which a goal is worked on in rounds. omh queues the steps; others carry them out.
#Loop: {
	schema_version!: "loop_cycle/v2"
	#Revision
	loop_id!: #ID
	source:   #Ref | *"omh"
	goal!:    #LoopGoal
	// The criteria of its goal, as their evidence stands now.
	success_criteria: [...#GoalCriterion]
	loopability_assessment!: #LoopAssessment
	authority_envelope!:     #LoopAuthority
	// Its goal.
	linked_goal_id: #ID | *""
	phase!:         enum.LoopPhase
	wait_reason!:   enum.LoopWait
	next_action!:   enum.LoopNextAction
	// True only while the linked goal's gates are all passed.
	completion_claim_allowed: bool | *false
	// The latest feedback, oldest first.
	cycles: [...#LoopFeedback]
	runtime!:    #LoopRuntime
	created_at!: #Time
	updated_at!: #Time
}

// What a loop is for.
#LoopGoal: {
	// The wider aim.
	summary!: #Summary
	// The part of it that this loop can measure.
	reframe!: #Summary
}

// Whether a request suits a loop.
#LoopAssessment: {
	loopability!: enum.Loopability
	reason!:      #Summary
	// The wording that decided it.
	cue?:               #Summary
	goal_summary_hash!: #Digest
	// The request; present only when it was asked for.
	north_star?: #Summary
}

// What a loop may do.
#LoopAuthority: {
	permission_profile!: enum.PermissionProfile
	allowed_actions: [...enum.AuthorityAction]
	blocked_actions: [...enum.AuthorityAction]
	// When empty, any executor.
	allowed_executors: [...enum.Executor]
}

// What was learned between two steps.
#LoopFeedback: {
	observed_artifacts: [...#Ref]
	internal_actionable_gap: #Summary | *""
	external_wait:           #Summary | *""
	wait_reason!:            enum.LoopWait
	created_at!:             #Time
}

// A loop's steps.
#LoopRuntime: {
	// How many steps have been queued.
	heartbeat_count: int & >=0 | *0
	// The latest items, and every one that is open or has an unresolved dispatch; oldest first.
	queue: [...#QueueItem]
}

// How a step is to be carried out. omh passes these on in the handoff.
#QueueHints: {
	// What asked for the step.
	trigger: enum.LoopTrigger | *"manual"
	// The least time between two steps that a timer queues, such as 30m or daily. It holds until another is given.
	cadence?: #Summary
	// Where the step's worktree should start from.
	worktree_base?: #Summary
	// The branch that the step should work on.
	worktree_branch?: #Summary
	// The role that should take the step.
	subagent_role?: #Summary
	// An outside system that the step uses.
	connector?: #Summary
	// What it does there.
	connector_action?: #Summary
	// How the work is arranged.
	workflow_pattern: enum.WorkflowPattern | *"single_step"
	// A line for whoever takes the step.
	note?: #Summary
}

// One step of a loop.
#QueueItem: {
	queue_id!:       #ID
	status!:         enum.QueueStatus
	planned_action!: enum.AuthorityAction
	phase!:          enum.LoopPhase
	#QueueHints
	dispatch_attempts: [...#LoopDispatch]
	active_dispatch_attempt_id: #ID | *""
	dispatch_attempt_count:     int & >=0 | *0
	// Dispatches that an executor may have run and that nobody has accounted for.
	unresolved_dispatch_attempt_ids: [...#ID]
	observed_evidence_refs: [...#Ref]
	worktree_evidence_refs?: [...#Ref]
	subagent_evidence_refs?: [...#Ref]
	connector_evidence_refs?: [...#Ref]
	summary?:        #Summary
	blocker_reason?: #Summary
	created_at!:     #Time
}

// One sending of a step to an executor.
#LoopDispatch: {
	// Made from the dispatch's own details, so a retry names the same attempt.
	attempt_id!: #ID
	// The run whose journal has the dispatch and its result.
	run_id?:     #ID
	executor!:   enum.Executor
	session_ref: #Ref | *""
	thread_ref:  #Ref | *""
	dispatch_evidence_refs: [...#Ref]
	summary: #Summary | *""
	#DeliveryClaim

	// Earlier claims, each with its own evidence.
	outcome_history: [...#DeliveryClaim]
	recorded_at!: #Time
}

// What became of a dispatch, and how that is known.
#DeliveryClaim: {
	delivery_outcome!: enum.DeliveryOutcome
	outcome_evidence_refs: [...#Ref]
	outcome_summary: #Summary | *""
}

// An entry that has left a loop's own record.
#LoopPast: {
	schema_version!: "loop_history/v1"
	queue_item?:     #QueueItem
	feedback?:       #LoopFeedback
}

stores: Loops: {
	doc:    "Loops."
	noun:   "loop"
	record: "Loop"
	path:   "loops/*/cycle.json"
}

stores: LoopArchives: {
	doc:    "A loop's older queue items and feedback."
	noun:   "loop archive"
	record: "LoopPast"
	path:   "loops/*/history.jsonl"
}

// A loop in brief.
#LoopCard: {
	loop_id!:            string
	goal!:               string
	phase!:              enum.LoopPhase
	wait_reason!:        enum.LoopWait
	permission_profile!: enum.PermissionProfile
	// The step that is open.
	queue_id?: string
	// The run of its latest dispatch.
	run_id?:       string
	next_action!:  enum.LoopNextAction
	next_command!: string
	warnings: [...string]
}

// A loop after a command that may have changed it.
#LoopChange: {
	loop!:        #Loop
	status_card!: #LoopCard
	// True when this was a retry and nothing changed.
	replayed!: bool
	// Why no step was queued.
	note?: string
}

// One loop in full, or all of them in brief.
#LoopReport: {
	loop?:        #Loop
	status_card?: #LoopCard
	loops: [...#LoopCard]
	invalid_loops: [...string]
}

// The answer to `loop assess`.
#LoopAssessed: loopability_assessment!: #LoopAssessment

// What to ask the user before a loop starts.
#LoopStartCard: {
	source!:                     string
	loopability_assessment!:     #LoopAssessment
	default_executor!:           enum.Executor
	default_permission_profile!: enum.PermissionProfile
	// What that profile allows.
	allowed_actions: [...enum.AuthorityAction]
	// The questions still to be answered.
	required_inputs: [...#GoalItem]
	next_action!: enum.LoopStartAction
}

// The answer to `loop start-card`.
#LoopStartCardShown: loop_start_card!: #LoopStartCard

// A loop's queue.
#LoopQueue: {
	loop_id!: string
	queue: [...#QueueItem]
	pending_queue_count!: int
	unresolved_dispatch_attempt_ids: [...string]
}

// The answer to `loop queue list`.
#LoopQueueShown: loop_queue!: #LoopQueue

// The answer to `loop queue inspect`.
#QueueItemShown: {
	loop_id!:    string
	queue_item!: #QueueItem
}

// A step, written out for whoever takes it.
#QueueHandoff: {
	loop_id!:                    string
	queue_id!:                   string
	planned_action!:             enum.AuthorityAction
	handoff_text!:               string
	active_dispatch_attempt_id!: string
	dispatch_attempt_count!:     int
	unresolved_dispatch_attempt_ids: [...string]
}

// The answer to `loop queue handoff`.
#QueueHandoffShown: queue_handoff!: #QueueHandoff

// A step, told in plain words.
#LoopNarration: {
	loop_id!:          string
	queue_id!:         string
	cycle_state!:      enum.QueueStatus
	headline!:         string
	progress_summary!: string
	next_message!:     string
	unresolved_dispatch_attempts: [...string]
}

// The answer to `loop queue narrate`.
#LoopNarrationShown: narration!: #LoopNarration
