package spec

groups: "coding fanout": "Run coding agents in parallel, confined and verified"

let statusView = {
	title: "{fanout_id}: {summary}"
	facts: ["would_start", "final_gate.branch"]
	tables: [{rows: "units", columns: ["unit_id", "phase", "result", "verification", "decision"]}, {rows: "notes"}]
	next: "next_action"
}

ops: "coding fanout prepare": {
	summary: "Freeze a goal and its units as a contract"
	doc:     #"Starts nothing. The goal's text is not kept, so dispatch asks for it again. The units are a list such as [{"unit_id": "api", "title": "what to do", "owner": "codex", "file_scope": ["src/api/"], "depends_on": [], "verification_commands": ["make test"]}]."#
	effect:  "write"
	output:  "wrapper"
	result:  "FanoutContract"
	#args: {
		// What all the units are to achieve.
		goal!: string
		// A JSON file that lists the units, or - for standard input.
		units!: #Path
		// Where the request came from.
		source: enum.Source | *"generic"
		// Keep the contract, so that it can be dispatched.
		record: bool | *false
	}
	view: {
		title: "{fanout_id}: prepared, and nothing has run"
		facts: ["merge_plan.final_integration_gate as final checks", "artifacts.contract_path as contract"]
		tables: [{rows: "units", columns: ["unit_id", "owner", "depends_on", "boundary.file_scope"]}, {rows: "merge_plan.conflict_risk_notes"}]
	}
	examples: ["omh coding fanout prepare --goal 'Add CSV export' --units <units.json> --record"]
}

ops: "coding fanout validate": {
	summary: "Check units for cycles and overlapping scopes"
	doc:     "Exits 1 if they cannot be run as they are."
	effect:  "read"
	output:  "wrapper"
	result:  "FanoutValidation"
	#args: {
		// A JSON file that lists the units, or - for standard input.
		units!: #Path
	}
	view: facts: ["ok as valid", "unit_count as units", "merge_order", "error"]
	examples: ["omh coding fanout validate --units <units.json>"]
}

ops: "coding fanout dispatch": {
	summary: "Run the units, each in a worktree of its own, and measure their work"
	doc:     "Run it again to resume. Your branches and your checkout are never changed. Exits 1 unless every unit is verified, and the final gate too if there is one."
	effect:  "spawn"
	output:  "wrapper"
	result:  "FanoutStatus"
	#args: {
		// The fanout.
		fanout_id!: #ID @cli(arg)
		// A file that holds the goal as it was prepared, or - for standard input.
		goal_file!: #Path
		// A folder of the repository; by default that of the first dispatch, or else this one.
		repo_root?: #Path
		// The commit to start from; by default that of the first dispatch, or else HEAD.
		base_ref?: #Key
		// How many units may run at once.
		concurrency: int & >=1 & <=limits.FanoutUnits.value | *2
		// Stop each executor, and each check, after this many seconds; by default 1800.
		timeout?: int & >=1
		// Run only this unit, and try it again if it ended unverified, was rejected or its outcome is unknown.
		unit: [...#ID]
		// The name of another environment variable to give to executors and checks.
		pass_env: [...#Key]
		// Then merge all the work on a scratch branch and run the project's checks on it. Later dispatches do so too.
		run_verification: bool | *false
		// Check everything and say what would start, without starting it.
		dry_run: bool | *false
	}
	view: statusView
	examples: ["omh coding fanout dispatch <fanout-id> --goal-file <goal.txt> --concurrency 4 --run-verification"]
}

ops: "coding fanout status": {
	summary: "Show each unit's result, verification and decision"
	effect:  "read"
	result:  "FanoutStatus"
	#args: {
		// The fanout.
		id?: #ID @cli(arg)
		// The fanout, as a flag.
		fanout_id?: #ID
	}
	flags: [{exactly_one: ["id", "fanout_id"]}]
	view: statusView
	examples: ["omh coding fanout status --fanout-id <fanout-id>"]
}

ops: "coding fanout show": {
	summary: "Show the journal of each unit"
	effect:  "read"
	output:  "wrapper"
	result:  "FanoutBoard"
	#args: {
		// The fanout.
		fanout_id!: #ID @cli(arg)
		// How many of each unit's latest events to show.
		limit: int & >=1 | *20
		// Show all events.
		full: bool | *false
	}
	view: {title: "Journals of {fanout_id}", tables: [{rows: "units", columns: ["unit_id", "observed_run_status as run", "event_count as events"]}, {rows: "events", columns: ["unit_id", "event", "status", "basis"]}]}
	examples: ["omh coding fanout show <fanout-id>"]
}

ops: "coding fanout brief": {
	summary: "List the fanouts, or the time, tokens and cost of one's units"
	effect:  "read"
	result:  "FanoutBrief"
	#args: {
		// The fanout.
		fanout_id?: #ID @cli(arg)
	}
	view: {
		tables: [{rows: "fanouts", columns: ["fanout_id", "summary"]}, {rows: "units", columns: ["unit_id", "state", "elapsed", "tokens", "cost", "owner"]}, {rows: "warnings"}]
		next: "next_action"
	}
	examples: ["omh coding fanout brief"]
}

ops: "coding fanout cancel": {
	summary: "Stop units, and those that depend on them"
	doc:     "An executor that has already finished keeps its result. Exits 1 if a process could not be ended."
	effect:  "spawn"
	result:  "FanoutStatus"
	#args: {
		// The fanout.
		fanout_id!: #ID @cli(arg)
		// Stop this unit, not all of them.
		unit: [...#ID]
	}
	view: statusView
	examples: ["omh coding fanout cancel <fanout-id> --unit docs"]
}

ops: "coding fanout decide": {
	summary: "Accept, reject or defer the result of a unit"
	doc:     "The decision lapses if the result changes. Nothing is merged."
	effect:  "write"
	result:  "FanoutStatus"
	#args: {
		// The fanout.
		fanout_id!: #ID @cli(arg)
		// What is to become of the work.
		decision!: enum.UnitDecision @cli(arg)
		// The unit.
		unit!: #ID
		// Refuse unless this is still the unit's result_hash.
		result_hash?: #Digest
	}
	view: statusView
	examples: ["omh coding fanout decide <fanout-id> --unit docs accept"]
}

ops: "coding fanout clean": {
	summary: "Remove the worktrees of decided units"
	doc:     "Their branches stay. Exits 1 if the worktree of a decided unit had to be kept, as one with unsaved work is."
	effect:  "write"
	result:  "FanoutCleanup"
	#args: {
		// The fanout.
		fanout_id!: #ID @cli(arg)
	}
	view: {title: "Worktrees of {fanout_id}", tables: [{rows: "removed"}, {rows: "kept", columns: ["unit_id", "why", "path"]}], empty: "There are none to remove."}
	examples: ["omh coding fanout clean <fanout-id>"]
}
