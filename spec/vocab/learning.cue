package spec

vocab: TraceOutcome: {
	doc: "What came of a workflow attempt, as the user tells it."
	members: {
		unknown:    "Nobody said."
		useful:     "It helped."
		not_useful: "It did not help."
		blocked:    "Something outside the work was in the way."
		failed:     "It did not work."
	}
}

vocab: Rubric: {
	doc: "A list of checks on a trace."
	members: {
		default:        "Did the attempt go well?"
		"missed-route": "Did the message go where it should have?"
	}
}

vocab: RubricCheck: {
	doc: "One thing that a rubric asks of a trace."
	members: {
		route_clear:          "The router did not have to ask."
		expected_workflow:    "The expected workflow was selected."
		expected_harness:     "The expected harness was selected."
		expected_next_action: "The expected next action was named."
		outcome_useful:       "The user found it useful."
		run_completed:        "The run's evidence supports completion."
	}
}

vocab: CaseResult: {
	doc: "How a check or a regression case came out."
	members: {
		passed:  "It holds."
		failed:  "It does not hold."
		skipped: "There is nothing to check it with."
	}
}

vocab: ImprovementTarget: {
	doc: "What a candidate would change."
	members: {
		routing:         "Where a message goes. Approval puts it in the local overlay."
		workflow_rubric: "What a workflow checks."
		skill:           "A skill's method."
		playbook:        "The order of workflows."
	}
}

vocab: ImprovementState: {
	doc: "Where an improvement candidate stands."
	members: {
		proposed:       "It waits for a person."
		needs_revision: "A person sent it back."
		approved:       "A person accepted it."
		rejected:       "A person turned it down, or withdrew it."
	}
}

vocab: ImprovementDecision: {
	doc: "What a person can decide about a candidate."
	members: {
		approve: "Accept it."
		revise:  "Send it back."
		reject:  "Turn it down, or withdraw it."
	}
}

vocab: MissedRouteStatus: {
	doc: "What a report of a missed route came to."
	members: {
		review_ready:            "Its candidate waits for a person."
		already_routed:          "The router already sends the message where it was expected."
		needs_expected_workflow: "The report does not say where the message should have gone."
	}
}
