package spec

vocab: VerifyState: {
	doc: "What the recorded commands show about the working tree as it is now."
	members: {
		verified:     "Every declared check passed on this tree or, where none is declared, a whole run of a test command did. No test was weakened."
		needs_review: "The checks pass, but tests have changed in a way that a person must accept."
		partial:      "Something passed, but not enough."
		failed:       "A command failed on this tree and has not passed since."
		stale:        "The tree has changed since the commands ran."
		none:         "No command is on record."
	}
}

vocab: CommandKind: {
	doc: "What a recognised command checks."
	members: {
		test:  "It runs tests."
		build: "It compiles or packages."
		lint:  "It checks style or types."
	}
}

vocab: CommandOutcome: {
	doc: "How a recorded command ended."
	members: {
		passed:    "It exited with status 0."
		failed:    "It exited with another status, or reported a failed test."
		timed_out: "It was stopped at its deadline, which counts as a failure."
	}
}

vocab: FindingChange: {
	doc: "How a test, or a file that judges the work, differs from the base."
	members: {
		removed: "It is gone."
		skipped: "It is there, and does not run."
		renamed: "It has another name."
		changed: "Its content is different."
		added:   "It is new, and can change what other tests do."
	}
}

vocab: ComparisonOutcome: {
	doc: "What the earlier tests did on the present code."
	members: {
		passed:  "They passed, so nothing was weakened."
		failed:  "They failed, in a copy in which the present tests pass."
		unknown: "They could not be run in a copy. Findings from the diff stand in."
	}
}

vocab: FileChange: {
	doc: "What happened to a path. A rename is a deletion and an addition."
	members: {
		added:    "The file is new."
		modified: "Its content or mode is different."
		deleted:  "The file is gone."
	}
}

vocab: Proof: {
	doc: "Whether the tests show a change."
	members: {
		proven:   "The present tests fail on the earlier code, and pass on the present code."
		unproven: "The present tests pass on the earlier code too."
		unknown:  "The present tests could not be tried on the earlier code."
	}
}
