package spec

vocab: LoopWait: {
	doc: "Why a loop queues no work."
	members: {
		none:                         "It is not waiting."
		permission_required:          "It is allowed none of its steps."
		waiting_external_observation: "Something outside it must be seen first."
		context_exhausted:            "The conversation ran out of room."
		budget_exhausted:             "Its time or tokens are spent."
	}
}

vocab: LoopPhase: {
	doc: "Which part of a round a loop is in."
	members: {
		interview: "The goal is framed and no step is queued yet."
		plan:      "The next change is being chosen."
		research:  "Facts are being gathered."
		handoff:   "Work is being written up for an executor."
		execution: "An executor has the work."
		feedback:  "The result is being reviewed."
		waiting:   "It is waiting."
		complete:  "Its linked goal has ended."
	}
}

vocab: LoopNextAction: {
	doc: "What a loop needs next."
	members: {
		continue_loop:         "Queue the next step."
		observe_runtime_queue: "Carry out the queued step, then observe or block it."
		request_permission:    "Ask the user to allow more."
		record_feedback:       "Say that the wait is over."
		complete_goal:         "The linked goal's gates are passed: complete it."
		show_loop_status:      "The loop is over."
	}
}

vocab: QueueStatus: {
	doc: "Where one step of a loop stands."
	members: {
		prepared_not_observed: "It is queued; nothing shows that it was done."
		blocked:               "It was set aside."
		observed:              "Evidence of its result is recorded."
	}
}

vocab: DeliveryOutcome: {
	doc: "What is known of one dispatch."
	members: {
		delivery_unknown:   "It may or may not have reached the executor."
		delivery_failed:    "It did not reach the executor. This is final."
		delivery_confirmed: "The executor's work was observed."
	}
}

vocab: UnconfirmedDelivery: {
	doc: "What a recovery may say of the dispatch that it replaces."
	members: {
		delivery_unknown: vocab.DeliveryOutcome.members.delivery_unknown
		delivery_failed:  vocab.DeliveryOutcome.members.delivery_failed
	}
}

vocab: LoopTrigger: {
	doc: "What asked for a tick."
	members: {
		manual:     "A person."
		scheduled:  "A timer."
		wrapper:    "A chat wrapper."
		automation: "Another program."
	}
}

vocab: WorkflowPattern: {
	doc: "How the work of one step is arranged."
	members: {
		single_step:              "One worker does it."
		fan_out_synthesize:       "Several workers take parts, and one joins the results."
		adversarial_verification: "One worker does it, and another tries to show it wrong."
		tournament:               "Several workers each try it, and the best result is kept."
		triage_batch:             "A batch of items is sorted before any is worked on."
	}
}

vocab: Loopability: {
	doc: "Whether a request suits a loop."
	members: {
		loopable:            "It has something to measure and a point at which to stop."
		direct_task:         "It is one change; do it without a loop."
		needs_reframe:       "It names no measure; say what to measure and when to stop."
		north_star_only:     "Its result is up to other people; loop on a part that can be measured here."
		external_wait_only:  "It only waits for something outside; there is nothing to work on."
		needs_clarification: "It does not say what to work on."
		recurring:           "It repeats on a schedule and has no end; use a scheduled job."
	}
}

vocab: LoopStartAction: {
	doc: "What to do with a request for a loop."
	members: {
		start_loop:           "Start the loop once its questions are answered."
		route_direct_task:    "Do it without a loop."
		convert_to_loop_goal: "First find a part that can be measured."
	}
}
