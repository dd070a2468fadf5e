package spec

vocab: VerifyState: {
	doc: "What the recorded commands show about the working tree as it is now."
	members: {
		verified: "Every declared check passed on this tree or, where none is declared, a whole run of a test command did."
		partial:  "Something passed, but not enough."
		failed:   "A command failed on this tree and has not passed since."
		stale:    "The tree has changed since the commands ran."
		none:     "No command is on record."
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
		failed:    "It exited with another status."
		timed_out: "It was stopped at its deadline, which counts as a failure."
	}
}
