package spec

import "list"

// A project's .omh/checks.json.
#ChecksFile: {
	checks!: [...#CheckEntry] & list.MinItems(1) & list.MaxItems(limits.DeclaredChecks.value)
	// Patterns for files on which no check depends, from the folder that holds .omh.
	ignore?: [...string]
}

// A check as a checks file holds it.
#CheckEntry: {
	#DeclaredCheck

	// False for a suite with side effects: omh then never runs it a second time, in a scratch copy.
	compare: bool | *true
}

// A command that must pass before a project counts as verified.
#DeclaredCheck: {
	name!: #Key
	// The program and its arguments. No shell reads them.
	command!: [...string] & list.MinItems(1)
	// Where it runs, from the folder that holds .omh.
	dir?: string
	// Patterns for the files on which it depends, from the folder that holds .omh. Without them it depends on all.
	paths?: [...string]
	// How long it may run, in place of the default.
	timeout_seconds?: int & >=1 & <=limits.CheckTimeoutSeconds.value
}

// How many tests ended in each way.
#TestCounts: {
	passed!:  int & >=0
	failed!:  int & >=0
	skipped!: int & >=0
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
	whole: bool | *false
	// True when no test failed, and nothing shows that one passed.
	no_tests: bool | *false
	// True when that is because its runner printed no totals.
	silent?: bool
	// Absent when the command does not report its tests.
	tests?: #TestCounts
	// The first tests that failed, and the files or packages that did not build.
	failed_tests?: [...#Summary] & list.MaxItems(limits.FailedTestsKept.value)
	basis!:      enum.Basis
	outcome!:    enum.CommandOutcome
	exit_code?:  int
	duration_ms: int & >=0 | *0
	// A hash of standard output and standard error, which are not kept.
	output_digest?: #Digest
	// The working tree that it speaks for. Absent in a large folder outside git.
	fingerprint?: #Digest
	// The commit that was checked out, for a failure that omh measured.
	failed_at?: #Digest
	// A hash of the files on which it depends, when the checks file leaves some out. It holds while these stay the same.
	inputs?: #Digest
	// Files that changed or appeared while it ran. A pass then speaks for no tree.
	disturbed: [...#ChangedFile] & list.MaxItems(limits.ChangedFilesShown.value)
	finished_at!: #Time
}

// The results that still count in one working tree, oldest first.
#TreeResults: {
	schema_version!: "verification_results/v1"
	results: [...#CommandResult]
	comparisons?: [...#Comparison]
	pins?: [...#PinnedFile]
	// The ids of the findings that a person has accepted.
	accepted_findings?: [...#Digest]
}

// A test, or a file that judges the work, that has changed in a way that needs review.
#Finding: {
	// The same for as long as this change stays as it is.
	id!:   #Digest
	path!: #Summary
	// Absent when the finding is about a whole file.
	test?:   #Summary
	change!: enum.FindingChange
	// What happened, as a short phrase.
	summary!: #Summary
	// True when the earlier tests were run and failed. Otherwise it is known from the diff alone.
	measured: bool | *false
	// The ids of the findings from the diff that it stands for.
	covers?: [...#Digest]
}

// A run of the earlier tests on the present code.
#Comparison: {
	// The name of the check.
	name!:       #Summary
	command_id!: #Digest
	// The working tree that it speaks for, and the part of it on which the check depends.
	fingerprint!: #Digest
	inputs?:      #Digest
	// A hash of the path and earlier content of each file that was put back.
	restored: [...#Digest]
	outcome!: enum.ComparisonOutcome
	// Why the outcome is unknown.
	cause?: #Summary
	findings: [...#Finding]
	duration_ms: int & >=0 | *0
}

// The earlier version of a file that has an open finding. It keeps the finding alive when the base moves past the change.
#PinnedFile: {
	path!: #Path
	// Git's mode and object id. Absent when the file was not there.
	mode?:   #ID
	object?: #Digest
	// The object id with which the finding was seen. Absent when the file had been deleted.
	seen_as?: #Digest
	// What was checked out then.
	branch?: #Summary
	commit?: #Digest
	// The tests that the findings name.
	tests?: [...#Summary]
}

// The version where the work began.
#VerifyBase: {
	// How it was chosen, such as "the merge base with origin/main".
	name!:   string
	commit?: #Digest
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
	basis?:  enum.Basis
	reason!: string
	root!:   string
	// The tree as it is now. Absent in a large folder outside git, and when nothing is on record.
	fingerprint?: #Digest
	// The results behind the state.
	commands: [...#CommandResult]
	// The tests of these results. Absent when none reports its tests.
	tests?: #TestCounts
	failed_tests?: [...string]
	// True when the state is partial because no test ran.
	no_tests?: bool
	// What the tests were compared with. Absent until the checks pass, and outside git.
	base?: #VerifyBase
	// What a person must review. Before the checks pass, only `verify status` has them, and a run may yet clear them.
	findings?: [...#Finding]
	// How many more findings a person has accepted.
	accepted?: int
	// Source and data files that git does not track. A commit without them may not pass.
	untracked?: [...string]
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
	// The runs of the earlier tests.
	comparisons?: [...#Comparison]
	// The files that the commands write. Only a run that is not yet stored has them.
	byproducts?: [...#Path]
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

// What a person has accepted.
#VerifyAcceptance: {
	schema_version!: "verify_acceptance/v1"
	summary!:        string
	findings: [...#Finding]
	// The verdict on the working tree afterwards. Absent for a goal.
	status?: #VerifyStatus
	// The goal whose work was accepted, and what its verdict rests on.
	goal_id?:    #ID
	receipt?:    string
	next_action: string | *""
}

// What the four crossed runs show about a change.
#VerifyProof: {
	schema_version!: "verify_proof/v1"
	state!:          enum.VerifyState
	// True when the checks pass on the present files, whatever the findings.
	checks_passed!: bool
	proof!:         enum.Proof
	// Why the proof is what it is.
	cause!: string
	// The present tests that fail on the earlier code.
	failing_on_base: [...string]
	// True when they fail there only because they do not compile or import.
	only_compile_errors: bool | *false
	// The tests that failed before the change too.
	already_failing: [...string]
	status!: #VerifyStatus
	// The receipt for a pull request, with --markdown.
	markdown?: string
}
