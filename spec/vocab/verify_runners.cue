package spec

vocab: TestOutcome: {
	doc: "How one test ended."
	members: {
		passed:  "It ran and passed."
		failed:  "It failed, or an error stopped it."
		skipped: "It did not run, or was expected to fail."
	}
}

vocab: TestFormat: {
	doc: "A form in which test runners say what they did."
	members: {
		go:       "That of `go test`."
		pytest:   "That of pytest."
		unittest: "That of Python's unittest, which Django uses too."
		node:     "That of `node --test`, and TAP."
		jest:     "That of Jest."
		vitest:   "That of Vitest."
		cargo:    "That of `cargo test`."
		other:    "A line with totals from another runner, or JUnit XML."
	}
}

vocab: OutputMeaning: {
	doc: "What a line in the output of a test runner says."
	members: {
		totals:  "How many tests passed, failed and were skipped."
		passed:  "The named test passed."
		failed:  "The named test failed."
		skipped: "The named test was skipped."
		broken:  "The named file or package did not compile or load."
		started: "A runner has begun, so its totals must follow."
		empty:   "No test ran, in all or part of the project."
		refused: "The runner found no test, and exits with an error for that."
		misused: "The command names a target, script, path or option that does not exist."
		cut:     "A part of the output was left out."
	}
}

vocab: FileRole: {
	doc: "The part that a file plays when a change is judged."
	members: {
		code:     "It is judged."
		test:     "It holds tests."
		support:  "Tests use it: a fixture, a snapshot or a helper."
		settings: "It says which tests run, and how."
		mixed:    "A part of it holds tests or their settings, and the rest is code."
	}
}
