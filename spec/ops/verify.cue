package spec

groups: verify: "Run checks and tell whether they still hold"

ops: "verify run": {
	summary: "Run a command, or the project's checks, and record the result"
	doc:     "The result is bound to the working tree. Put `--` before the command; with none, the checks in .omh/checks.json run. Exits 1 if a command failed. With --json, the command's output goes to standard error."
	effect:  "spawn"
	result:  "VerifyRun"
	#args: {
		// The program and its arguments; no shell reads them.
		command: [...string] @cli(rest)
		// Also record the state of the tree as the verification of this run.
		run?: #ID
		// Likewise, for a chat session.
		session?: #ID
		// Also record the result as evidence for criteria of this goal.
		goal?: #ID
		// The id of a criterion that the result decides.
		criterion: [...#Key]
		// Stop each command after this many seconds.
		timeout?: int & >=1 & <=limits.CheckTimeoutSeconds.value
	}
	view: {
		title: "{status.state}: {status.reason}"
		facts: ["run_id", "completion_gate.goal_id", "completion_gate.summary"]
		tables: [{rows: "results", columns: ["outcome", "exit_code as exit", "duration_ms as ms", "command"]}, {rows: "not_started"}, {rows: "status.changed", columns: ["change", "path"]}]
		next: "status.next_action"
	}
	examples: ["omh verify run -- git diff --check"]
}

ops: "verify status": {
	summary: "Say whether the working tree, as it is now, is verified"
	doc:     "Runs no check. Exits 0 only when the state is verified."
	effect:  "read"
	result:  "VerifyStatus"
	#args: {}
	view: {
		title: "{state}: {reason}"
		facts: ["freshness"]
		tables: [{rows: "commands", columns: ["outcome", "basis", "directory", "command"]}, {rows: "changed", columns: ["change", "path"]}]
		next: "next_action"
	}
	examples: ["omh verify status"]
}

ops: "verify init": {
	summary: "Propose .omh/checks.json from the project's files"
	doc:     "Runs nothing, and never replaces a file that exists."
	effect:  "write"
	result:  "ChecksProposal"
	#args: {
		// Show the proposal without writing it.
		dry_run: bool | *false
	}
	view: {
		title: "Checks for {path}"
		facts: ["written"]
		tables: [{rows: "checks", columns: ["name", "command"]}]
		next: "next_action"
	}
	examples: ["omh verify init --dry-run"]
}
