package spec

import "list"

// The arguments that name a run or a wrapper session.
#EvidenceTarget: {
	// The run.
	run?: #ID
	// A chat session, which stands for its run.
	session?: #ID
}

// The arguments that point to evidence.
#EvidenceRefs: {
	// What backs it, such as ci:1234. A link is kept only as a handle.
	evidence_ref: [...#Ref] & list.MaxItems(limits.EvidenceItems.value)
}

_oneRun: exactly_one: ["run", "session"]

_evidenceRecorder: {
	effect: "write"
	output: "wrapper"
	result: "EvidenceRecorded"
	view: {
		title: "Recorded. {status.headline}"
		tables: [{rows: "status.steps", columns: ["label as step", "state", "detail"]}, {rows: "status.integrity.warnings"}]
		next: "status.next_command"
	}
}

ops: "runtime record": {
	summary: "Record a run of a workflow"
	doc:     "The status given here is the caller's word. It supports no claim: those come from the run's journal."
	effect:  "write"
	output:  "wrapper"
	result:  "RunRecorded"
	#args: {
		// The workflow: a skill's name, installed name or alias.
		skill!: #ID
		// The harness that it ran under.
		harness!: #ID
		// Where the run stands.
		status: enum.RunStatus | *"unknown"
		// What set it off.
		trigger?: #Summary
		// What is kept of it.
		privacy: enum.RunPrivacy | *"metadata_only"
		// A line about what went in.
		inputs_summary?: #Summary
		// A line about what came out.
		outputs_summary?: #Summary
		// A line about how it was checked.
		verification_summary?: #Summary
	}
	view: {title: "Recorded {run.run_id}", facts: ["run.skill", "run.harness", "run.status", "run.trigger"]}
	examples: ["omh runtime record --skill implement --harness coding-handling --status started"]
}

ops: "runtime wrapper": _evidenceRecorder
ops: "runtime wrapper": {
	summary: "Record what a wrapper saw of a turn"
	#args: {
		// The run.
		run!: #ID
		// The work was sent. This records the start too.
		prompt_dispatched: bool | *false
		// Hermes answered.
		response_observed: bool | *false
		// The checks ran. They count as passed unless the status or a gap says otherwise.
		verification_observed: bool | *false
		// How the turn ended.
		completion_status: enum.CompletionStatus | *"unknown"
		// Something that the wrapper could not see.
		gap: [...#Summary] & list.MaxItems(limits.EvidenceItems.value)
		// A line to keep with it.
		message?: #Summary
	}
	examples: ["omh runtime wrapper --run <run-id> --prompt-dispatched"]
}

ops: "runtime delegate": _evidenceRecorder
ops: "runtime delegate": {
	summary: "Record the result of delegated work"
	#args: {
		// The run.
		run!: #ID
		// Delegation was asked for.
		requested: bool | *false
		// The result was seen.
		observed: bool | *false
		// The result was not seen.
		not_observed: bool | *false
		// What became of the work. With --observed it defaults to completed.
		result?: enum.DelegationResult
		// Who took part, with commas between them.
		participants?: #Summary
		#EvidenceRefs

		// A line to keep with it.
		message?: #Summary
	}
	flags: [{at_most_one: ["observed", "not_observed"]}]
	examples: ["omh runtime delegate --run <run-id> --observed --result completed --participants codex"]
}

ops: "runtime review": _evidenceRecorder
ops: "runtime review": {
	summary: "Record a reviewer's verdict"
	doc:     "Each reviewer's latest verdict counts: any failure fails, a blocked review abstains, and one pass is needed. A pass can be claimed only if --reviewer or --evidence-ref names it."
	#args: {
		#EvidenceTarget

		// The verdict.
		status!: enum.GateStatus
		// Who gave it.
		reviewer?: #Summary
		#EvidenceRefs

		// A line to keep with it.
		summary?: #Summary
	}
	flags: [_oneRun]
	examples: ["omh runtime review --run <run-id> --status passed --reviewer code-review --evidence-ref pr:42"]
}

ops: "runtime ci": _evidenceRecorder
ops: "runtime ci": {
	summary: "Record the verdict of CI"
	doc:     "A pass can be claimed only if --provider or --evidence-ref names it."
	#args: {
		#EvidenceTarget

		// The verdict.
		status!: enum.GateStatus
		// The service that ran it.
		provider?: #Summary
		// One check, as name:status.
		checks: [...#Summary] & list.MaxItems(limits.EvidenceItems.value) @cli(flag=check)
		#EvidenceRefs

		// A line to keep with it.
		summary?: #Summary
	}
	flags: [_oneRun]
	examples: ["omh runtime ci --run <run-id> --status passed --provider github-actions --check test:passed"]
}

ops: "runtime merge": _evidenceRecorder
ops: "runtime merge": {
	summary: "Record that a change is ready to merge, or merged"
	#args: {
		#EvidenceTarget

		// It can be merged.
		ready: bool | *false
		// It is merged. This needs --ready first, and --merge-commit or --evidence-ref.
		merged: bool | *false
		// Something is in the way.
		blocked: bool | *false
		// Where it stands, in place of the three flags.
		status?: enum.MergeStatus
		// The branch that takes it.
		target_branch?: #Ref
		// The commit that merged it. omh looks for it on the target branch, in the run's repository.
		merge_commit?: #Ref
		#EvidenceRefs

		// A line to keep with it.
		summary?: #Summary
	}
	flags: [{at_most_one: ["ready", "merged", "blocked"]}, {at_least_one: ["ready", "merged", "blocked", "status"]}, _oneRun]
	examples: ["omh runtime merge --run <run-id> --ready --target-branch main", "omh runtime merge --run <run-id> --merged --merge-commit 1a2b3c4"]
}

ops: "runtime observe": _evidenceRecorder
ops: "runtime observe": {
	summary: "Record one step of a run"
	doc:     "The steps of every run are runtime_start, worktree_creation, worker_dispatch, worker_result, verification, review, ci, merge_readiness and merge; `omh harness list` has those of each harness. Steps are taken in order, and each needs --summary or --evidence-ref. This gives no receipt: to claim a review, CI or a merge, use the command of that name."
	#args: {
		#EvidenceTarget

		// The runtime that did it.
		runtime_profile?: enum.Executor
		// The step, such as worker_result or one of the run's harness; or blocked, failed or cancelled.
		event!: #ID
		// What was seen of it.
		status: enum.ObservationStatus | *"observed"
		// Who took part, with commas between them.
		participants?: #Summary
		// The worktree that it happened in.
		worktree_ref?: #Ref
		// Which worker, where there are several. Each one that is dispatched needs a result.
		worker_ref?: #Ref
		#EvidenceRefs

		// A line to keep with it.
		summary?: #Summary
	}
	flags: [_oneRun]
	examples: ["omh runtime observe --run <run-id> --runtime-profile hermes --event runtime_start --summary started"]
}
