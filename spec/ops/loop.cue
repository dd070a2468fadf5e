package spec

import "list"

groups: loop:         "Work toward a goal in rounds, within set permissions"
groups: "loop queue": "Hand out and observe the steps of a loop"

// The arguments that name a loop to change.
#LoopTarget: {
	// The loop's id.
	loop!: #ID
	#Guard
}

// The arguments that name one step of a loop.
#QueueTarget: {
	// The loop's id.
	loop!: #ID
	// The queue item's id.
	queue!: #ID
}

// The arguments that widen or narrow what a loop may do.
#LoopPermissions: {
	// An action to allow.
	allow_action: [...enum.AuthorityAction]
	// An action to forbid.
	forbid_action: [...enum.AuthorityAction]
	// An executor that may be dispatched to; with none named, any may.
	allowed_executor: [...enum.Executor]
}

// The arguments that describe one dispatch.
#DispatchDetails: {
	// Who the step was sent to.
	executor!: enum.Executor
	// The executor's session.
	session_ref?: #Ref
	// The executor's thread.
	thread_ref?: #Ref
	// The same as --session-ref.
	codex_session_ref?: #Ref
	// The same as --thread-ref.
	codex_thread_ref?: #Ref
	#GoalEvidence

	// A line about the dispatch.
	summary?: #Summary
}

// The arguments that record the result of a step.
#QueueObservation: {
	#QueueTarget
	#Guard

	// Where the evidence is, such as ci:1234.
	evidence_ref!: [...#Ref] & list.MinItems(1) & list.MaxItems(limits.GoalRefs.value)
	// The dispatch that this confirms; required once there is more than one.
	dispatch_attempt_id?: #ID
	// What came of the step.
	summary?: #Summary
}

_loopChange: {
	effect: "write"
	output: "wrapper"
	result: "LoopChange"
	view: {
		title: "Loop {loop.loop_id}: {status_card.goal}"
		facts: ["note", "loop.linked_goal_id as goal", "loop.phase", "status_card.queue_id", "status_card.run_id", "status_card.permission_profile", "status_card.warnings", "loop.record_revision"]
		next: "status_card.next_command"
	}
}

ops: "loop assess": {
	summary: "Say whether a request suits a loop"
	doc:     "It goes by wording alone, and shows the phrase that decided."
	effect:  "read"
	output:  "wrapper"
	result:  "LoopAssessed"
	#args: {
		#MessageInput

		// Repeat the request in the answer.
		include_goal: bool | *false
	}
	view: {title: "{loopability_assessment.loopability}: {loopability_assessment.reason}", facts: ["loopability_assessment.cue", "loopability_assessment.north_star"]}
	examples: ["omh loop assess keep going until mypy is clean"]
}

ops: "loop start-card": {
	summary: "List what to ask the user before a loop starts"
	effect:  "read"
	output:  "wrapper"
	result:  "LoopStartCardShown"
	#args: {
		#MessageInput

		// Repeat the request in the answer.
		include_goal: bool | *false
		// Who asks for it.
		source: #Ref | *"omh"
		// The profile to propose.
		permission_profile: enum.PermissionProfile | *"handoff_only"
		// The executor to propose.
		default_executor: enum.Executor | *"choose"
	}
	view: {
		title: "{loop_start_card.loopability_assessment.reason}"
		facts: ["loop_start_card.default_permission_profile", "loop_start_card.allowed_actions", "loop_start_card.default_executor"]
		tables: [{rows: "loop_start_card.required_inputs", columns: ["id", "summary"]}]
	}
	examples: ["omh loop start-card make the parser faster"]
}

ops: "loop start": _loopChange & {
	summary: "Start a loop"
	doc:     "Without --linked-goal it also makes its goal, which has the loop's id and criteria."
	flags: [{at_least_one: ["criterion", "linked_goal"]}]
	#args: {
		// The id to give it; by default one is made from the goal.
		loop_id?: #ID
		// The wider aim.
		goal_summary!: #Summary
		// The part of it that this loop can measure.
		goal_reframe!: #Summary
		// Something that must hold at the end.
		criterion: [...#Summary] & list.MaxItems(limits.GoalCriteria.value)
		// What the loop may do.
		permission_profile: enum.PermissionProfile | *"handoff_only"
		#LoopPermissions

		// A goal that exists already. Its gates say when the loop is done, and any other criterion is added to it as optional.
		linked_goal?: #ID
		// Who asks for it.
		source: #Ref | *"omh"
		// Start even if the goal reads as one change, a wait, a schedule or a wish.
		allow_unloopable: bool | *false
	}
	examples: ["omh loop start --loop-id types --goal-summary 'A typed codebase' --goal-reframe 'Fix errors until mypy is clean' --criterion 'mypy exits 0'"]
}

ops: "loop status": {
	summary: "Show one loop, or list them all"
	effect:  "read"
	output:  "wrapper"
	result:  "LoopReport"
	#args: {
		// Only this loop, in full.
		loop?: #ID
	}
	view: {
		facts: ["loop.authority_envelope.allowed_actions", "status_card.queue_id", "status_card.warnings"]
		tables: [{rows: "loops", columns: ["loop_id", "phase", "next_action", "goal"]}, {rows: "loop.success_criteria", columns: ["id", "status", "summary"]}, {rows: "invalid_loops"}]
		empty: "There is no loop; `omh loop start` starts one."
		next:  "status_card.next_command"
	}
	examples: ["omh loop status"]
}

ops: "loop permit": _loopChange & {
	summary: "Change what a loop may do"
	flags: [{at_least_one: ["allow_action", "forbid_action", "allowed_executor"]}]
	#args: {
		#LoopTarget
		#LoopPermissions
	}
	examples: ["omh loop permit --loop types --allow-action executor_dispatch --allowed-executor codex"]
}

ops: "loop tick": _loopChange & {
	summary: "Queue the next step"
	doc:     "Exits 1 and queues nothing while a step is open, the loop is waiting, or its goal needs no more work."
	#args: {
		#LoopTarget
		#QueueHints
	}
	examples: ["omh loop tick --loop types"]
}

ops: "loop run-once": _loopChange & {
	summary: "Queue the next step if one is due"
	doc:     "For timers: it is `loop tick`, except that having nothing to queue is not a failure."
	#args: {#LoopTarget}
	examples: ["omh loop run-once --loop types"]
}

ops: "loop feedback": _loopChange & {
	summary: "Record what was learned, and begin or end a wait"
	doc:     "Feedback that names no wait ends the one that the loop is in."
	flags: [{at_least_one: ["observed_artifact", "internal_gap", "external_wait", "context_exhausted", "budget_exhausted"]}]
	#args: {
		#LoopTarget

		// Where a result is, such as ci:1234.
		observed_artifact: [...#Ref] & list.MaxItems(limits.GoalRefs.value)
		// What the next step should close.
		internal_gap?: #Summary
		// What outside the loop must be seen before it goes on.
		external_wait?: #Summary
		// The conversation has run out of room.
		context_exhausted: bool | *false
		// The time or tokens are spent.
		budget_exhausted: bool | *false
	}
	examples: ["omh loop feedback --loop types --internal-gap '64 errors are left in the Repo class'"]
}

ops: "loop queue list": {
	summary: "List a loop's steps"
	effect:  "read"
	output:  "wrapper"
	result:  "LoopQueueShown"
	#args: {
		// The loop's id.
		loop!: #ID
		// List every step that the loop has had.
		include_observed: bool | *false
	}
	view: {
		facts: ["loop_queue.unresolved_dispatch_attempt_ids"]
		tables: [{rows: "loop_queue.queue", columns: ["queue_id", "status", "planned_action", "summary"]}]
	}
	examples: ["omh loop queue list --loop types"]
}

ops: "loop queue inspect": {
	summary: "Show one step with its dispatches"
	effect:  "read"
	output:  "wrapper"
	result:  "QueueItemShown"
	#args: {#QueueTarget}
	view: {
		title: "{queue_item.queue_id} ({queue_item.planned_action}) is {queue_item.status}"
		facts: ["queue_item.summary", "queue_item.observed_evidence_refs", "queue_item.blocker_reason", "queue_item.note"]
		tables: [{rows: "queue_item.dispatch_attempts", columns: ["attempt_id", "run_id", "executor", "delivery_outcome", "outcome_summary"]}]
	}
	examples: ["omh loop queue inspect --loop types --queue queue-1"]
}

ops: "loop queue handoff": {
	summary: "Write an open step out for whoever takes it"
	effect:  "read"
	output:  "wrapper"
	result:  "QueueHandoffShown"
	#args: {#QueueTarget}
	view: text: "queue_handoff.handoff_text"
	examples: ["omh loop queue handoff --loop types --queue queue-1"]
}

ops: "loop queue dispatch": _loopChange & {
	summary: "Record that a step was sent to an executor"
	doc:     "The step passes the gate and becomes a run. omh sends nothing. Repeating the same details changes nothing; other details are refused."
	#args: {
		#QueueTarget
		#Guard
		#DispatchDetails
	}
	examples: ["omh loop queue dispatch --loop types --queue queue-1 --executor codex --session-ref s-1"]
}

ops: "loop queue recover-dispatch": _loopChange & {
	summary: "Account for a dispatch, and record a new one in its place"
	#args: {
		#QueueTarget
		#Guard

		// The dispatch to replace, which must be the latest.
		prior_attempt_id?: #ID
		// What is known of it.
		prior_outcome!: enum.UnconfirmedDelivery
		// How that is known.
		outcome_evidence_ref!: [...#Ref] & list.MinItems(1) & list.MaxItems(limits.GoalRefs.value)
		// A line about what became of it.
		outcome_summary?: #Summary
		#DispatchDetails
	}
	examples: ["omh loop queue recover-dispatch --loop types --queue queue-1 --prior-outcome delivery_failed --outcome-evidence-ref log:77 --executor codex --session-ref s-2"]
}

ops: "loop queue observe": _loopChange & {
	summary: "Record the result of a step"
	#args: {
		#QueueObservation

		// Evidence that the worktree was made.
		worktree_evidence_ref: [...#Ref] & list.MaxItems(limits.GoalRefs.value)
		// Evidence that the subagent ran.
		subagent_evidence_ref: [...#Ref] & list.MaxItems(limits.GoalRefs.value)
		// Evidence that the connector was used.
		connector_evidence_ref: [...#Ref] & list.MaxItems(limits.GoalRefs.value)
	}
	examples: ["omh loop queue observe --loop types --queue queue-1 --evidence-ref ci:1234 --dispatch-attempt-id <attempt-id>"]
}

ops: "loop queue observe-codex": _loopChange & {
	summary: "Record the result of a step from Codex's event log"
	doc:     "The log is that of `codex exec --json`, and must reach its final event. Only a summary of it is kept."
	flags: [{exactly_one: ["codex_log_jsonl", "codex_log_text"]}]
	#args: {
		#QueueObservation

		// The log's file; - is standard input.
		codex_log_jsonl?: #Path
		// The log itself.
		codex_log_text?: string
		// Where the log is kept.
		codex_log_ref?: #Ref
	}
	examples: ["omh loop queue observe-codex --loop types --queue queue-2 --evidence-ref ci:1235 --codex-log-jsonl <events.jsonl>"]
}

ops: "loop queue narrate": {
	summary: "Tell a step in plain words"
	effect:  "read"
	output:  "wrapper"
	result:  "LoopNarrationShown"
	#args: {
		// The loop's id.
		loop!: #ID
		// The queue item's id; by default the latest.
		queue?: #ID
	}
	view: {title: "{narration.headline}", facts: ["narration.progress_summary"], next: "narration.next_message"}
	examples: ["omh loop queue narrate --loop types"]
}

ops: "loop queue block": _loopChange & {
	summary: "Set a step aside"
	doc:     "If the step has a dispatch whose outcome is unknown, the loop waits, so that no tick queues the same work again."
	#args: {
		#QueueTarget
		#Guard

		// What is in the way.
		reason!: #Summary
	}
	examples: ["omh loop queue block --loop types --queue queue-3 --reason 'The executor is out of quota'"]
}
