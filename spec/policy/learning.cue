package spec

limits: {
	LearnedRoutes: {doc: "The most approved routes in the local overlay, which every turn reads.", value: 200}
	LearnedLikeness: {doc: "The cosine of terms, in hundredths, at which a message counts as a variant of an approved phrase.", value: 70}
	LearnedMessageBytes: {doc: "The longest message that the overlay knows by its digest, in bytes.", value: 64 * 1024}
}

machines: ImprovementReview: {
	doc:     "A person may change their mind, so no decision is final."
	noun:    "candidate"
	states:  "ImprovementState"
	events:  "ImprovementDecision"
	initial: "proposed"
	transitions: [
		for decision, state in {approve: "approved", revise: "needs_revision", reject: "rejected"} {
			from: ["proposed", "needs_revision", "approved", "rejected"], on: decision, to: state
		},
	]
}

// The checks of one rubric.
#RubricRow: {
	rubric!: enum.Rubric
	checks: [...enum.RubricCheck]
}

_expectations: ["expected_workflow", "expected_harness", "expected_next_action"]

tables: Rubrics: {
	doc: "What each rubric checks."
	row: "RubricRow"
	key: "rubric"
	rows: [
		{rubric: "default", checks: ["route_clear", for name in _expectations {name}, "outcome_useful", "run_completed"]},
		{rubric: "missed-route", checks: _expectations},
	]
}
