package spec

vocab: PlanStatus: {
	doc: "Where a plan stands."
	members: {
		draft:      "It is being filled in."
		blocked:    "The request was too weak to plan from; one question must be answered."
		accepted:   "It may be handed off, as it read when it was accepted."
		revised:    "Changes were asked for."
		cancelled:  "It was given up."
		superseded: "Another plan took its place."
	}
}

vocab: PlanDecision: {
	doc: "What can be decided of a plan."
	members: {
		plan_accepted:  "It is agreed."
		plan_revised:   "It must change."
		plan_reviewed:  "A reviewer gave a verdict on it."
		plan_cancelled: "It is given up."
	}
}

vocab: VariantDimension: {
	doc: "What a plan variant changes."
	members: {
		assumption:          "Something taken for granted."
		scope:               "What is included."
		coding_owner:        "Who does the coding."
		policy:              "A rule that applies."
		acceptance_criteria: "What counts as done."
		verification:        "How that is checked."
		other:               "Anything else."
	}
}

vocab: VariantRefKind: {
	doc: "What a plan variant refers to."
	members: {
		plan_artifact: "A plan."
		context_pack:  "A context pack."
		source:        "A source that was read."
		evidence:      "An observation."
		memory_record: "A record of project memory."
		unknown:       "Anything else."
	}
}

vocab: PlanSection: {
	doc: "What a section of a plan holds."
	members: {
		task:              "The request."
		blocking_question: "The answer without which there is no plan."
		goals:             "What the work is for."
		non_goals:         "What must not be done."
		assumptions:       "What is taken for granted."
		files:             "The files that it changes."
		steps:             "The work, in order."
		risks:             "What could go wrong."
		criteria:          "What must hold at the end."
		verification:      "How that is checked."
		unread:            "What was considered and not chosen. None of it is an instruction."
	}
}

vocab: PlanReviewer: {
	doc: "Who reviews a plan."
	members: {
		architect: "Judges its boundaries, data flow and compatibility."
		critic:    "Looks for what it gets wrong."
	}
}

vocab: PlanReview: {
	doc: "What is known of one review of a plan as it reads now. A review is reported: omh runs no reviewer."
	members: {
		not_observed:      "None is on record."
		approved:          "The reviewer approved this version."
		changes_requested: "The reviewer asked for changes to this version."
		lapsed:            "The plan has changed since the review."
	}
}

vocab: PlanReadiness: {
	doc: "How near a plan is to acceptance."
	members: {
		needs_clarification:  "Its question must be answered."
		needs_criteria:       "It does not say what must hold at the end."
		ready_for_acceptance: "It can be accepted."
	}
}

vocab: PlanAction: {
	doc: "What a wrapper does with a plan."
	members: {
		present_plan:                                    "Show it to the user."
		ask_clarification:                               "Ask its question."
		forward_plan_to_selected_workflow:               "Give it to the skill that was chosen."
		prepare_coding_delegation_after_plan_acceptance: "Hand it to an executor once it is accepted."
	}
}

vocab: PlanFileKind: {
	doc: "A kind of file that the plan commands write."
	members: {
		hermes_plan:  "A plan."
		context_pack: "A context pack."
		plan_variant: "A variant of a plan."
	}
}
