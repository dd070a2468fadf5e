package spec

import "list"

// A project's .omh/checks.json.
#ChecksFile: {
	checks!: [...#DeclaredCheck] & list.MinItems(1) & list.MaxItems(limits.DeclaredChecks.value)
}

// A command that must pass before a project counts as verified.
#DeclaredCheck: {
	name!: #Key
	// The program and its arguments. No shell reads them.
	command!: [...string] & list.MinItems(1)
	// How long it may run, in place of the default.
	timeout_seconds?: int & >=1 & <=limits.CheckTimeoutSeconds.value
}

// One run of one command.
#CommandResult: {
	// The command line, without secrets.
	command!: #Summary
	// Equal for runs of the same command in the same folder. A failed chain, such as `a && b`, has one for each command that may have failed.
	command_ids!: [...#Digest] & list.MinItems(1)
	// Where it ran, from the root of the working tree.
	directory!: #Path
	// The recognised command that it is a run of, and the options that made it check more.
	runner?: #Summary
	kind?:   enum.CommandKind
	// The nearest folder that holds the runner's project file.
	project?: #Path
	// True when it covered the whole project.
	whole:      bool | *false
	// True when it passed, and its output says that it ran no test.
	no_tests: bool | *false
	basis!:     enum.Basis
	outcome!:   enum.CommandOutcome
	exit_code?: int
	duration_ms: int & >=0 | *0
	// A hash of standard output and standard error, which are not kept.
	output_digest?: #Digest
	// The working tree that it speaks for. Absent in a large folder outside git.
	fingerprint?: #Digest
	// Files that were there before and changed while it ran. A pass then speaks for no tree.
	disturbed: [...#ChangedFile] & list.MaxItems(limits.ChangedFilesShown.value)
	finished_at!: #Time
}

// The results that still count in one working tree, oldest first.
#TreeResults: {
	schema_version!: "verification_results/v1"
	results: [...#CommandResult]
}

stores: VerificationResults: {
	doc:    "The latest result of each command on the recent versions of a working tree."
	noun:   "verification record"
	record: "TreeResults"
	path:   "trees/*/results.json"
}

// What the recorded commands show about a working tree.
#VerifyStatus: {
	schema_version!: "verify_status/v1"
	state!:          enum.VerifyState
	freshness!:      enum.Freshness
	// How a verified or failed state is known: the weakest basis that it rests on.
	basis?: enum.Basis
	reason!:         string
	root!:           string
	// The tree as it is now. Absent in a large folder outside git, and when nothing is on record.
	fingerprint?: #Digest
	// The results behind the state.
	commands: [...#CommandResult]
	// The names of the declared checks.
	declared: [...string]
	// The declared checks that have not passed on this tree.
	missing: [...string]
	// What has changed since, when the state is stale.
	changed: [...#ChangedFile]
	// How many files have changed, listed or not.
	changed_count?: int
	next_action:    string | *""
}

// The outcome of running a command, or a project's checks.
#VerifyRun: {
	schema_version!: "verify_run/v1"
	// True when every command ran and passed.
	ok!: bool
	results: [...#CommandResult]
	// Why each declared check that has no result could not start.
	not_started: [...string]
	status!: #VerifyStatus
	// The run whose verification this is.
	run_id?: #ID
	// Where the goal that it was recorded for now stands.
	completion_gate?: #CompletionGate
}

// The checks proposed for a project.
#ChecksProposal: {
	path!:    string
	written!: bool
	checks: [...#DeclaredCheck]
	next_action!: string
}
