package spec

vocab: RoutingMode: {
	doc: "When a workflow may start."
	members: {
		auto:     "Whenever the router recognises a request for it."
		explicit: "Only when it is called by name."
	}
}

vocab: SkillProfile: {
	doc: "Which skills are on unless switched."
	members: {
		full: "Every skill."
		core: "The core skills."
	}
}

vocab: MemoryMode: {
	doc: "How a candidate becomes project memory."
	members: {
		off:            "Nothing is captured or recalled."
		"review-first": "A person approves each one."
		"auto-safe":    "One that raises no concern is approved at once."
	}
}
