package spec

vocab: WorkflowOutcome: {
	doc: "How a workflow ended."
	members: {
		finished:         "It reached its goal."
		blocked:          "Something outside the work is in the way."
		failed:           "It ran and did not work."
		user_interlude:   "The user turned to something else."
		question_pending: "It waits for an answer."
		cancelled:        "It was stopped."
	}
}
