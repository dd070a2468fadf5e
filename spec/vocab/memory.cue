package spec

vocab: MemoryType: {
	doc: "What kind of thing is remembered."
	members: {
		fact:      "Something that is so."
		decision:  "Something that was chosen."
		lesson:    "Something learned the hard way."
		procedure: "How something is done."
		episode:   "Something that happened."
	}
}

vocab: MemoryScopeKind: {
	doc: "Where a memory applies."
	members: {
		project:       "Anywhere in this project."
		run:           "In one run of this project."
		target:        "For one Hermes target in this project."
		thread:        "In one chat about this project."
		user:          "For one person in this project."
		"user-global": "In every project on this machine."
	}
}

vocab: MemoryState: {
	doc: "Where a memory stands."
	members: {
		pending_review: "It waits for a person."
		approved:       "It can be recalled."
		rejected:       "A person turned it down."
		retired:        "It was approved and no longer applies."
	}
}

vocab: MemoryEvent: {
	doc: "What can be decided about a memory."
	members: {
		approve: "Let it be recalled, or confirm that it still holds."
		reject:  "Turn it down."
		retire:  "Stop recalling it."
	}
}

vocab: MemoryRetention: {
	doc: "How long a memory is trusted, unless days are given."
	members: {
		volatile: "It expires after a week."
		standard: "It goes stale after ninety days."
		durable:  "It never goes stale."
	}
}

vocab: MemorySourceClass: {
	doc: "Where a memory's text came from."
	members: {
		omh_local:     "The user or the agent, on this machine."
		hermes_native: "Hermes' own memory."
		provider:      "A memory provider."
		external:      "A web page, a ticket or another outside text."
	}
}

vocab: MemoryConcern: {
	doc: "Why a candidate needs a person, even in auto-safe mode."
	members: {
		reads_as_instruction: "It tells the agent what to do."
		not_a_statement:      "It is not plainly a statement in a language that omh screens."
		mentions_credential:  "It speaks of a password or key."
		holds_link:           "It holds a link, whose target can change."
		outside_source:       "Its text came from outside."
		every_project:        "It would be recalled in every project."
		near_duplicate:       "It repeats or contradicts a memory on record."
	}
}

vocab: MemoryOmission: {
	doc: "Why a relevant memory is not in a recall pack."
	members: {
		stale:       "It is due to be confirmed."
		expired:     "Its time has run out."
		over_limit:  "The pack holds its number of records."
		over_budget: "It does not fit in the pack's bytes."
	}
}

vocab: RecallIntent: {
	doc: "How relevant memories are ordered."
	members: {
		auto:     "Newest first if the query asks for what is recent; else best first."
		default:  "Best first."
		temporal: "Newest first."
	}
}

vocab: MemoryToolAction: {
	doc: "What the model may do with project memory. Approval is not among them."
	members: {
		recall:  "Find approved memories."
		capture: "Propose a memory."
		status:  "Count what is on record."
	}
}

vocab: MemoryScreening: {
	doc: "What screening found in a candidate."
	members: {
		safe:         "It raises no concern."
		needs_review: "A person has to see it, in any mode."
	}
}

vocab: MemoryOutcome: {
	doc: "What a person decided about a candidate."
	members: {
		approved_manual: "They approved it."
		rejected:        "They turned it down."
	}
}
