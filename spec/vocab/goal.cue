package spec

vocab: GoalStatus: {
	doc: "Where a goal stands in its ledger."
	members: {
		active:    "Work goes on."
		blocked:   "Work waits for a blocker to be resolved."
		complete:  "Every gate was passed."
		cancelled: "It was given up."
		failed:    "It cannot be reached."
	}
}

vocab: GoalFailure: {
	doc: "Why a goal cannot be reached."
	members: {
		infeasible_as_specified:     "It cannot be done as it is written."
		refused_by_policy:           "A rule forbids it."
		superseded_by_existing_work: "Other work has made it needless."
		target_not_found:            "What it was to change does not exist."
		other_declared:              "The summary gives the reason."
	}
}

vocab: CriterionStatus: {
	doc: "What the evidence says of an acceptance criterion."
	members: {
		pending:   "Nothing shows that it holds."
		satisfied: "A finished checkpoint with evidence names it."
		stale:     "Its check passed, but the files have changed since."
		failed:    "Its latest check or report failed."
	}
}

vocab: CheckpointStatus: {
	doc: "How far the work of a checkpoint got."
	members: {
		done:        "It is finished."
		in_progress: "It has begun."
		pending:     "It has not begun."
		blocked:     "Something is in its way."
		failed:      "It was tried and did not work."
	}
}

vocab: BlockerStatus: {
	doc: "Whether a blocker still holds a goal up."
	members: {
		active:   "It is in the way."
		resolved: "It was cleared."
	}
}

vocab: GoalGateKind: {
	doc: "What can stand between a goal and its completion."
	members: {
		acceptance_criterion: "A required criterion."
		active_blocker:       "A blocker that is not resolved."
		linked_runtime_run:   "A run whose work must be verified."
		goal_status:          "The goal was cancelled or has failed."
	}
}

vocab: GoalStage: {
	doc: "How far a goal has come, keeping intent apart from proof."
	members: {
		intent:            "Nothing is recorded beyond the goal itself."
		preparation:       "Work is listed or handed off, and none is seen to have begun."
		activity:          "Work is recorded."
		blocked:           "A blocker is active, or the ledger claims more than its evidence shows."
		reported_complete: "It is complete, and some of its criteria rest only on what someone said."
		verified_complete: "It is complete, and omh measured every required criterion."
		cancelled:         "It was given up."
		failed:            "It cannot be reached."
	}
}

vocab: GoalAction: {
	doc: "What a goal needs next."
	members: {
		resolve_blocker:         "Clear the blocker, then unblock the goal."
		rerun_verification:      "Run a criterion's check again."
		record_checkpoint:       "Work on a criterion and record its evidence."
		record_runtime_evidence: "Record the result and verification of a linked run."
		run_goal:                "Have an executor carry the work on."
		review_work:             "Look at the work on the goal's branch, and accept it if it is right."
		land_goal:               "The work is verified or accepted: bring it onto your branch."
		record_completion:       "Every gate is passed: complete the goal."
		show_status:             "The goal has ended."
	}
}
