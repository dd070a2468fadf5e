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
		handoff_prepared:         "A run is prepared."
		prompt_handoff_prepared:  "A prompt is prepared."
		runtime_handoff_prepared: "A runtime handoff is prepared."
		running:                  "The executor has the work."
		executor_stopped:         "The executor was blocked, failed or was stopped."
		awaiting_verification:    "The checks have not passed."
		verified:                 "The checks passed, and no further gate is required."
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
		send_to_executor:           "Send a run's handoff."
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
		cleared_run:     "The gate cleared it for a run."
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
