package spec

vocab: UnitPhase: {
	doc: "Where a unit of a fanout stands. A request to cancel is not a phase."
	members: {
		waiting:  "Its executor has not started."
		running:  "Its executor is at work, and a dispatch is watching."
		checking: "Its executor has ended, and its work is yet to be measured."
		ended:    "It has a result."
		detached: "Its executor is alive, but the dispatch that started it has gone."
		unknown:  "Its executor ended while no dispatch was watching."
	}
}

vocab: UnitVerification: {
	doc: "What the checks that omh ran showed."
	members: {
		passed:       "Every check passed on the committed work."
		needs_review: "The checks pass, but tests have changed in a way that a person must accept."
		failed:       "A check failed."
		unverified:   "No check ran on the work as it is."
	}
}

vocab: UnitReason: {
	doc: "Why a unit, or the final gate, does not count as verified."
	members: {
		not_dispatchable:        "omh starts only Codex and Claude Code."
		not_started:             "Its workspace or its executor could not be started."
		dependency_not_verified: "A unit that it needs is neither verified nor accepted."
		dependency_changed:      "A unit that it was built on has since changed or been rejected."
		merge_conflict:          "The work that it needs does not merge."
		cancel_requested:        "It was cancelled on request."
		interrupted:             "The dispatch was interrupted."
		timed_out:               "It was stopped at its deadline."
		executor_failed:         "The executor reported an error."
		executor_blocked:        "A usage limit or the executor's own permissions stopped it."
		no_final_event:          "The executor ended without saying that it had finished."
		empty_diff:              "The executor said that it had finished, but changed no file."
		out_of_scope:            "Files outside its scope changed."
		not_measured:            "omh could not commit or check the work."
		no_checks:               "Nothing checked it."
		check_failed:            "A check failed."
		check_changed_files:     "A check changed the files that it was checking."
		needs_packages:          "It needs packages that are not installed."
		needs_review:            "Tests have changed in a way that a person must accept."
		failing_before:          "The checks fail as they did before it began, so the goal's combined work decides."
		nothing_to_change:       "It found nothing left to change."
		target_moved:            "The branch that the work is for has moved since it was measured."
		branch_moved:            "Its branch has moved since it was measured."
	}
}

vocab: GoalExecutor: {
	doc: "An executor that omh can start by itself."
	members: {codex: "The Codex CLI.", "claude-code": "Claude Code."}
}

vocab: UnitDecision: {
	doc: "What was decided about the result of a unit."
	members: {
		accept: "The work is wanted."
		reject: "The work is not wanted."
		defer:  "The work is set aside for later."
	}
}

vocab: SandboxBackend: {
	doc: "What limits the writes of a process."
	members: {
		landlock: "The Linux kernel's Landlock, applied by omh."
		codex:    "Codex's own workspace-write sandbox."
		none:     "Nothing."
	}
}

vocab: ConfinementState: {
	doc: "How well it is known that writes were limited."
	members: {
		measured:   "A probe in the same sandbox could write inside and was refused outside."
		requested:  "A sandbox was asked for, but no probe showed that it holds."
		no_backend: "This machine has no sandbox for it."
	}
}

vocab: NetworkConfinement: {
	doc: "Whether the commands of an executor can reach the network."
	members: {
		denial_requested: "The executor's own sandbox was asked to deny it. omh does not probe that."
		open:             "Nothing limits it."
	}
}

vocab: UnitRunStatus: {
	doc: "What the journal of a unit's run shows."
	members: {
		not_observed: "It has no run yet."
		prepared:     "Its executor has not started."
		started:      "Its executor has started."
		completed:    "Its executor finished."
		blocked:      "Something was in its way."
		failed:       "Its executor failed."
		cancelled:    "It was stopped."
		unknown:      "The journal does not say."
	}
}
