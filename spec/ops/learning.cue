package spec

groups: {
	learning:              "Learn from workflows that went wrong"
	"learning regression": "Keep messages that must go on routing correctly"
	"learning overlay":    "List and remove the routes that you approved"
}

// The arguments that describe an attempt.
#TraceArgs: {
	#MessageInput
	#MessageSource
	#MessageMeta

	// Your reference for the attempt.
	source_ref?: #Ref
	// What omh had been asked to do with the message.
	mode: enum.InteractionMode | *"auto"
	// The executor that had been chosen.
	executor: enum.Executor | *"choose"
	// How many candidate workflows to keep, of at most three.
	limit: int & >=1 | *3
	// The confidence that a dispatch needs.
	min_confidence: enum.Confidence | *"high"
}

// The arguments that say where a message should go.
#ExpectationArgs: {
	// The skill that it should start, which may be another author's; or none.
	expected_workflow?: #ID
	// That workflow's harness.
	expected_harness?: #ID
	// That workflow's next action.
	expected_next_action?: #ID
	// The message with private details left out. It is the only text that is stored.
	fixture_message?: #Summary
	// The same as --fixture-message.
	redacted_message?: #Summary
}

// The arguments that bound a listing.
#LearningPage: {
	// The most to show, newest first.
	limit: int & >=1 | *20
	// Show everything.
	all: bool | *false
}

// The argument that names a trace.
#TraceRef: {
	// The trace.
	trace_id!: #ID @cli(arg)
}

// The argument that names a candidate.
#CandidateRef: {
	// The candidate. It can be left out when only one comes into question.
	candidate_id?: #ID @cli(arg)
}

// The argument that previews a learning command.
#LearningPreview: {
	// Show the result, and store nothing.
	dry_run: bool | *false
}

_traceView: {
	title: "Trace {trace_id}"
	facts: [
		"created_at", "source", "source_ref", "mode", "executor", "route.action", "selected", "expected", "run_id",
		"outcome", "feedback_summary",
	]
	tables: [{rows: "evals", columns: ["rubric", "status"]}]
}
_improvementView: {title: "{effect}", facts: ["candidate.candidate_id", "candidate.status", "candidate.title"]}

ops: "learning missed-route": {
	summary: "Report a message that went to the wrong workflow"
	doc:     "It records a trace, a candidate and a regression case. Routing changes only once the candidate is approved."
	effect:  "write"
	output:  "wrapper"
	result:  "MissedRoute"
	#args: {
		#TraceArgs
		#ExpectationArgs

		// The rubric to evaluate it by.
		rubric: enum.Rubric | *"missed-route"
		// What the candidate would change.
		target_type: enum.ImprovementTarget | *"routing"
		// A title for the candidate.
		title?: #Summary
		#LearningPreview
	}
	view: {title: "It went to {selected.workflow}", facts: ["status", "recorded", "learning_trace_ref as trace", "candidate.title as proposal", "candidate.fixture_message as phrase"], next: "next_action"}
	examples: ["omh learning missed-route --expected-workflow ops-review --fixture-message 'do the Friday roundup for the board'"]
}

ops: "learning record": {
	summary: "Trace a message or a run, with what came of it"
	effect:  "write"
	output:  "wrapper"
	result:  "LearningTrace"
	#args: {
		#TraceArgs

		// Trace this run, in place of a message.
		from_runtime_run?: #ID
		// What came of it.
		outcome: enum.TraceOutcome | *"unknown"
		// What the user said of it, in your words.
		feedback_summary?: #Summary
	}
	view: _traceView
	examples: ["omh learning record --outcome useful review this pull request"]
}

ops: "learning list": {
	summary: "List the traces"
	effect:  "read"
	output:  "wrapper"
	result:  "TraceList"
	#args: {
		// The most to show, newest first.
		limit?: int & >=1
	}
	view: {tables: [{rows: "traces", columns: ["trace_id", "outcome", "selected.workflow"]}, {rows: "errors"}], empty: "No trace is on record."}
	examples: ["omh learning list"]
}

ops: "learning show": {
	summary: "Show one trace"
	effect:  "read"
	output:  "wrapper"
	result:  "LearningTrace"
	#args: {#TraceRef}
	view: _traceView
	examples: ["omh learning show <trace-id>"]
}

ops: "learning eval": {
	summary: "Hold a trace against a rubric"
	doc:     "Exits 1 when a check fails."
	effect:  "write"
	output:  "wrapper"
	result:  "TraceEval"
	#args: {
		#TraceRef

		// The rubric.
		rubric: enum.Rubric | *"default"
		#LearningPreview
	}
	view: {title: "{trace_id}: {status}", tables: [{rows: "checks", columns: ["status", "name"]}]}
	examples: ["omh learning eval <trace-id>"]
}

ops: "learning candidate": {
	summary: "Propose a change from a trace"
	effect:  "write"
	output:  "wrapper"
	result:  "ImprovementCandidate"
	#args: {
		#TraceRef

		// The rubric to evaluate it by.
		rubric: enum.Rubric | *"default"
		// What it would change.
		target_type: enum.ImprovementTarget | *"workflow_rubric"
		// A title for it.
		title?: #Summary
		#LearningPreview
	}
	view: {title: "{title}", facts: ["candidate_id", "status", "target_type", "failed_checks", "fixture_message"]}
	examples: ["omh learning candidate <trace-id> --target-type skill"]
}

ops: "learning review": {
	summary: "List the candidates that wait for a person"
	doc:     "With --all it lists the decided ones too."
	effect:  "read"
	output:  "wrapper"
	result:  "ImprovementQueue"
	#args: {#LearningPage}
	view: {title: "{pending_count} to review", tables: [{rows: "candidates", columns: ["candidate_id", "status", "title"]}, {rows: "phrases"}, {rows: "errors"}], next: "next_action"}
	examples: ["omh learning review"]
}

ops: "learning review-candidate": {
	summary: "Approve, send back or reject a candidate"
	doc:     "Approving a routing candidate changes routing on this machine at once."
	effect:  "write"
	output:  "wrapper"
	result:  "ImprovementOutcome"
	#args: {
		#CandidateRef

		// What you decide.
		decision!: enum.ImprovementDecision
		// Who decided.
		reviewer_ref: #Ref | *"operator"
		// Why, or what should be done instead.
		review_note?: #Summary
	}
	view: _improvementView
	examples: ["omh learning review-candidate --decision approve"]
}

ops: "learning overlay list": {
	summary: "List the routes that you approved"
	effect:  "read"
	output:  "wrapper"
	result:  "RouteOverlay"
	#args: {}
	view: {tables: [{rows: "routes", columns: ["candidate_id", "workflow", "phrase"]}], empty: "No route has been approved."}
	examples: ["omh learning overlay list"]
}

ops: "learning overlay remove": {
	summary: "Withdraw a route that you approved"
	effect:  "write"
	output:  "wrapper"
	result:  "ImprovementOutcome"
	#args: {#CandidateRef}
	view: _improvementView
	examples: ["omh learning overlay remove <candidate-id>"]
}

ops: "learning proposal": {
	summary: "Draft a skill from an approved candidate"
	doc:     "The draft is a SKILL.md for you to finish. It is not installed."
	effect:  "write"
	output:  "wrapper"
	result:  "SkillProposal"
	#args: {
		#CandidateRef
		#LearningPreview
	}
	view: {title: "Draft of {draft.proposed_skill_name}", facts: ["written", "draft.path"], next: "next_action"}
	examples: ["omh learning proposal <candidate-id>"]
}

ops: "learning regression add": {
	summary: "Keep a trace's message as a case to replay"
	doc:     "Without --expected-workflow it expects what the trace expected, or else what it selected."
	effect:  "write"
	output:  "wrapper"
	result:  "RegressionCase"
	#args: {
		#TraceRef
		#ExpectationArgs
	}
	view: {title: "Case {case_id}", facts: ["fixture_message", "expected"]}
	examples: ["omh learning regression add <trace-id> --fixture-message 'review this pull request'"]
}

ops: "learning regression replay": {
	summary: "Route every case again"
	doc:     "Exits 1 when a case fails or cannot be read."
	effect:  "read"
	output:  "wrapper"
	result:  "RegressionReplay"
	#args: {
		// Only this many, newest first.
		limit?: int & >=1
	}
	view: {
		title: "{passed} passed, {failed} failed, {skipped} skipped"
		tables: [{rows: "results", columns: ["case_id", "status", "expected.workflow", "reason"]}, {rows: "errors"}]
	}
	examples: ["omh learning regression replay"]
}

ops: "learning audit": {
	summary: "Check the learning records against each other and the router"
	doc:     "Exits 1 when it finds something."
	effect:  "read"
	output:  "wrapper"
	result:  "LearningAudit"
	#args: {#LearningPage}
	view: {title: "{finding_count} problem(s) found", facts: ["traces", "candidates", "pending", "regression_cases", "learned_routes"], tables: [{rows: "findings"}]}
	examples: ["omh learning audit"]
}

ops: "learning export": {
	summary: "Write traces, candidates and cases for a maintainer"
	effect:  "write"
	output:  "wrapper"
	result:  "LearningExport"
	#args: {
		// Only this trace.
		trace_ids: [...#ID] @cli(flag=trace-id)
		#LearningPage

		// Also write the approved phrases, in the format of a skill's examples.txt.
		examples: bool | *false
		#LearningPreview
	}
	view: {facts: ["written", "trace_count", "example_count"], tables: [{rows: "paths"}]}
	examples: ["omh learning export --all --examples"]
}
