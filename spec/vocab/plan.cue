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
