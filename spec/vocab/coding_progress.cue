package spec

vocab: ProgressStage: {
	doc: "What an executor was last seen doing. Progress is never a result."
	members: {
		executor_dispatched:          "The executor has started."
		repo_exploration:             "It is reading the code."
		running_no_diff_observed:     "It is working and has changed no file yet."
		diff_started:                 "It is changing files."
		tests_started:                "It is running tests."
		tests_failed:                 "A test run failed."
		tests_passed:                 "A test run passed, by its own account."
		executor_completed:           "It says that it has finished; the work is not verified yet."
		executor_blocked:             "It is blocked."
		executor_failed:              "It failed."
		executor_cancelled:           "It was stopped."
		reported_change_not_observed: "It reported changes, but the working tree shows none."
		progress_observed:            "It is still working."
		unmapped_source_event:        "It reported something that omh does not know."
	}
}

vocab: ProgressState: {
	doc: "Whether an executor is still being heard from."
	members: {
		active:  "It was heard from lately."
		stale:   "It has been silent for a while."
		expired: "It has been silent for a day."
		closed:  "It has ended."
	}
}
