package spec

// How a message is routed.
#RouteOptions: {
	// How many candidates to list.
	limit: int & >=1 | *3
	// The confidence that starting a workflow needs.
	min_confidence: enum.Confidence | *"high"
}

// The flag that asks for text. The command line reads it; a handler has no use for it.
#TextOutput: {
	// Print text, even when OMH_OUTPUT is json.
	as_text: bool | *false @cli(only,flag=summary)
}

ops: recommend: {
	summary: "Find the skill that fits a request"
	doc:     "The action is dispatch when the first workflow should start, clarify when the user should choose, and fallback when none is needed."
	effect:  "read"
	result:  "Recommendations"
	expose: ["cli", "plugin", "mcp"]
	#args: {
		// The request, in the user's words.
		message!: string @cli(words)
		// How many workflows to list.
		limit: int & >=1 | *5
	}
	view: {title: "{reason}", tables: [{rows: "recommendations", columns: ["skill", "score", "description"]}], next: "next"}
	examples: ["omh recommend the checkout test fails since yesterday, find out why"]
}

ops: "chat route": {
	summary: "Decide whether a message starts a workflow"
	doc:     "Nothing is stored without --record, and never the message."
	effect:  "write"
	result:  "RoutedMessage"
	#args: {
		#MessageInput
		#MessageSource
		#MessageMeta
		#RouteOptions

		// Add the prompt to forward, which holds the message.
		include_message: bool | *false
		// Begin a run that keeps the decision.
		record: bool | *false
		#TextOutput
	}
	view: {
		title: "{route.action}: {route.reason}"
		facts: ["route.confidence", "route.clarification", "runtime.run.run_id", "routing_prompt"]
		tables: [{rows: "route.recommendations", columns: ["skill", "score", "matched"]}]
	}
	examples: ["omh chat route --source discord review my pull request for bugs"]
}

ops: "chat route-hint": {
	summary: "Name the workflows worth mentioning to a model"
	effect:  "read"
	result:  "HintedMessage"
	#args: {
		#MessageInput
		#MessageSource
		#MessageMeta

		// How many workflows to name when the choice is open.
		max_hints: int & >=1 | *2
		// Add the text to put in the model's context.
		prompt_context: bool | *false
		// The user has written before in this chat, so a follow-up or a small order gets no text.
		later_turn: bool | *false
		#TextOutput
	}
	view: {title: "Route: {route_hint.action}", facts: ["prompt_context"], tables: [{rows: "route_hint.hints", columns: ["workflow", "confidence"]}]}
	examples: ["omh chat route-hint --prompt-context write a postmortem for the outage"]
}

ops: "hermes compose": {
	summary: "Order the workflows of a request for several outcomes"
	doc:     "Nothing is stored without --start."
	effect:  "write"
	result:  "Composition"
	#args: {
		#MessageInput

		// A condition that every step must keep to.
		constraints: [...#Summary] @cli(flag=constraint)
		// Who does the coding steps; not hermes, which narrates the workflow.
		coding_owner: enum.Executor | *"choose"
		// Make a goal of the steps, or of the playbook that fits a request for one outcome.
		start: bool | *false
	}
	view: {
		title: "{reason}"
		facts: ["constraints", "goal_id"]
		next: "next_action"
		tables: [{rows: "steps", columns: ["order as step", "capability as skill", "owner", "output"]}, {rows: "missing_capabilities"}]
	}
	examples: ["omh hermes compose research our competitors, then build a landing page"]
}
