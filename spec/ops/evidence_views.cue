package spec

groups: evidence: "Judge claims that omh did not observe"

// The arguments that bound a listing.
#ListWindow: {
	// Only the latest so many.
	limit: int & >=1 | *50
	// All of them, whatever the limit.
	all: bool | *false
}

ops: "runtime status": {
	summary: "Show where evidence is kept, and the latest run"
	effect:  "read"
	output:  "wrapper"
	result:  "RuntimeStatus"
	#args: {}
	view: {
		facts: ["runtime_dir as kept in", "state.last_run_id as latest run", "state.lifecycle.lifecycle_status as status", "state.lifecycle.safe_summary as evidence", "state_error"]
		tables: [{rows: "journal_errors"}]
	}
	examples: ["omh runtime status"]
}

ops: "runtime runs": {
	summary: "List the latest runs"
	effect:  "read"
	output:  "wrapper"
	result:  "RunList"
	#args: {
		#ListWindow
	}
	view: {tables: [{rows: "runs", columns: ["run_id as run", "status", "lifecycle.safe_summary as evidence"]}, {rows: "errors"}], empty: "No run is on record."}
	examples: ["omh runtime runs --limit 10"]
}

ops: "runtime show": {
	summary: "Show all that is stored about a run"
	effect:  "read"
	output:  "wrapper"
	result:  "RunDetail"
	#args: {
		// The run.
		run_id!: #ID @cli(arg)
		// Only the latest so many records of each ledger.
		limit: int & >=1 | *20
		// All of them, whatever the limit.
		full: bool | *false
	}
	view: {
		title: "{run.run_id}"
		facts: ["run.status", "lifecycle.safe_summary as evidence", "run.trigger", "run.inputs_summary", "run.outputs_summary", "run.verification_summary"]
		tables: [{rows: "events", columns: ["timestamp", "message"]}, {rows: "errors"}]
	}
	examples: ["omh runtime show <run-id>"]
}

ops: "runtime delegation-status": {
	summary: "Say what a run's evidence supports"
	effect:  "read"
	output:  "wrapper"
	result:  "DelegatedStatus"
	#args: {
		#EvidenceTarget
	}
	flags: [_oneRun]
	view: {
		title: "{headline}"
		facts: ["run_id", "session_id", "lifecycle_status", "claim", "blocking_reason"]
		tables: [{rows: "steps", columns: ["label as step", "state", "detail"]}, {rows: "integrity.warnings"}]
		next: "next_command"
	}
	examples: ["omh runtime delegation-status --run <run-id>"]
}

ops: "runtime validate": {
	summary: "Check everything that omh stores"
	doc:     "It exits 1 if a file cannot be read or contradicts another. It changes nothing."
	effect:  "read"
	output:  "wrapper"
	result:  "RuntimeValidation"
	#args: {
		// Only this run.
		run?: #ID
	}
	view: {title: "Every record is sound: {ok}", tables: [{rows: "errors"}]}
	examples: ["omh runtime validate"]
}

ops: "runtime export": {
	summary: "Print the evidence store as JSON, redacted"
	doc:     "Redaction drops all free text and paths, and turns references into handles."
	effect:  "read"
	output:  "wrapper"
	result:  "RuntimeExport"
	#args: {
		// Redact, which is the default.
		redacted: bool | *false
		// Keep free text, paths and references. Secrets are never kept.
		no_redact: bool | *false
		#ListWindow

		// Only this run.
		run?: #ID
		// Only the envelope of each run.
		summary: bool | *false
	}
	flags: [{at_most_one: ["redacted", "no_redact"]}]
	view: {
		title: "Add --json, or redirect to a file, to get the export"
		facts: ["export.run_count", "export.wrapper_session_count", "redacted"]
	}
	examples: ["omh runtime export --all"]
}

_ledgerFaults: [{rows: "store_errors"}]

ops: "runtime receipts": {
	summary: "List the receipts of reviews, CI runs and merges"
	effect:  "read"
	result:  "ReceiptList"
	#args: {
		// Only this run.
		run?: #ID
		#ListWindow
	}
	view: {
		title: "{receipt_count} receipt(s)"
		tables: [{rows: "receipts", columns: ["observed_result as result", "external_ref as named by", "effect_id as effect"]}, for t in _ledgerFaults {t}]
	}
	examples: ["omh runtime receipts"]
}

ops: "runtime approvals": {
	summary: "List people's answers to confirmations"
	doc:     "No command grants an approval: whoever typed it would be approving themselves."
	effect:  "read"
	result:  "ApprovalList"
	#args: {
		// Only this run or chat session.
		run?: #Ref
		#ListWindow
	}
	view: {
		title: "{receipt_count} answer(s)"
		tables: [{rows: "receipts", columns: ["decision", "live", "approved_action", "scope_ref", "run_id"]}, for t in _ledgerFaults {t}]
	}
	examples: ["omh runtime approvals"]
}

ops: "runtime decisions": {
	summary: "Say why requests were blocked or allowed"
	effect:  "read"
	result:  "DecisionHistory"
	#args: {
		// Only this run.
		run?: #ID
		// Only the blocks.
		blocked: bool | *false
		#ListWindow
	}
	view: {
		title: "{decision_count} decision(s), {blocked_count} blocked"
		tables: [{rows: "entries", columns: ["decided_at", "outcome", "explanation"]}, for t in _ledgerFaults {t}]
	}
	examples: ["omh runtime decisions --blocked"]
}

ops: "runtime action-readiness": {
	summary: "Say whether an external action can be done now"
	doc:     "The answer comes from what is on record. Nothing is probed, and no flag asserts readiness."
	effect:  "read"
	result:  "ReadinessReport"
	#args: {
		// What is wanted. An effect's id, such as ci:<run>, finds its receipts.
		outcome!: #Ref
		// The host or connector that it goes through.
		surface!: #Ref
		// What the user asked for, to show in place of the outcome.
		action?: #Summary
		// How many of the latest records to read from each ledger of host events.
		limit: int & >=1 | *20
	}
	view: {
		title: "{answer.action}: {answer.state}"
		facts: ["answer.evidence_tier", "answer.reason"]
		tables: [{rows: "answer.rejected_evidence"}, {rows: "store_errors"}]
		next: "answer.next_step"
	}
	examples: ["omh runtime action-readiness --outcome post-update --surface hermes"]
}

ops: "evidence sources": {
	summary: "Say what claims from outside sources can support"
	doc:     #"The input is a JSON list such as [{"claim": "...", "tier": "upstream_official", "claim_kind": "finding", "source_ref": "..."}], or an object with that list under "claims". It exits 1 if any claim is rejected."#
	effect:  "read"
	result:  "SourceTrustSummary"
	#args: {
		// The file of claims. Without one, standard input is read.
		file?: #Path @cli(arg)
	}
	view: {
		title: "The strongest kind of claim supported: {strongest_claim_kind}"
		tables: [{rows: "claims", columns: ["number", "tier", "claim_kind", "claim"]}, {rows: "rejected_claims", columns: ["number", "reason"]}]
	}
	examples: ["omh evidence sources <claims.json>"]
}

ops: "runtime artifacts": {
	summary: "Show which generated files are current, and which could go"
	doc:     "It is a dry run. `omh gc --apply` removes."
	effect:  "read"
	result:  "RetentionReport"
	#args: {
		// Try another window than the retention_days setting.
		retention_days?: int & >=1 & <=limits.RetentionDays.value
		// List at most so many of each sort.
		limit: int & >=1 | *200
		// All of them, whatever the limit.
		all: bool | *false
	}
	view: {
		title: "{eligible_count} item(s) could be removed, {retained_count} kept"
		tables: [{rows: "eligible", columns: ["id", "reason"]}, {rows: "retained", columns: ["id", "reason"]}, {rows: "errors"}]
		next: "next_action"
	}
	examples: ["omh runtime artifacts"]
}

ops: gc: {
	summary: "List, or remove, old finished runs and superseded files"
	doc:     "The retention_days setting says how old. Goals, memory, approvals, accepted plans and whatever is referenced always stay."
	effect:  "write"
	result:  "RetentionReport"
	#args: {
		// Remove what is listed.
		apply: bool | *false
	}
	view: {
		title: "{eligible_count} item(s) older than {retention_days} days, {removed_count} removed, {retained_count} kept"
		tables: [{rows: "eligible", columns: ["kind", "id"]}, {rows: "errors"}]
		next: "next_action"
	}
	examples: ["omh gc", "omh gc --apply"]
}

ops: "runtime report": {
	summary: "Write a page of goals, runs and their evidence"
	effect:  "write"
	result:  "ReportWritten"
	#args: {
		// The file to write. Only an earlier report is replaced.
		html!: #Path
		// Only this run, and no goals.
		run?: #ID
		#ListWindow
	}
	view: {title: "Wrote {path}", facts: ["goal_count", "run_count"], tables: [{rows: "errors"}]}
	examples: ["omh runtime report --html report.html"]
}
