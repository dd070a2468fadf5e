package spec

ops: "goal run": {
	summary: "Turn a request or a plan into a verified branch"
	doc:     "Codex or Claude Code works confined in a worktree, and gets failures back until the project's checks pass. With no request it carries on with the goal. Your checkout never changes. Exits 1 unless the work is verified."
	effect:  "spawn"
	result:  "GoalOutcome"
	#args: {
		// What to build or mend. It is kept, without secrets, as the goal's plan.
		request?: string @cli(words)
		// A plan in Markdown. Its steps become units that run in parallel.
		plan?: #Path
		// The goal to carry on with; by default this repository's only open goal.
		goal?: #ID
		// Who does the work. Without it, the one chosen at setup, or else the first that is installed.
		executor?: enum.GoalExecutor
		// The executor's model.
		model?: #Key
		// How long the model may think.
		effort?: enum.ReasoningEffort
		// How many rounds each unit gets in this command.
		rounds: int & >=1 & <=limits.GoalRounds.value | *3
		// Tell the executor something for the next round. Work that is done gets another round for it.
		note?: #Note
		// How many units may run at once.
		concurrency: int & >=1 & <=limits.FanoutUnits.value | *3
		// Stop each executor, and each check, after this many seconds; by default 1800.
		timeout?: int & >=1
		// The name of another environment variable to give to executors and checks. The goal remembers the name.
		pass_env: [...#Key]
	}
	flags: [{flag: "request", excludes: ["plan", "goal"]}]
	view: {
		title: "{summary}"
		facts: ["goal_id as goal", "branch"]
		tables: [{rows: "units", columns: ["unit_id as unit", "rounds", "verification", "last_message"]}, {rows: "notes"}]
		next: "next_action"
	}
	examples: ["omh goal run 'Add a --csv flag to the export command'", "omh goal run --note 'Keep the old flag as an alias'", "omh goal run --plan plan.md --executor codex"]
}

ops: "goal land": {
	summary: "Bring a goal's verified work onto your branch"
	doc:     "Makes one commit for each unit, as you, with your hooks and signing. If your branch has moved, the verdict is taken again first. Nothing is pushed. Exits 1 if the work then fails."
	effect:  "spawn"
	result:  "GoalOutcome"
	#args: {
		// The goal; by default this repository's only open goal, or the latest if only that is ready to land.
		goal?: #ID
		// Land all the work as one commit with this message.
		message?: #Note
	}
	view: {title: "{summary}", tables: [{rows: "commits"}, {rows: "notes"}], next: "next_action"}
	examples: ["omh goal land"]
}

_goalEnd: {
	effect: "write"
	output: "wrapper"
	result: "GoalChange"
	view: {title: "Goal {goal.goal_id} has ended as {goal.status}", facts: ["note"]}
}

ops: "goal cancel": _goalEnd & {
	summary: "Give a goal up"
	doc:     "Stops its executors, and removes its worktrees unless they hold unsaved work. Its branches stay."
	#args: {
		#GoalTarget

		// Why.
		reason?: #Summary
	}
	examples: ["omh goal cancel --goal pdf --reason 'No longer wanted'"]
}

ops: "goal fail": _goalEnd & {
	summary: "Record that a goal cannot be reached"
	doc:     "Stops its executors, and removes its worktrees unless they hold unsaved work. Its branches stay."
	#args: {
		#GoalTarget

		// What was found.
		summary!: #Summary
		// The kind of reason.
		reason_code!: enum.GoalFailure
		#GoalEvidence
	}
	examples: ["omh goal fail --goal fax --summary 'The fax gateway is gone' --reason-code target_not_found"]
}
