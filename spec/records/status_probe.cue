package spec

vocab: ProbeStatus: {
	doc: "What a probe found."
	members: {
		available:  "It is there, or was seen to work."
		missing:    "It is not there."
		unknown:    "What would tell could not be read."
		unverified: "It may work, and has not been seen to."
	}
}

vocab: ParityStatus: {
	doc: "How much of what a feature needs is available."
	members: {available: "All of it.", partial: "Some of it.", missing: "None of it."}
}

vocab: HermesReadinessStatus: {
	doc: "Whether omh can work in a Hermes home."
	members: {
		ready:          "Hermes was found, and omh is set up in it."
		needs_setup:    "Setup is incomplete."
		hermes_missing: "omh is set up, but Hermes was not found and has never run in this home."
	}
}

// One thing that the probe looked at.
#ProbedCapability: {
	name!:    enum.Capability
	status!:  enum.ProbeStatus
	message!: string
	// The file or folder that shows it; left out for a model.
	evidence?: string
}

// One kind of feature that comparable tools have.
#ParityRow: {
	id!:     string
	status!: enum.ParityStatus
	// The capabilities that it needs and lacks.
	lacking: [...enum.Capability]
}

// Those features, as this installation has them.
#ParityMatrix: {
	schema_version!: "omh_parity_matrix/v1"
	capabilities: [...#ParityRow]
}

// A step that closes some gaps.
#RoadmapAction: {
	kind!:  enum.GapKind
	label!: string
	capabilities: [...enum.Capability]
}

// What is left to do, with missing setup apart from missing evidence.
#GapRoadmap: {
	schema_version!: "omh_capability_gap_roadmap/v1"
	product_gaps: [...enum.Capability]
	evidence_gaps: [...enum.Capability]
	optional_or_host_unknowns: [...enum.Capability]
	next_actions: [...#RoadmapAction]
}

// A skill that team work needs.
#TeamSkill: {
	name!:                 string
	installed_for_hermes!: bool
}

// The kinds of event that recent runs have on record.
#TeamObservations: {
	targets_scanned!: int
	observed_events: [...enum.RuntimeEvent]
	errors: [...string]
}

// Whether Hermes has what it needs to lead workers. Being ready does not show that one ran.
#TeamReadiness: {
	schema_version!:        "omh_team_worker_readiness/v1"
	status!:                enum.ProbeStatus
	message!:               string
	installed_skill_count!: int
	skill_surfaces: [...#TeamSkill]
	// Left out of the probe, which reads no journal.
	observed_runtime?: #TeamObservations
	next_action?:      string
}

// What local evidence shows of omh and its hosts.
#Probe: {
	schema_version!: 1
	omh_home!:       string
	hermes_home!:    string
	capabilities: [...#ProbedCapability]
	plugin_distribution_ready!: bool
	plugin_runtime_observed!:   bool
	// The plugin's latest event shows it in use.
	plugin_runtime_active!: bool
	// It is installed, enabled and in use.
	native_integration_claim_ready!: bool
	mcp_host_session_observed!:      bool
	target_topology!:                #TargetTopology
	team_worker_readiness!:          #TeamReadiness
	parity_matrix?:                  #ParityMatrix
	capability_gap_roadmap?:         #GapRoadmap
}

// Something in a Hermes home.
#NativeSurface: {
	id!:               string
	status!:           enum.ProbeStatus
	required_for_omh!: bool
	message!:          string
}

// Whether a Hermes home has what omh needs.
#HermesReadiness: {
	schema_version!: "hermes_agent_readiness/v1"
	status!:         enum.HermesReadinessStatus
	omh_home!:       string
	hermes_home!:    string
	native_surfaces: [...#NativeSurface]
	next_actions: [...#RoadmapAction]
}
