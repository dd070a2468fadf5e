package spec

vocab: TargetType: {
	doc: "What an observation is about."
	members: {
		run:             "A run."
		wrapper_session: "A chat session. Only an event of release 3.0.0 says so, until it is moved to a run."
	}
}

vocab: RunStatus: {
	doc: "Where a run stands."
	members: {
		started:  "It has begun."
		prepared: "Its handoff is ready, and nothing has been seen to start."
		vocab.TerminalResult.members
		unknown: "Nobody has said."
	}
}

vocab: RunKind: {
	doc: "Why a run was recorded."
	members: {
		workflow_run:               "A workflow was used."
		prepared_coding_delegation: "Coding work was prepared for an executor."
	}
}

vocab: RunPrivacy: {
	doc: "What is kept of a run."
	members: metadata_only: "Summaries and references, and never a message."
}

vocab: RunPhase: {
	doc: "Whether a run has left preparation."
	members: {
		runtime:  "It is, or was, under way."
		prepared: "It is only prepared."
	}
}

vocab: RunObservation: {
	doc: "Whether anything of a run has been observed."
	members: {
		observed:              "Its journal holds an observation."
		not_observed:          "Its status is only the word of whoever recorded it."
		prepared_not_observed: "Its handoff is prepared, and no more is known."
	}
}

vocab: RunStep: {
	doc: "A step of a run, in order."
	members: {
		runtime_start:     "The executor or runtime started."
		worktree_creation: "A worktree was made for the work."
		worker_dispatch:   "The work was sent to a worker."
		worker_result:     "A worker ended."
		verification:      "The checks ran."
		review:            "A reviewer gave a verdict."
		ci:                "Continuous integration gave a verdict."
		merge_readiness:   "The change was found ready to merge."
		merge:             "The change was merged."
	}
}

vocab: RuntimeEvent: {
	doc: "What a runtime can report: a step, or an end to the whole of the work."
	members: {
		vocab.RunStep.members
		blocked:   vocab.TerminalResult.members.blocked
		failed:    vocab.TerminalResult.members.failed
		cancelled: vocab.TerminalResult.members.cancelled
	}
}

vocab: JournalEvent: {
	doc: "What a line of a journal records."
	members: {
		prepared_handoff_created:     "A handoff was prepared."
		runtime_start_observed:       vocab.RunStep.members.runtime_start
		worktree_creation_observed:   vocab.RunStep.members.worktree_creation
		executor_dispatch_observed:   vocab.RunStep.members.worker_dispatch
		executor_result_observed:     vocab.RunStep.members.worker_result
		verification_result_observed: vocab.RunStep.members.verification
		review_result_observed:       vocab.RunStep.members.review
		ci_result_observed:           vocab.RunStep.members.ci
		merge_gate_observed:          vocab.RunStep.members.merge_readiness
		merge_observed:               vocab.RunStep.members.merge
		blocked:                      vocab.TerminalResult.members.blocked
		failed:                       vocab.TerminalResult.members.failed
		cancelled:                    vocab.TerminalResult.members.cancelled
		wrapper_reported:             "A wrapper said what it saw of the turn."
		delegation_reported:          "A wrapper asked for delegation, or could not see its result."
		harness_step_reported:        "A step of the run's harness was reported."
		progress_reported:            "The executor was heard from."
	}
}

vocab: ObservationStatus: {
	doc: "What was seen of a step."
	members: {
		observed:     "It happened, and went well."
		blocked:      vocab.TerminalResult.members.blocked
		cancelled:    vocab.TerminalResult.members.cancelled
		failed:       vocab.TerminalResult.members.failed
		not_observed: "It was not seen."
		pending:      "It has begun, or is partly done, and has no verdict."
		not_required: "This work does not need it."
	}
}

vocab: Claim: {
	doc: "The most that can be said of some work, weakest first."
	members: {
		metadata_available:    "It is on record."
		handoff_prepared:      "A handoff is prepared."
		runtime_started:       "The executor started."
		executor_dispatched:   "The executor has the work."
		execution_observed:    "The executor completed it."
		verification_observed: "Its checks passed."
		review_observed:       "It passed review."
		ci_observed:           "It passed continuous integration."
		merge_ready:           "It is ready to merge."
		merged:                "It is merged."
	}
}

vocab: Step: {
	doc: "A step of a status card."
	members: {
		handoff:      "Handoff"
		execution:    "Execution"
		verification: "Verification"
		review:       "Review"
		ci:           "CI"
		merge_ready:  "Ready to merge"
		merged:       "Merged"
	}
}

vocab: StepState: {
	doc: "Where one step stands."
	members: {
		pending:      "It has no evidence that counts yet."
		ready:        "It is prepared and waits to be sent."
		complete:     "Its evidence, and that of every step that it needs, is on record."
		blocked:      vocab.TerminalResult.members.blocked
		failed:       vocab.TerminalResult.members.failed
		cancelled:    vocab.TerminalResult.members.cancelled
		not_required: "This work does not need it."
	}
}

vocab: Freshness: {
	doc: "Whether evidence still describes the working tree."
	members: {
		fresh:   "The tree is as it was."
		stale:   "The tree has changed."
		unknown: "There is no git working tree to compare."
	}
}

vocab: GateStatus: {
	doc: "The verdict of verification, a review or CI."
	members: {
		not_required: "This work does not need it."
		pending:      "It has begun and has no verdict."
		passed:       "It passed."
		failed:       "It ran and did not pass."
		blocked:      "Something is in its way."
		not_observed: "It was not seen."
	}
}

vocab: GateStateStatus: {
	doc: "What is on record of verification, a review, CI or a merge."
	members: {
		vocab.GateStatus.members
		cancelled: "It was stopped."
		stale:     "It ran on a working tree that has changed since."
		not_ready: vocab.MergeStatus.members.not_ready
		ready:     vocab.MergeStatus.members.ready
		merged:    vocab.MergeStatus.members.merged
	}
}

vocab: CommitLookup: {
	doc: "What omh found when it looked for a merge's commit."
	members: {
		on_target_branch:     "the commit is on the target branch"
		not_on_target_branch: "the commit is not on the target branch"
		not_found:            "the commit is not in the run's repository"
	}
}

vocab: MergeStatus: {
	doc: "Where a merge stands."
	members: {
		not_ready:    "The change cannot be merged yet."
		ready:        "The change can be merged."
		merged:       "The change is merged."
		blocked:      "Something is in the way of the merge."
		not_observed: "It was not seen."
	}
}

vocab: DelegationResult: {
	doc: "What became of delegated work."
	members: {
		vocab.TerminalResult.members
		not_available: "The host could not delegate."
		not_observed:  "No result was seen."
	}
}

vocab: CompletionStatus: {
	doc: "How a wrapper's turn ended."
	members: {
		started: "It has begun."
		vocab.TerminalResult.members
		unknown: "The wrapper cannot tell."
	}
}

vocab: StatusNextAction: {
	doc: "What some work waits for."
	members: {
		prepare_coding_delegation:       "Prepare a handoff, or record that the work started."
		record_harness_step:             "Do the next step of the run's harness, and record it."
		dispatch_to_executor:            "Send the work to the executor."
		wait_for_executor_evidence:      "Wait for the executor's result."
		record_verification_evidence:    "Run the checks and record their result."
		record_review_evidence:          "Get a review and record its verdict."
		record_ci_evidence:              "Record the verdict of CI."
		record_merge_readiness:          "Record whether the change is ready to merge."
		surface_executor_blocker:        "Say why the executor did not complete the work."
		surface_review_blocker:          "Say what the review found."
		surface_ci_blocker:              "Say why CI did not pass."
		surface_merge_blocker:           "Say what is in the way of the merge."
		surface_executor_cancellation:   "Say that the work was stopped, and decide whether to send it again."
		report_completion_with_evidence: "Report the work as done, with its evidence."
		report_merge_ready:              "Report that the change is ready to merge."
		report_merged:                   "Report that the change is merged."
	}
}

vocab: LifecycleStatus: {
	doc: "Where some work stands, in one word."
	members: {
		not_prepared:             "Nothing is prepared or started"
		prepared:                 "Prepared, not yet sent"
		dispatched:               "With the executor"
		awaiting_step:            "Waiting for its next step"
		awaiting_verification:    "Waiting for verification"
		awaiting_review:          "Waiting for review"
		awaiting_ci:              "Waiting for CI"
		awaiting_merge_readiness: "Waiting for the merge check"
		blocked:                  "Blocked"
		failed:                   "Failed"
		cancelled:                "Cancelled"
		reportable:               "Done"
		merge_ready:              "Ready to merge"
		merged:                   "Merged"
	}
}

vocab: StatusSeverity: {
	doc: "How a status card should look."
	members: {
		neutral:   "Nothing is needed from the reader."
		attention: "The reader has something to do."
		blocked:   "The work is blocked or has failed."
		cancelled: "The work was stopped."
		success:   "The work is done."
	}
}

vocab: EffectAction: {
	doc: "Something that happened outside omh."
	members: {
		review_submitted: "A review landed on a change."
		ci_run:           "CI ran."
		merge:            "A branch moved."
	}
}

vocab: EffectTarget: {
	doc: "What an external effect acted on."
	members: {
		code_review: "A review."
		ci_provider: "A CI service."
		repository:  "A repository."
	}
}

vocab: EffectSurface: {
	doc: "What reported an external effect."
	members: {
		runtime_review_record: "`omh runtime review`."
		runtime_ci_record:     "`omh runtime ci`."
		runtime_merge_record:  "`omh runtime merge`."
	}
}

vocab: EffectResult: {
	doc: "What is known of an external effect."
	members: {
		requested: "It is needed and has no receipt. No receipt holds this."
		attempted: "It was tried, and no outcome was seen."
		succeeded: "It succeeded, and the receipt names it."
		failed:    "It failed."
		unknown:   "It was said to succeed, but nothing names it."
	}
}
