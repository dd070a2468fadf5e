package spec

vocab: ProcedureKind: {
	doc: "What a list of steps is for."
	members: {
		harness:  "The steps of a run."
		playbook: "The steps of a goal."
		work:     "The stages of a work card."
	}
}

// One step of a procedure.
#ProcedureStep: {
	name!: string
	// What the step is to achieve.
	purpose?: string
	// The skill that does it.
	skill?: string
	// For a run: the journal event that shows it. A step without one is reported by its name.
	event?: enum.JournalEvent
	// For a work card: the evidence that it needs.
	needs?: enum.WorkEvidence
	// The types of file that it takes.
	types: [...enum.FileType]
	// For sources: one of them must be able to back a claim, so unattributed ones are not enough.
	attributed: bool | *false
	// For a check: the step whose files it looks at. New files there undo it.
	checks?: string
}

// Steps that are done in order.
#Procedure: {
	kind!: enum.ProcedureKind
	name!: string
	steps: [...#ProcedureStep]
}

// The steps of a coding handoff, which its journal records anyway.
_handoffEvents: {
	handoff_prepared:      "prepared_handoff_created"
	dispatch_observed:     "executor_dispatch_observed"
	result_observed:       "executor_result_observed"
	verification_observed: "verification_result_observed"
}

tables: Procedures: {
	doc:     "The steps of every harness, playbook and kind of work card."
	row:     "Procedure"
	package: "catalog"
	rows: [
		for id, harness in harnesses {
			kind: "harness"
			name: id
			steps: [for step in harness.evidence_ladder {
				name: step
				if id == "coding-handling" || step == "verification_observed" {event: _handoffEvents[step]}
			}]
		},
		for id, playbook in playbooks {
			kind: "playbook"
			name: id
			steps: [for stage in playbook.stages {name: stage.skill, skill: stage.skill, purpose: stage.purpose}]
		},
		for id, _ in vocab.WorkKind.members {kind: "work", name: id, steps: workStages[id]},
	]
}
