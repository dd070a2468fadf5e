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
