package spec

// One workflow of one owner.
#WorkflowState: {
	workflow!: #ID
	// The chat that owns it; empty for the terminal.
	session_ref:        #Ref | *""
	active!:            bool
	lifecycle_outcome?: enum.WorkflowOutcome
	// The workflow that took over from this one.
	handed_off_to?: #ID
	note:           #Summary | *""
	started_at!:    #Time
	updated_at!:    #Time
	// The owner's revision when this workflow last changed.
	record_revision!: int & >=1
}

rules: WorkflowState: [
	{when: "active", is: [true], forbids: ["lifecycle_outcome", "handed_off_to"]},
	{when: "active", is: [false], requires: ["lifecycle_outcome"]},
]

// Every workflow of one owner. They share a file so that a handoff is one atomic write.
#OwnerState: {
	schema_version!: "workflow_state/v1"
	#Revision
	workflows: [...#WorkflowState]
}

stores: WorkflowStates: {
	doc:    "Workflow state, one file for each owner."
	noun:   "workflow state"
	record: "OwnerState"
	path:   "state/*.json"
}

// The outcome of starting, finishing or clearing a workflow.
#StateChange: {
	workflow!: #ID
	// Absent once the workflow is cleared.
	state?: #WorkflowState
	// The owner's revision: what --expected-revision takes next.
	record_revision!: int
	// True when this was a retry and nothing changed.
	replayed!: bool
}

// The workflows on record.
#StateStatus: {
	ok!: bool
	active: [...#WorkflowState]
	states: [...#WorkflowState]
	errors: [...string]
	state_dir!: string
}
