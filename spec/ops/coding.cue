package spec

groups: {
	"coding lifecycle":           "Follow a run from its handoff to its verification"
	"coding capability-snapshot": "Record what an executor was seen to be able to do"
}

// The arguments that shape a handoff.
#HandoffOptions: {
	// How many candidate workflows to list.
	limit: int & >=1 & <=20 | *3
	// Add the start of the message, without secrets.
	include_message: bool | *false
	// A context pack, as `omh hermes plan-accept --write-context-pack` writes.
	context_pack?: #Path
	// The project's folder. Dispatch then reserves it for this work.
	project_root?: #Path
	// The most that the handoff may be allowed.
	permission_profile: enum.PermissionProfile | *"execute_with_gates"
	// Ask for an action that the task does not need, such as pr_creation.
	allow: [...enum.AuthorityAction]
	// Take an action away.
	forbid: [...enum.AuthorityAction]
	// A place outside that the work will reach, as KIND:NAME, such as git_remote:origin.
	destination: [...string]
	// A kind of data that the request is known to carry.
	data_class: [...enum.DataClass]
}

// The arguments that name a coding run.
#CodingRun: {
	// The run's id.
	run!: #ID
}

ops: "coding delegate": {
	summary: "Prepare a coding request as a handoff for an executor"
	doc:     "Starts no executor and stores no message. Exits 1 when the gate does not let the work through."
	effect:  "write"
	output:  "wrapper"
	result:  "CodingDelegation"
	#args: {
		#MessageInput
		#MessageSource

		// Who does the work; without it, the executor chosen at setup.
		executor?: enum.Executor
		// Hand off an accepted plan's file, in place of a message.
		from_plan?: #Path
		// Take that plan even though it is not accepted.
		allow_draft_plan: bool | *false
		// Record a run. If there is no handoff to record, the exit code is 1.
		record: bool | *false
		// Record a run even if the message does not read as coding work.
		force_record: bool | *false
		// Add the message, and the prompt with the message in it.
		include_message_full: bool | *false
		#HandoffOptions
		#MessageMeta
	}
	flags: [{flag: "allow_draft_plan", needs: ["from_plan"]}]
	view: {
		text:  "delegation_prompt"
		title: "{summary}"
		facts: [
			"delegation.recommended_workflow as workflow", "delegation.target_paths as files", "isolation_plan.strategy as workspace",
			"action_gate.action_risk.classes as risks", "runtime.run.run_id",
		]
		tables: [{rows: "executor_selection.options", columns: ["profile as executor", "fit", "readiness", "work_owner_mode as handoff"]}]
		quote: "shown_prompt"
		next:  "next"
	}
	examples: [
		#"omh coding delegate "fix the login timeout in src/auth.py""#,
		#"omh coding delegate --executor codex --record "add pagination to /api/users""#,
		"omh coding delegate --executor codex --record --from-plan <path>",
	]
}

_lifecycleStep: {
	effect: "write"
	output: "wrapper"
	result: "CodingLifecycle"
	view: {
		title: "{status.status_card.headline}"
		facts: ["status.run_id", "coding_delegation.summary"]
		tables: [{rows: "status.steps", columns: ["label as step", "state", "detail"]}]
		quote: "coding_delegation.shown_prompt"
		next:  "status.next_command"
	}
}

ops: "coding lifecycle start": {
	_lifecycleStep
	summary: "Prepare a handoff and record its run"
	#args: {
		#MessageInput
		#MessageSource

		// Who does the work.
		executor: enum.Executor | *"codex"
		// Required: it says that a run will be written.
		record: bool | *false
		#HandoffOptions
		#MessageMeta
	}
	examples: [#"omh coding lifecycle start --record "fix the crash on an empty cart""#]
}

ops: "coding lifecycle dispatch": {
	_lifecycleStep
	summary: "Record that a run's handoff is being sent"
	doc:     "Call it just before you start the executor, and start none if it refuses. It checks the safety rules again, anchors risky work and reserves the workspace."
	#args: {#CodingRun}
	examples: ["omh coding lifecycle dispatch --run <run-id>"]
}

ops: "coding lifecycle result": {
	_lifecycleStep
	summary: "Record how the executor ended, and free its workspace"
	#args: {
		#CodingRun

		// How it ended.
		result!: enum.TerminalResult
		// Who took part, separated by commas; the run's executor by default.
		participants?: #Summary
		// Something that shows it, such as commit:1a2b3c.
		evidence_ref: [...#Ref]
	}
	examples: ["omh coding lifecycle result --run <run-id> --result completed"]
}

ops: "coding lifecycle verify": {
	_lifecycleStep
	summary: "Record a wrapper's word that the checks ran"
	doc:     "This is only reported. `omh verify run --run ID` runs the checks, and makes it measured."
	#args: {
		#CodingRun

		// How the checks ended.
		completion_status: enum.CompletionStatus | *"completed"
		// Something that was not checked. Verification stays open while there is one.
		gap: [...#Summary]
		// Something that shows it.
		evidence_ref: [...#Ref]
	}
	examples: ["omh coding lifecycle verify --run <run-id>"]
}

ops: "coding lifecycle report": {
	summary: "Show what a run's evidence supports, with its status card"
	effect:  "read"
	output:  "wrapper"
	result:  "DelegatedStatus"
	#args: {#CodingRun}
	view: {
		title: "{status_card.headline}"
		facts: ["recovery.workspace", "recovery.way_back"]
		tables: [{rows: "steps", columns: ["label as step", "state", "detail"]}]
		next: "next_command"
	}
	examples: ["omh coding lifecycle report --run <run-id>"]
}

ops: "coding executor-readiness": {
	summary: "See whether an executor's program is here and answers"
	doc:     "Runs the program with --version and --help, and adds what it offers to its capability snapshot. A good answer is remembered until it is old or the program changes."
	effect:  "spawn"
	output:  "wrapper"
	result:  "ExecutorReadiness"
	#args: {
		// The executor.
		executor!: enum.Executor
		// Probe even if there is a recent answer.
		force: bool | *false
		// Start nothing.
		dry_run: bool | *false
	}
	view: {title: "{label}: {status}", facts: ["summary", "account as sign-in", "limited_at"]}
	examples: ["omh coding executor-readiness --executor codex --dry-run"]
}

// The arguments that make a snapshot.
#SnapshotInput: {
	// The executor that it describes.
	executor!: enum.Executor
	// A JSON file that maps each capability to its evidence, or - for standard input.
	capabilities_json!: #Path
	// When it was recorded; now by default.
	recorded_at?: string
}

// The arguments that find a snapshot.
#SnapshotPlace: {
	// The executor that it describes.
	executor!: enum.Executor
	// A file to read in place of the recorded one.
	path?: #Path
}

_snapshotView: {title: "Capabilities of {snapshot.executor}", facts: ["snapshot.recorded_at", "snapshot_path"], tables: [{rows: "findings"}]}

ops: "coding capability-snapshot prepare": {
	summary: "Check and show a snapshot without keeping it"
	effect:  "read"
	output:  "wrapper"
	result:  "SnapshotResult"
	#args: {#SnapshotInput}
	view: _snapshotView
	examples: ["omh coding capability-snapshot prepare --executor codex --capabilities-json <capabilities.json>"]
}

ops: "coding capability-snapshot record": {
	summary: "Keep a snapshot, in place of the executor's last one"
	effect:  "write"
	output:  "wrapper"
	result:  "SnapshotResult"
	#args: {
		#SnapshotInput

		// Write it here instead, where owner fit does not look.
		path?: #Path
	}
	view: _snapshotView
	examples: ["omh coding capability-snapshot record --executor generic --capabilities-json <capabilities.json>"]
}

ops: "coding capability-snapshot inspect": {
	summary: "Show an executor's snapshot"
	effect:  "read"
	output:  "wrapper"
	result:  "SnapshotResult"
	#args: {#SnapshotPlace}
	view: _snapshotView
	examples: ["omh coding capability-snapshot inspect --executor generic"]
}

ops: "coding capability-snapshot validate": {
	summary: "Check an executor's snapshot"
	effect:  "read"
	output:  "wrapper"
	result:  "SnapshotValidation"
	#args: {#SnapshotPlace}
	view: {facts: ["valid", "snapshot_path"], tables: [{rows: "errors"}]}
	examples: ["omh coding capability-snapshot validate --executor generic"]
}
