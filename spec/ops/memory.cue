package spec

import "list"

groups: memory: "Keep and recall what is known about a project"

// The arguments that narrow a memory to part of a project.
#MemoryScopeArgs: {
	// Where it applies.
	scope_kind: enum.MemoryScopeKind | *"project"
	// The run, target, thread or user, for those kinds.
	scope_ref?: #Ref
}

// The arguments that name a candidate as a person saw it.
#MemoryTarget: {
	// The candidate, or its record. Without one, the only candidate that waits.
	candidate_id?: #ID @cli(arg)
	// Refuse unless the candidate still has this review_revision.
	candidate_revision?: #ID
}

ops: "memory capture": {
	summary: "Propose something to remember"
	doc:     "A secret is refused. In auto-safe mode a candidate that raises no concern is approved at once. Exits 1 when memory is off."
	effect:  "write"
	output:  "wrapper"
	result:  "MemoryCapture"
	#args: {
		// One sentence that stands on its own.
		summary?: string @cli(words)
		// What kind of thing it is.
		type: enum.MemoryType | *"fact"
		// Detail that goes with the summary.
		content?: string
		// Read the content from standard input, or the summary if none is given.
		stdin: bool | *false
		#MemoryScopeArgs

		// What proposed it.
		source: #Ref | *"cli"
		// The message, ticket or run that it came from.
		source_ref?: #Ref
		// Where its text came from.
		source_class: enum.MemorySourceClass | *"omh_local"
		// A word to find it by.
		tags: [...#Key] & list.MaxItems(16) @cli(flag=tag)
		// Stop recalling it this many days after approval.
		ttl_days?: int & >=1 & <=limits.MemoryDays.value
		// Ask for it to be confirmed this many days after approval.
		stale_after_days?: int & >=1 & <=limits.MemoryDays.value
		// How long it is trusted, unless days are given.
		retention_class: enum.MemoryRetention | *"standard"
		// A record that it was drawn from.
		derived_from: [...#Ref] & list.MaxItems(16)
		// Whose view it is.
		observer?: #Ref
		// Whom it is about. If that is an executor, only that one is told.
		observed?: #Ref
	}
	view: {title: "{candidate.summary}", facts: ["reason", "candidate.candidate_id", "candidate.status", "candidate.safety.review_reasons"], next: "next_action"}
	examples: ["omh memory capture --type decision --tag release We deploy on Thursdays only"]
}

ops: "memory review": {
	summary: "List the candidates that wait for a person"
	effect:  "read"
	output:  "wrapper"
	result:  "MemoryQueue"
	#args: {
		// Only this candidate or record, wherever it stands.
		candidate?: #ID
		// The most cards to show, oldest first.
		limit: int & >=1 | *20
	}
	view: {title: "{pending_count} to review", tables: [{rows: "cards", columns: ["candidate_id", "record_type as type", "summary"]}, {rows: "notes"}], next: "next_action"}
	examples: ["omh memory review"]
}

_memoryDecisionView: {
	title: "{candidate.status}: {candidate.summary}"
	facts: ["candidate.content", "record.record_id", "candidate.staleness.stale_after", "candidate.ttl.expires_at"]
	tables: [
		{rows: "conflicts", columns: ["id as in conflict with", "summary"]},
		{rows: "replaced", columns: ["id as replaced", "summary"]},
	]
	next: "next_action"
}

ops: "memory approve": {
	summary: "Let a candidate be recalled, or confirm a stale record"
	doc:     "It is refused in an agent's terminal. There, the person types `/omh approve <code>` in the chat."
	effect:  "write"
	output:  "wrapper"
	result:  "MemoryDecision"
	#args: {
		#MemoryTarget

		// Who decided.
		approved_by: #Ref | *"operator"
		// Retire the memories that it contradicts.
		replace: bool | *false
		// The memories that it seems to contradict hold as well.
		keep_both: bool | *false
	}
	flags: [{at_most_one: ["replace", "keep_both"]}]
	view: _memoryDecisionView
	examples: ["omh memory approve <candidate-id>"]
}

ops: "memory reject": {
	summary: "Turn a candidate down"
	effect:  "write"
	output:  "wrapper"
	result:  "MemoryDecision"
	#args: {
		#MemoryTarget

		// Who decided.
		rejected_by: #Ref | *"operator"
		// Why, for whoever proposes it again.
		reason?: #Summary
	}
	view: _memoryDecisionView
	examples: ["omh memory reject <candidate-id> --reason outdated"]
}

// The arguments of any recall.
#RecallQuery: {
	// What it should be about. Without a query, the newest are listed.
	query?: string @cli(words)
	#MemoryScopeArgs

	// The most records to return.
	limit: int & >=1 | *limits.RecallRecords.value
	// Also return records that are due to be confirmed.
	include_stale: bool | *false
}

ops: "memory recall": {
	summary: "Find the approved memories that bear on a query"
	doc:     "It returns nothing when nothing is relevant, and names the relevant records that it leaves out."
	effect:  "read"
	output:  "wrapper"
	result:  "RecallPack"
	#args: {
		#RecallQuery

		// Who the pack is for; what is about another executor is left out.
		executor: enum.Executor | *"generic"
		// Also search the memories scoped to this thread.
		session_id?: #Ref
		// The most characters of summaries and content.
		max_chars?: int & >=1
		// A handoff's budget, in place of that: the most bytes of records, as JSON.
		max_bytes?: int & >=1 @cli(hidden)
		// Also return retired and expired records.
		include_archived: bool | *false
		// How to order what is relevant.
		intent: enum.RecallIntent | *"auto"
		// Only memories held by this observer.
		observer?: #Ref
		// Only memories about this subject.
		observed?: #Ref
	}
	view: {
		title: "{record_count} recalled, {omitted_count} left out"
		tables: [{rows: "included_records", columns: ["record_id", "score", "summary"]}, {rows: "excluded_records", columns: ["record_id", "reason"]}, {rows: "freshness_warnings"}]
		empty: "No approved memory bears on that. With no words, `omh memory recall` lists the newest."
	}
	examples: ["omh memory recall deployment day"]
}

ops: "memory rejected-recall": {
	summary: "Find what was turned down, and why"
	effect:  "read"
	output:  "wrapper"
	result:  "RecallPack"
	#args: {
		#RecallQuery

		// Only candidates with this tag.
		tags: [...#Key] @cli(flag=tag)
	}
	view: {title: "{record_count} rejected, {omitted_count} left out", tables: [{rows: "included_records", columns: ["record_id", "reason", "summary"]}]}
	examples: ["omh memory rejected-recall deployment"]
}

ops: "memory retire": {
	summary: "Stop recalling one record, or all that have expired"
	effect:  "write"
	output:  "wrapper"
	result:  "MemoryRetirement"
	#args: {
		// The record. Without one, every expired record.
		record_id?: #ID @cli(arg)
		// Retire them. Without this, only list them.
		apply: bool | *false
		// Also delete its text from the disk, in any state and for good. Refused in an agent's terminal.
		erase: bool | *false
		// Also list what expires within this many days.
		window_days: int & >=0 & <=limits.MemoryDays.value | *7
	}
	flags: [{flag: "erase", needs: ["record_id"]}]
	view: {
		tables: [{rows: "records", columns: ["record_id as to retire", "summary"]}, {rows: "expiring_soon", columns: ["record_id as expiring soon", "expires_at", "summary"]}]
		facts: ["applied"]
		empty: "Nothing has expired."
		next:  "next_action"
	}
	examples: ["omh memory retire", "omh memory retire <record-id> --apply"]
}

ops: "memory status": {
	summary: "Count this project's memories"
	effect:  "read"
	output:  "wrapper"
	result:  "MemoryStatus"
	#args: {}
	view: {title: "Memory of {project}", facts: ["policy.mode", "active", "pending", "stale", "expired", "rejected", "retired", "path"], tables: [{rows: "errors"}], next: "next_action"}
	examples: ["omh memory status"]
}

groups: "memory project-identity": "Show what a project's memory is kept under"

ops: "memory project-identity init": {
	summary: "Show this project's id, which needs no setting up"
	effect:  "read"
	output:  "wrapper"
	result:  "ProjectIdentity"
	#args: {}
	view: title: "{identity}"
	examples: ["omh memory project-identity init"]
}

ops: "memory tool": {
	summary: "Recall this project's reviewed notes, or propose one for the user to approve"
	effect:  "write"
	expose: ["plugin"]
	tool:   "omh_memory"
	result: "MemoryToolResult"
	#args: {
		// What to do.
		action: enum.MemoryToolAction | *"recall"
		// The query, or the one sentence to remember.
		text?: string
		// For capture.
		type: enum.MemoryType | *"fact"
		// For capture: other words to find it by.
		tags: [...#Key] & list.MaxItems(16)
	}
}
