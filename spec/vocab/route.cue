package spec

vocab: RouteAction: {
	doc: "What the router does with a message."
	members: {
		dispatch: "Start the selected workflow."
		clarify:  "Ask which of the best candidates is meant."
		fallback: "Answer directly: no workflow applies."
	}
}

vocab: Confidence: {
	doc: "How sure the router is of a workflow, weakest first."
	members: {
		low:    "A guess."
		medium: "Worth offering, but not starting unasked."
		high:   "Starting it is right more often than holding back."
	}
}

vocab: Language: {
	doc: "The languages that the router reads."
	members: {
		en: "English."
		ko: "Korean."
		ja: "Japanese."
		zh: "Chinese."
		es: "Spanish."
		fr: "French."
		de: "German."
	}
}

vocab: CompositionState: {
	doc: "Whether a request became an ordered workflow."
	members: {
		composed:           "Its parts need workflows of two or more families."
		not_compound:       "It asks for one kind of outcome."
		no_composable_path: "It has several parts, and no workflow fits any."
	}
}

vocab: CapabilityStatus: {
	doc: "Whether a step's skill can be used."
	members: {
		available: "It is on."
		missing:   "It is off."
	}
}
