package spec

vocab: Phrase: {
	doc:     "A message of the chat copy, with its English text."
	members: messages.en
}

vocab: InteractionMode: {
	doc: "How far to take a message."
	members: {
		auto:     "Plan coding work, and route anything else."
		route:    "Only pick a workflow."
		plan:     "Plan it, whatever it is."
		delegate: "Take it for coding work whose plan is accepted."
	}
}

vocab: RenderProfile: {
	doc: "How much Markdown a reply may use."
	members: {
		limited_markdown: "Code blocks and lists."
		rich_markdown:    "A bold headline too."
	}
}

vocab: SessionStatus: {
	doc: "Where a conversation stands. Those from running to merged are never stored: they are read from the work's journal."
	members: {
		reading:                  "A message is being read. No session rests here."
		clarifying:               "A question is open."
		routed:                   "It is Hermes' to answer, with or without a workflow."
		forwarded:                "It was passed to Hermes."
		plan_presented:           "A plan waits for a decision."
		plan_accepted:            "The plan is accepted."
		revision_requested:       "The user wants another plan."
		executor_choice_required: "The plan is accepted, and has no executor."
		executor_selected:        "It has an executor, and no handoff that can be sent."
		preparing:                "The gate is deciding. No session rests here."
		approval_required:        "A risky action is withheld."
		handoff_denied:           "The safety preflight denied it."
		handoff_prepared:         "A handoff that a wrapper may send is prepared."
		prompt_handoff_prepared:  "A prompt is prepared."
		runtime_handoff_prepared: "A runtime handoff is prepared."
		running:                  "The executor has the work."
		executor_stopped:         "The executor was blocked, failed or was stopped."
		awaiting_verification:    "The checks have not passed."
		reported_complete:        "The checks were reported to pass, and no further step is required."
		verified:                 "omh or the host saw the checks pass, and no further step is required."
		awaiting_review:          "A review is required and has not passed."
		awaiting_ci:              "CI is required and has not passed."
		awaiting_merge:           "Only the merge is left."
		merged:                   "The change is merged."
		cancelled:                "The user gave it up."
	}
}

vocab: ChatAction: {
	doc: "A button of a chat card."
	members: {
		"answer:clarify":           "Replace the request with a fuller one."
		choose_skill:               "Pick one of the workflows offered."
		dispatch_to_workflow:       "Pass the request to Hermes."
		present_plan:               "Go back to the plan."
		accept_plan:                "Accept the plan."
		revise_plan:                "Ask for another plan."
		choose_executor:            "Name the executor, or another one."
		prepare_handoff:            "Put the work before the gate."
		confirm_risky_action:       "Look for the person's answer. It approves nothing."
		send_to_executor:           "Send the handoff."
		open_executor_session:      "Say that the prompt was passed on."
		start_runtime:              "Send a runtime's handoff."
		show_prompt_handoff:        "Show the prompt."
		show_runtime_handoff:       "Show the runtime's prompt."
		attach_executor_session:    "Note the executor's own session id."
		record_executor_completed:  "Report that the executor finished."
		record_executor_blocked:    "Report that it is blocked."
		record_executor_failed:     "Report that it failed."
		record_executor_cancelled:  "Report that it was stopped."
		ask_hermes_verify:          "Have Hermes run the checks."
		record_verification_passed: "Report that the checks passed."
		record_verification_failed: "Report that they failed."
		record_review_passed:       "Report a review that passed."
		record_review_failed:       "Report a review that asks for changes."
		record_ci_passed:           "Report that CI passed."
		record_ci_failed:           "Report that CI failed."
		record_ci_not_required:     "Report that the project has no CI."
		record_merged:              "Report the merge."
		show_status:                "Show the card as it is now."
		cancel:                     "Give the request up."
	}
}

vocab: SessionEvent: {
	doc: "What moves a session: a button, or something that omh finds."
	members: {
		vocab.ChatAction.members
		found_question:  "The message needs clarifying."
		found_route:     "It needs no executor."
		found_plan:      "It has a plan."
		needs_executor:  "No executor is chosen."
		withheld:        "The gate wants an approval."
		denied:          "The gate denied it."
		cleared_run:     "The gate cleared it for a wrapper to send."
		cleared_prompt:  "The gate cleared it as a prompt."
		cleared_runtime: "The gate cleared it for a runtime."
	}
}

vocab: ActionInput: {
	doc: "What a button needs with it."
	members: {
		none:   "Nothing."
		choice: "The value of one of its options."
		text:   "The user's answer to its question."
	}
}

vocab: SessionDecision: {
	doc: "The last decision about a session's plan."
	members: {
		none:                    "There has been none."
		plan_accepted:           "It was accepted."
		plan_revision_requested: "Another was asked for."
		plan_cancelled:          "It was given up."
	}
}

vocab: CardKind: {
	doc: "What a chat card is for."
	members: {
		clarification: "It asks a question."
		ack:           "It says where the request goes."
		plan:          "It shows a plan."
		handoff:       "It is about sending the work."
		status:        "It says how the work stands."
		cancellation:  "The request was given up."
	}
}

vocab: CardMode: {
	doc: "How far a message has been taken."
	members: {
		route:    "To a skill."
		clarify:  "To a question."
		plan:     "To a plan."
		delegate: "To a handoff."
		status:   "The work has been sent."
	}
}

vocab: ChatNextAction: {
	doc: "What a conversation waits for."
	members: {
		answer_directly:       "Let the agent answer as usual."
		answer_clarification:  "Answer the question."
		dispatch_to_workflow:  "Pass the request to Hermes."
		forwarded:             "Nothing: Hermes has it."
		accept_or_revise_plan: "Decide on the plan."
		revise_plan:           "Say what should change."
		choose_executor:       "Name the executor."
		prepare_handoff:       "Put the work before the gate."
		confirm_risky_action:  "Wait for a person's answer."
		send_to_executor:      "Send the handoff."
		show_prompt_handoff:   "Show the prompt."
		show_runtime_handoff:  "Show the runtime's prompt."
		cancelled:             "Nothing: it was given up."
		vocab.StatusNextAction.members
	}
}

vocab: ButtonStyle: {
	doc: "How a button looks."
	members: {
		primary:   "It is the usual way on."
		secondary: "It is another choice."
		danger:    "It gives the work up."
	}
}

vocab: BodyBlockType: {
	doc: "A part of a card's body."
	members: {
		paragraph:  "omh's own words."
		code_block: "A user's text."
	}
}

vocab: SessionProducer: {
	doc: "What made a chat session."
	members: {
		wrapper_backend: "A wrapper, on the command line."
		plugin_tool:     "A model in Hermes, through omh_interact."
	}
}

vocab: ExecutorActivity: {
	doc: "How far a session's executor has come."
	members: {
		not_started: "There is no handoff."
		idle:        "The same, in a line of status."
		prepared:    "The handoff is not sent yet."
		running:     "It has the work."
		vocab.TerminalResult.members
	}
}

vocab: VerificationRequest: {
	doc: "Whether a session's checks were asked for."
	members: {
		not_requested: "Nobody has asked."
		requested:     "Hermes was asked to run them."
		observed:      "They have a result."
	}
}

vocab: ExecutorFact: {
	doc: "Whether a session has a handoff, a dispatch, or the executor's own session id."
	members: {
		prepared:     "It has a handoff."
		not_prepared: "It has no handoff."
		observed:     "A dispatch is on record."
		not_observed: "No dispatch is on record."
		attached:     "It has the id."
		not_attached: "It does not have the id."
	}
}

vocab: BriefingStepID: {
	doc: "The steps of a briefing that come before a status card's verification."
	members: {
		plan:                "The plan is accepted."
		handoff:             "The handoff is prepared."
		workspace_isolation: "The work has a worktree."
		dispatch:            "The work is sent."
		executor_result:     "The executor has ended."
	}
}
