package spec

// What is known of one capability.
#CapabilityRecord: {
	status!: enum.CapabilityEvidence
	// Where it holds. For local_workflow: exactly profile, skill_id (one, or several with commas) and environment.
	scope?: {[string]: #BareSummary}
	evidence_ref?: #Ref
	observed_at?:  #Time
}

rules: CapabilityRecord: [{when: "status", is: ["host_observed"], requires: ["scope", "evidence_ref", "observed_at"]}]

// What is known of one executor's capabilities.
#CapabilitySnapshot: {
	schema_version!: "executor_capability_snapshot/v1"
	executor!:       enum.Executor
	recorded_at!:    #Time
	capabilities!: {[string]: #CapabilityRecord}
}

// A snapshot, and where it is kept.
#SnapshotResult: {
	snapshot!:      #CapabilitySnapshot
	snapshot_path?: string
	// Each capability in words.
	findings: [...string]
}

// Whether a snapshot can be used.
#SnapshotValidation: {
	valid!: bool
	errors: [...string]
	snapshot_path!: string
}

// The last probe of an executor, and its last usage limit.
#ExecutorSignals: {
	schema_version!: "executor_signals/v1"
	executor!:       enum.Executor
	probe?:          #ExecutorProbe
	limited_at?:     #Time
}

// What an executor's program did when asked for its version.
#ExecutorProbe: {
	status!:  enum.ReadinessStatus
	summary!: #BareSummary
	// Changes when the program is replaced.
	program_digest!: #Digest
	observed_at!:    #Time
}

stores: {
	CapabilitySnapshots: {doc: "The capabilities recorded for each executor.", noun: "capability snapshot", record: "CapabilitySnapshot", path: "coding/executor-capability-snapshots/*.json"}
	ExecutorSignals: {doc: "The last probe and usage limit of each executor.", noun: "executor signal", record: "ExecutorSignals", path: "coding/executor-signals/*.json"}
}

// Whether an executor seems usable here. It is not evidence of any work.
#ExecutorReadiness: {
	schema_version!: "executor_readiness/v1"
	#ReadinessBrief
	label!:        string
	cache_status!: enum.ProbeCacheStatus
	summary!:      string
	observed_at?:  #Time
	account!:      enum.AccountState
	limited_at?:   #Time
}

// How one owner stands on one requirement.
#RequirementFit: {
	capability!:  enum.ExecutorCapability
	reason_code!: enum.FitReason
}

// Whether the evidence about an owner covers some work. It does not say who the owner is.
#Fit: {
	verdict!: enum.FitVerdict
	met: [...enum.ExecutorCapability]
	unmet: [...enum.ExecutorCapability]
	unknown: [...enum.ExecutorCapability]
	capabilities?: [...#RequirementFit]
}

// One owner's fit.
#OwnerFit: {
	owner!: enum.Executor
	#Fit
}

// Which owners can finish some work. An owner that was named is kept whatever its fit.
#OwnerFitReport: {
	requirements: [...enum.ExecutorCapability]
	recommended_owners: [...enum.Executor]
	blocked_owners: [...enum.Executor]
	unproven_owners: [...enum.Executor]
	named_owner:           enum.Executor | *""
	named_owner_honoured!: bool
	named_owner_gap:       #Summary | *""
	// A member of FitNextAction.
	next_action!: #ID
	owners: [...#OwnerFit]
}

// Something that differs between two owners' handoffs.
#OwnerChange: {
	field!: #ID
	from!:  #Summary
	to!:    #Summary
}

// The move of prepared work to another owner, with the task unchanged.
#OwnerRetarget: {
	schema_version!:       "coding_owner_retarget/v1"
	from!:                 #OwnerFit
	to!:                   #OwnerFit
	task_contract_digest!: #Digest
	owner_specific_delta: [...#OwnerChange]
	required_by_owner_change: [...enum.ExecutorCapability]
	dropped_by_owner_change: [...enum.ExecutorCapability]
	// A member of FitNextAction.
	next_action!: #ID
}
