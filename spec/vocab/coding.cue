package spec

vocab: WorkOwnerMode: {
	doc: "How work reaches its owner, which decides the handoff's contract."
	members: {
		external_executor:   "A wrapper may start the executor."
		prompt_only_handoff: "Someone passes on a prompt."
		runtime_handoff:     "A runtime with its own workers takes it."
		retained_hermes:     "No executor has it."
	}
}

vocab: DispatchPolicy: {
	doc: "Whether a wrapper may send a handoff."
	members: {
		prepare_only:        "It may only show it."
		ask_before_dispatch: "It may send it once the user says so."
	}
}

vocab: DelegationAction: {
	doc: "What to do with a request."
	members: {
		delegate: "Hand it to an executor."
		clarify:  "Ask what should change, and where."
		fallback: "It is not coding work; route it with `omh chat route`."
	}
}

vocab: CodingIntent: {
	doc: "What a request wants, broadly."
	members: {
		coding:      "New or corrected behaviour."
		cleanup:     "The same behaviour in better code."
		review:      "A verdict on code."
		planning:    "A plan."
		diagnostics: "A cause."
		docs:        "Documentation."
		unknown:     "Nothing that an executor could start on."
	}
}

vocab: TaskKind: {
	doc: "The kind of job, which chooses the prompt."
	members: {for name, kind in _taskKinds {(name): kind.lead}}
}

vocab: SelectionStatus: {
	doc: "How far the choice of an executor has come."
	members: {
		retained_hermes:          "No handoff was prepared."
		executor_choice_required: "The user must choose."
		handoff_prepared:         "An executor handoff is prepared."
		prompt_handoff_prepared:  "A prompt is prepared."
		runtime_handoff_prepared: "A runtime handoff is prepared."
	}
}

vocab: RecordStatus: {
	doc: "Why a request to record made no run."
	members: {
		blocked_requirements_missing:           "There is no handoff."
		record_skipped_until_executor_selected: "No executor is chosen."
	}
}

vocab: RecordNextAction: {
	doc: "What would lead to a run."
	members: {
		clarify_coding_request:      "Correct the request, or say more."
		select_executor_then_record: "Choose an executor, and ask again."
	}
}

vocab: IsolationStrategy: {
	doc: "Whether work should have a git worktree of its own."
	members: {
		same_workspace_ok:    "The current checkout will do."
		worktree_recommended: "A worktree would make it easier to abandon."
		worktree_required:    "Several workers will edit at once."
	}
}

vocab: IsolationRisk: {
	doc: "How much could go wrong, going by the wording. It is advice, and the gate never reads it."
	members: {low: "Little.", medium: "It touches something sensitive.", high: "It is wide, or hard to undo."}
}

vocab: ExecutorCapability: {
	doc: "Something that an executor may be able to do."
	members: {
		parallel_agents:             "Run several workers at once."
		worktree_isolation:          "Work in a git worktree of its own."
		background_work:             "Work with nobody attached."
		long_running_continuation:   "Continue across turns."
		scheduled_or_recurring_work: "Run on a schedule."
		browser_or_computer_use:     "Drive a browser or a desktop."
		visual_qa:                   "Judge screenshots."
		resumable_goal:              "Resume a goal after a stop."
		local_workflow:              "Run one workflow as its own skill. The scope names it."
		code_mode_batching:          "Batch tool calls in code."
		persistent_eval:             "Keep an interpreter between calls."
		tool_reentry:                "Call tools from inside a tool."
		for format in ["hashline", "patch", "str_replace"] {"edit_format_\(format)": "Edit in the \(format) format."}
		for kind in ["text", "image", "audio", "video", "document"] {"input_modality_\(kind)": "Take \(kind) input."}
	}
}

vocab: CapabilityEvidence: {
	doc: "What is known of a capability."
	members: {
		host_observed: "It was seen to work on this host."
		prepared:      "It is expected, and was not seen."
		unavailable:   "It was seen to be missing."
		unknown:       "Nothing is known."
	}
}

vocab: FitReason: {
	doc: "Why a requirement is met, unmet or unknown. Only the first is met, and only the second unmet."
	members: {
		host_observed_available:   "It was recently seen to work."
		host_observed_unavailable: "It was recently seen to be missing."
		no_capability_snapshot:    "The owner has no snapshot."
		capability_not_recorded:   "The snapshot does not mention it."
		evidence_prepared_only:    "It is only expected."
		evidence_status_unknown:   "The snapshot says unknown."
		evidence_scope_mismatch:   "The evidence is about another workflow."
		evidence_expired:          "The evidence is too old."
	}
}

vocab: FitVerdict: {
	doc: "Whether an owner can finish some work."
	members: {
		ready:    "Every requirement is met."
		unproven: "None is known to be unmet, and one is unknown."
		blocked:  "One is unmet."
	}
}

vocab: ReadinessStatus: {
	doc: "Whether an executor's program is here."
	members: {
		choice_required: "No executor is chosen."
		not_observed:    "It has not been probed recently."
		not_applicable:  "It has no program to probe."
		missing:         "Its program is not on PATH."
		blocked:         "Its program did not answer."
		ready:           "Its program answered."
	}
}

vocab: OwnerLane: {
	doc: "Which side of Hermes does the work."
	members: {
		hermes_native: "Hermes itself, with its own tools and models."
		maestro:       "An outside executor. Hermes coordinates, and executes nothing."
	}
}

vocab: IsolationReason: {
	doc: "Why an edit might want a worktree."
	members: {
		parallel_workers: "Several workers will edit at once."
		wide_change:      "It is wide, or hard to undo."
		sensitive_area:   "It touches logins, payments or the like."
	}
}

vocab: LocalSkillStatus: {
	doc: "Whether an executor has a skill of its own for some work."
	members: {
		unknown:              "Nothing shows it."
		observed_available:   "It was seen to have it."
		observed_unavailable: "It was seen to lack it."
	}
}

vocab: LocalSkillReason: {
	doc: "Why the prompt does, or does not, call an executor's own skill."
	members: {
		availability_not_observed:              "Nothing shows that it has the skill."
		candidate_observed_unavailable:         "It was seen to lack the skill."
		descriptor_only:                        "A prompt cannot call its skills."
		parent_handoff_prepare_only:            "The handoff may only be shown."
		observed_available_ask_before_dispatch: "It has the skill, and the prompt calls it."
	}
}

vocab: FitNextAction: {
	doc: "What to do about the fit of the executors."
	members: {
		confirm_named_owner_despite_capability_gap: "Ask whether to keep the named executor, which lacks something."
		prepare_handoff_for_named_owner:            "Go on with the named executor."
		choose_from_recommended_owners:             "Choose one of those that fit."
		record_capability_evidence:                 "Probe an executor, or record what it can do."
		confirm_owner_capability_gap:               "Ask whether to move the work to an executor that lacks something."
		prepare_handoff_for_new_owner:              "Go on with the new executor."
	}
}

vocab: ProbeCacheStatus: {
	doc: "Where an answer about readiness came from."
	members: {
		probed:         "The program was run just now."
		cached:         "It is an earlier answer."
		would_probe:    "The program would be run, but this is a dry run."
		not_applicable: "There is no program to run."
	}
}
