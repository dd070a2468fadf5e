package spec

import "list"

// The model runs these without Hermes' approval gate. So each only reads, and none runs a
// program that the repository names: no make, no package script, no diff driver, no submodule.
_plainDiff: ["diff", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules"]
_gitProbes: {
	"git status": {doc: "The branch, and the files that differ from its last commit.", args: ["status", "--short", "--branch", "--ignore-submodules"]}
	"git diff --stat": {doc: "The size of the uncommitted changes.", args: list.Concat([_plainDiff, ["--stat", "HEAD", "--"]])}
	"git diff --check": {doc: "Conflict markers and whitespace errors in them.", args: list.Concat([_plainDiff, ["--check", "HEAD", "--"]])}
	"git log": {doc: "The last ten commits.", args: ["log", "--no-show-signature", "--no-color", "--format=%h %s", "-10"]}
	"git rev-parse HEAD": {doc: "The current commit.", args: ["rev-parse", "HEAD"]}
}

vocab: GitProbe: {
	doc: "What omh_gather_evidence can run."
	members: {for name, probe in _gitProbes {(name): probe.doc}}
}

// What git is given for a probe.
#GitProbeCommand: {
	name!: enum.GitProbe
	args: [...#Summary]
}

tables: GitProbes: {
	doc: "The allowlist of omh_gather_evidence."
	row: "GitProbeCommand"
	rows: [for id, probe in _gitProbes {name: id, args: probe.args}]
}

// One run of a probe. It is no test, and never counts as verification.
#ProbeRun: {
	schema_version!: "omh_probe_run/v1"
	command!:        enum.GitProbe
	basis!:          "measured"
	exit_code!:      int
	// A hash of the output, which is not kept.
	output_digest!: #Digest
	fingerprint!:   #Digest
	finished_at!:   #Time
}

stores: ProbeRuns: {
	doc:    "The probes that were run on a working tree."
	noun:   "probe ledger"
	record: "ProbeRun"
	path:   "trees/*/probes.jsonl"
}

// What a probe printed.
#ProbeOutput: {
	command!:   enum.GitProbe
	exit_code!: int
	output!:    string
	truncated!: bool
}

// The outcome of some probes.
#GatheredEvidence: {
	// True when each exited with status 0.
	ok!:          bool
	basis!:       "measured"
	root!:        string
	fingerprint!: #Digest
	results: [...#ProbeOutput]
}

ops: "gather-evidence": {
	summary: "Run read-only git probes on the project and record them"
	effect:  "spawn"
	expose: ["plugin"]
	result: "GatheredEvidence"
	#args: {
		// For tests, use the terminal.
		commands!: [...enum.GitProbe] & list.MinItems(1) & list.MaxItems(5)
	}
}
