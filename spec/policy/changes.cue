package spec

changes: Spec: {
	doc: "Any change to the spec or to the generator."
	paths: ["spec/", "gen/", "cmd/omhgen/"]
	rules: [
		{rule: "Commit the spec together with what it generates, and never edit the output.", tests: ["gen TestOutputIsWhatIsCommitted"]},
		{rule: "The Go validator, the JSON Schema and CUE accept the same documents.", tests: ["tests/records TestValidatorsAgree"]},
		{rule: "A new check comes with a broken spec whose message gives the line and the fix.", tests: ["gen TestBrokenSpecs"]},
		{rule: "A fact that the spec holds is not restated in Go.", tests: "review-only"},
		{rule: "Run `omhgen diff` against the last release, and give each break its upgrade step.", tests: "review-only"},
	]
}

changes: Storage: {
	doc: "A change to what is stored, or to how."
	paths: ["spec/records/", "spec/vocab/", "runtime/kit/store/", "runtime/kit/codec/"]
	rules: [
		{rule: "Every released format opens whole. Never edit a fixture: add a version and a migration.", tests: ["tests/records TestStoredFormatsOpen"]},
		{rule: "No secret and no raw message reaches a file or a file name.", tests: ["runtime/kit/codec TestSecretsAreRedacted", "tests/state TestScripts/storage", "tests/evidence TestScripts/faults"]},
		{rule: "An acknowledged write survives a kill, and a failed one leaves nothing.", tests: ["tests/evidence TestKilledWritersLoseAndRepeatNothing", "tests/evidence TestAFullDiskLeavesNoPartialRecord"]},
		{rule: "A retry applies once.", tests: ["tests/state TestConcurrentRetriesApplyOnce", "tests/goal TestARetryAfter200MutationsAddsNothing"]},
	]
}

changes: Runtime: {
	doc: "Any hand-written Go in omh."
	paths: ["runtime/", "cmd/omh/", "go.mod"]
	rules: [
		{rule: "Imports run one way, and omh links nothing of the generator.", tests: ["tests/imports TestImportsRunOneWay", "tests/imports TestOmhLinksNothingOfTheGenerator"]},
		{rule: "A refusal names its cause and prints nothing else.", tests: ["tests/cli TestScripts/conventions"]},
		{rule: "Nothing runs at start-up. Check a new library with `GODEBUG=inittrace=1`.", tests: "review-only"},
		{rule: "What runs on every turn does not grow with history. Check with `make bench`.", tests: "review-only"},
	]
}

changes: Skills: {
	doc: "A skill, its examples, or the router."
	paths: ["spec/catalog/", "spec/routing/", "runtime/kit/match/", "runtime/core/router/", "gen/emit/router/"]
	rules: [
		{rule: "Names, remarks and quoted text start no workflow.", tests: ["tests/route TestScripts/faults", "tests/route TestScripts/calls"]},
		{rule: "Mend a kind of mistake with new examples; never train on a message that a test or a score uses.", tests: "review-only"},
		{rule: "Try a skill on a real task, and keep only the text that changes the result.", tests: "review-only"},
	]
}

changes: Installing: {
	doc: "Whatever writes to another program's folder."
	paths: ["runtime/feature/install/", "runtime/kit/managed/", "runtime/host/hermes/", "runtime/feature/install/pyimport/"]
	rules: [
		{rule: "A config is restored byte for byte, or refused untouched.", tests: ["tests/install TestEveryConfigIsRestoredOrRefused"]},
		{rule: "After a kill at any point, a rerun or an uninstall finishes.", tests: ["tests/install TestKilledSetupIsFinishedOrUndone"]},
		{rule: "A user's files are never overwritten or deleted unasked.", tests: ["tests/install TestScripts/edited", "tests/migrate TestScripts/migrate"]},
	]
}

changes: Plugin: {
	doc: "The shim, the hooks and the tools."
	paths: ["plugin_bundle/", "runtime/surface/hooks/", "runtime/surface/call/", "runtime/surface/mcp/", "runtime/core/toolrules/"]
	rules: [
		{rule: "A fault of omh stops no tool and no turn.", tests: ["tests/plugin TestABrokenBinaryStopsNothing"]},
		{rule: "The shim stays small, and an event that nothing cares about starts no process.", tests: ["tests/plugin TestTheShimStaysSmall", "tests/plugin TestAToolThatNothingCaresAboutStartsNoProcess"]},
		{rule: "Check what is assumed of Hermes with `make test-hermes`.", tests: "review-only"},
	]
}

changes: Evidence: {
	doc: "Whatever decides what may be claimed."
	paths: ["runtime/feature/evidence/", "runtime/core/verdict/", "runtime/core/workspace/", "runtime/host/git/", "runtime/core/goal/", "runtime/feature/deliverable/"]
	rules: [
		{rule: "No step is claimed without the steps that it needs.", tests: ["tests/evidence TestScripts/steps", "tests/evidence TestScripts/receipts"]},
		{rule: "A measured result holds only for the tree that it was measured on.", tests: ["tests/verify TestARunIsVerifiedOnlyWhileItsTreeIs", "tests/goal TestScripts/measured"]},
		{rule: "An exit status that the shell may have hidden is not a pass.", tests: ["tests/plugin TestWhatIsNotAPass"]},
	]
}

changes: Safety: {
	doc: "The gate, handoffs, chat sessions and fanout."
	paths: ["runtime/core/gate/", "runtime/core/handoff/", "runtime/feature/chat/", "runtime/feature/fanout/", "runtime/host/sandbox/", "runtime/kit/proc/", "spec/policy/safety*"]
	rules: [
		{rule: "A boundary is enforced only on a lane where a crossing is refused.", tests: ["tests/coding TestEachEnforcedBoundaryRefusesACrossing", "tests/fanout TestEachEnforcedBoundaryRefusesACrossing"]},
		{rule: "Only a person's typed answer releases a risky action.", tests: ["tests/chat TestConfirmationAnswered"]},
		{rule: "Ordinary requests pass the gate.", tests: ["tests/coding TestOrdinaryRequestsPass"]},
		{rule: "Every button that is offered works, and no state is a dead end.", tests: ["tests/chat TestNoButtonIsRefusedAndNoStateIsADeadEnd"]},
		{rule: "No unit runs twice, and omh ends only the processes that it started.", tests: ["tests/fanout TestFiftyKillsLoseNothing", "tests/fanout TestAReusedProcessIDIsNotOurs"]},
	]
}
