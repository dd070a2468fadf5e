package spec

vocab: TopologyMode: {
	doc: "How many Hermes agents share this omh home."
	members: {
		single_agent_target: "One."
		multi_agent_targets: "Several, so a change to skills or settings reaches more than one."
		unknown:             "None has been seen."
	}
}

vocab: TopologyTransition: {
	doc: "What a sighting changed."
	members: {
		none:                    "Nothing."
		initial_target_observed: "It was the first."
		single_to_multi:         "There was one agent, and now there are several."
		multi_to_single:         "There were several agents, and now there is one."
	}
}

// A Hermes home, or an agent within one that a wrapper named.
#HermesTarget: {
	// Follows from the home and the references.
	target_id!:   #ID
	hermes_home!: #Path
	agent_ref:    #Ref | *""
	target_ref:   #Ref | *""
	runtime_ref:  #Ref | *""
	// What saw it: setup, the plugin or a wrapper.
	source!:      #ID
	observed_at!: #Time
}

// The shape of the installation. It is setup evidence, and no proof that an agent is running.
#TargetTopology: {
	mode!:       enum.TopologyMode
	transition!: enum.TopologyTransition
	// True when the mode went from one agent to several, or back.
	changed!:            bool
	active_agent_count!: int & >=0
	known_target_count!: int & >=0
	current_target_id:   #ID | *""
}

// Every Hermes target that has been seen.
#TargetRegistry: {
	schema_version!:     "omh_target_registry/v1"
	last_seen_target_id: #ID | *""
	// A wrapper's own count of its agents, which outranks ours until a new target is seen.
	last_reported_agent_count?: int & >=1
	targets: {[string]: #HermesTarget}
	// As the last change left it.
	topology?: #TargetTopology
}

stores: Targets: {
	doc:    "The Hermes homes and agents that use this omh home."
	noun:   "target registry"
	record: "TargetRegistry"
	path:   "hosts/targets.json"
}
