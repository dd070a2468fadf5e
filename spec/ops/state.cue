package spec

groups: state: "Track which workflow a chat is in"

// The arguments that name one workflow of one owner.
#WorkflowTarget: {
	// The workflow: a skill's name, installed name or alias.
	workflow!: #ID
	// The chat that owns the state; one chat never blocks another.
	session_ref: #Ref | *""
}

ops: "state start": {
	summary: "Mark a workflow as active"
	doc:     "An owner has one active workflow. Starting another is refused unless the active one may hand off to it."
	effect:  "write"
	output:  "wrapper"
	result:  "StateChange"
	#args: {
		#WorkflowTarget

		// A line to keep with the state.
		note?: #Summary
		#Guard
	}
	view: {title: "{workflow} is active", facts: ["state.note", "record_revision"]}
	examples: ["omh state start --workflow plan --session-ref chat-1"]
}

ops: "state finish": {
	summary: "End an active workflow"
	effect:  "write"
	output:  "wrapper"
	result:  "StateChange"
	#args: {
		#WorkflowTarget

		// How it ended.
		outcome: enum.WorkflowOutcome | *"finished"
		// A line to keep with the state.
		note?: #Summary
		#Guard
	}
	view: {title: "{workflow} ended: {state.lifecycle_outcome}", facts: ["state.note", "record_revision"]}
	examples: ["omh state finish --workflow plan --session-ref chat-1"]
}

ops: "state clear": {
	summary: "Forget a workflow's state"
	effect:  "write"
	output:  "wrapper"
	result:  "StateChange"
	#args: {
		#WorkflowTarget
		#Guard
	}
	view: {title: "{workflow} is cleared", facts: ["record_revision"]}
	examples: ["omh state clear --workflow plan --session-ref chat-1"]
}

ops: "state status": {
	summary: "List the workflows on record"
	effect:  "read"
	output:  "wrapper"
	result:  "StateStatus"
	#args: {
		// Only this workflow.
		workflow?: #ID
		// Only this chat's workflows.
		session_ref?: #Ref
	}
	view: {
		tables: [{rows: "states", columns: ["workflow", "session_ref as owner", "active", "lifecycle_outcome as outcome", "updated_at"]}, {rows: "errors"}]
		empty: "No workflow has been started."
	}
	examples: ["omh state status"]
}
