package spec

vocab: ModelSlot: {
	doc: "A kind of task that has its own order of models: twelve categories, a role, a domain and the last resort."
	members: {
		ultrabrain:           "The hardest reasoning."
		architect:            "System design."
		deep:                 "A demanding problem."
		"deep-work":          "A long, demanding task."
		capable:              "General work."
		"unspecified-high":   "Unclassified and harder."
		"unspecified-low":    "Unclassified and easier."
		quick:                "Fast and cheap."
		"simple-work":        "Routine work."
		writing:              "Prose and documentation."
		"visual-engineering": "Building an interface."
		artistry:             "Creative visual work."
		main:                 "The role of Hermes' main model."
		x_platform_data:      "The domain of data from X."
		any:                  "The last resort, once every other chain is exhausted."
	}
}

vocab: ModelRole: {
	doc: "What a subagent is for."
	members: {
		brain:          "Planning and hard decisions."
		implementation: "Writing code."
		design_visual:  "Interfaces and images."
		review:         "Reviewing a change."
		docs:           "Documentation."
		research:       "Finding things out."
	}
}

vocab: ReasoningEffort: {
	doc: "How long a model may think, least first."
	members: {
		off:     "Not at all."
		minimal: "As little as it can."
		low:     "Briefly."
		medium:  "The usual amount."
		high:    "At length."
		xhigh:   "At great length."
		max:     "As long as it can."
	}
}

vocab: ResearchDepth: {
	doc: "How far the research role goes."
	members: {
		shallow:  "A quick look, on the quick chain."
		standard: "The role's own chain."
		deep:     "A thorough study, on the deep chain."
	}
}

vocab: ModelRouteStatus: {
	doc: "How the choice of a model ended."
	members: {
		routed:           "A model is selected."
		owner_default:    "No model in the chains is known to be active, so the executor's default applies."
		choice_required:  "The model asked for is not known to be active, and no other takes its place."
		model_unrouted:   "No model, role, category or domain was given."
		no_model_catalog: "omh does not know which models this executor has."
		model_refused:    "The model asked for does not generate text."
	}
}

vocab: DiscoveryState: {
	doc: "What a program's settings say about models."
	members: {
		confirmed_active:  "The user assigned these models to work."
		observed_before:   "They are named, which does not show that they can be used."
		unobserved:        "There is no file, or it names none."
		truncated:         "The file is over the limits."
		layout_unverified: "The file is not in a layout that omh reads."
	}
}

vocab: ChainSection: {
	doc: "The key that holds a chain in a document of recommendation overrides."
	members: {
		categories:        "Kinds of task."
		role_suggestions:  "Roles."
		domain_affinities: "Domains."
		last_resort:       "The chain that follows all others."
	}
}

vocab: ChainOrigin: {
	doc: "Whose order of models is in effect."
	members: {default: "The shipped one.", override: "The user's."}
}

vocab: ModelSource: {
	doc: "Where a chosen model came from, if not from the chain for a kind of task."
	members: {requested_model: "The caller named it.", role_chain: "The executor's own order for the role."}
}

vocab: ModelReadiness: {
	doc: "Whether omh knows of a model that the user can use."
	members: {ready: "It does.", needs_confirmation: "It does not."}
}

vocab: AliasStatus: {
	doc: "What became of the edit to Hermes' model aliases."
	members: {
		preview:            "It was only shown."
		applied:            "It was made."
		unchanged:          "The aliases were set already."
		needs_confirmation: "No recommended model is known to be active, so there is no edit."
	}
}
