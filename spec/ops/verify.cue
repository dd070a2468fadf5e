package spec

groups: verify: "Run checks and tell whether they still hold"

ops: "verify run": {
	summary: "Run a command, or the project's checks, and record the result"
	doc:     "The result is bound to the working tree. Put `--` before the command; with none, the checks in .omh/checks.json run, or else the tests that omh detects. If they pass and tests have changed, the earlier tests run too, in a scratch copy. Exits 1 if a command failed. With --json, the command's output goes to standard error."
	effect:  "spawn"
	result:  "VerifyRun"
	#args: {
		// The program and its arguments; no shell reads them.
		command: [...string] @cli(rest)
		// Run only the declared check of this name.
		only: [...#Key] @cli(flag=check)
		// Run only the checks that have not passed on the present files.
		needed: bool | *false
		// The revision where the work began. The default is the merge base with the default branch.
		base?: string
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
	flags: [{flag: "command", excludes: ["only", "needed"]}]
	view: {
		title: "{status.state}: {status.reason}"
		facts: ["run_id", "completion_gate.goal_id", "completion_gate.summary"]
		tables: [{rows: "results", columns: ["outcome", "exit_code as exit", "duration_ms as ms", "command"]}, {rows: "not_started"}, {rows: "status.findings", columns: ["summary as finding"]}, {rows: "status.changed", columns: ["change", "path"]}]
		next: "status.next_action"
	}
	examples: ["omh verify run -- git diff --check"]
}

ops: "verify status": {
	summary: "Say whether the working tree, as it is now, is verified"
	doc:     "Runs no check. Exits 0 only when the state is verified."
	effect:  "read"
	result:  "VerifyStatus"
	#args: {
		// The revision where the work began. The default is the merge base with the default branch.
		base?: string
		// Judge the files that a commit would hold, in place of the working tree.
		staged: bool | *false
	}
	view: {
		title: "{state}: {reason}"
		tables: [{rows: "commands", columns: ["outcome", "basis", "directory", "command"]}, {rows: "findings", columns: ["summary as finding"]}, {rows: "changed", columns: ["change", "path"]}]
		next: "next_action"
	}
	examples: ["omh verify status"]
}

ops: "verify accept": {
	summary: "Accept the changes to tests that need review"
	doc:     "It covers exactly the findings that `omh verify status` shows, for as long as those changes stay as they are. Only a person can run it, at a terminal of their own."
	effect:  "write"
	result:  "VerifyAcceptance"
	#args: {
		// The revision where the work began. The default is the merge base with the default branch.
		base?: string
		// Accept the work on this goal's branch. That is the default when the working tree has nothing to review, and the repository's only open goal has.
		goal?: #ID
	}
	flags: [{at_most_one: ["base", "goal"]}]
	view: {
		title: "{summary}"
		quote: "receipt"
		tables: [{rows: "findings", columns: ["summary as accepted"]}]
		next: "next_action"
	}
	examples: ["omh verify accept"]
}

ops: "verify prove": {
	summary: "Show that the checks pass, that no test was weakened, and that the tests show the change"
	doc:     "Runs what is missing of the checks and of the earlier tests on the present code. Then it runs the present tests on the earlier code, in a scratch copy. It needs no setup. Exits 1 when the checks do not pass."
	effect:  "spawn"
	result:  "VerifyProof"
	#args: {
		// A test command to use in place of the project's checks; no shell reads it.
		command: [...string] @cli(rest)
		// The revision where the work began. The default is the merge base with the default branch.
		base?: string
		// Also exit 1 when the state is needs_review, or the base is missing.
		strict: bool | *false
		// Print a short receipt for a pull request.
		markdown: bool | *false
	}
	view: {
		text:  "markdown"
		title: "{state}: {status.reason}"
		facts: ["proof", "cause"]
		tables: [{rows: "status.findings", columns: ["summary as finding"]}]
		next: "status.next_action"
	}
	examples: ["omh verify prove"]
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
		tables: [{rows: "checks", columns: ["name", "dir", "command"]}]
		next: "next_action"
	}
	examples: ["omh verify init --dry-run"]
}
