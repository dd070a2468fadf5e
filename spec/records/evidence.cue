package spec

import "list"

// The envelope of a run. It is written once; when it is read, its journal brings its status up to date.
#Run: {
	schema_version!:      1
	run_id!:              #ID
	created_at!:          #Time
	updated_at!:          #Time
	skill!:               #ID
	harness!:             #ID
	trigger:              #Summary | *""
	status!:              enum.RunStatus
	artifact_kind!:       enum.RunKind
	phase!:               enum.RunPhase
	observation_status!:  enum.RunObservation
	privacy!:             enum.RunPrivacy
	inputs_summary:       #Summary | *""
	outputs_summary:      #Summary | *""
	verification_summary: #Summary | *""
}

// What the ladder needs to know of a prepared handoff.
#PreparedWork: {
	source?:          enum.Source
	action?:          #ID
	workflow?:        #ID
	harness?:         #ID
	executor_target?: enum.Executor
	// The optional rungs that this work must pass, such as review.
	required_gates?: [...enum.Rung]
	// What verification should show.
	expected?: [...#Summary]
}

// The working tree that an observation describes.
#TreeMark: {
	root!:        #Path
	fingerprint!: #Digest
}

// One check of a CI run.
#CICheck: {
	name!:   #Summary
	status!: enum.GateStatus
}

// What a wrapper saw of its own turn.
#WrapperTurn: {
	hermes_response_observed: bool | *false
	completion_status:        enum.CompletionStatus | *"unknown"
	unobserved_gaps: [...#Summary] & list.MaxItems(limits.EvidenceItems.value)
}

// One line of a journal. The journal is the only record of what happened; every status is projected from it.
#Observation: {
	schema_version!: "omh_observation_event/v1"
	event_id!:       #ID
	event!:          enum.JournalEvent
	status!:         enum.ObservationStatus
	basis!:          enum.Basis
	observed_at!:    #Time
	target_type!:    enum.TargetType
	target_id!:      #ID
	// The reviewer, or the CI provider.
	actor?:           #Summary
	runtime_profile?: enum.Executor
	participants?: [...#Summary] & list.MaxItems(limits.EvidenceItems.value)
	worktree_ref?: #Ref
	// Tells one worker's dispatch and result from another's.
	worker_ref?: #Ref
	evidence_refs: [...#Ref] & list.MaxItems(limits.EvidenceItems.value)
	summary: #Summary | *""
	tree?:   #TreeMark
	checks?: [...#CICheck] & list.MaxItems(limits.EvidenceItems.value)
	target_branch?: #Ref
	merge_commit?:  #Ref
	handoff?:       #PreparedWork
	turn?:          #WrapperTurn
	// Where risky work started from.
	recovery?: #RecoveryAnchor
	// The host could not delegate at all.
	unavailable?: bool
}

rules: Observation: [
	{when: "event", is: ["prepared_handoff_created"], requires: ["handoff"]},
	{when: "event", is: ["wrapper_reported"], requires: ["turn"]},
]

// One surface's observation of one effect outside omh. It is evidence of that effect alone.
#EffectReceipt: {
	schema_version!: "external_effect_receipt/v1"
	receipt_id!:     #ID
	effect_id!:      #Ref
	// The run, or the wrapper session.
	run_id!: #ID
	// The observation that it was minted from.
	event_id!:        #ID
	action!:          enum.EffectAction
	target_class!:    enum.EffectTarget
	acting_surface!:  enum.EffectSurface
	observed_result!: enum.EffectResult
	observed_at!:     #Time
	// What names the effect: a reference, a commit, or who acted.
	external_ref: #Ref | *""
	evidence_refs: [...#Ref] & list.MaxItems(limits.EvidenceItems.value)
	summary:                 #BareSummary | *""
	supersedes_receipt_ref?: #ID
}

rules: EffectReceipt: [{when: "observed_result", is: ["succeeded"], requires: ["external_ref"]}]

// A record that a ledger could not take, kept so that the gap is visible.
#MintFailure: {
	schema_version!: "mint_failure/v1"
	failed_at!:      #Time
	// What the record was about.
	subject_ref!: #Ref
	cause!:       #BareSummary
}

stores: {
	Runs: {doc: "The envelope of each run.", noun: "run", record: "Run", path: "runtime/runs/*/run.json"}
	RunEvents: {doc: "The journal of each run.", noun: "run", record: "Observation", path: "runtime/runs/*/events.jsonl"}
	SessionObservations: {
		doc:    "The journal of each wrapper session whose work has no run."
		noun:   "wrapper session"
		record: "Observation"
		path:   "runtime/wrapper_sessions/*/runtime_observations.jsonl"
	}
	EffectReceipts: {
		doc:    "Receipts, one ledger for each run or wrapper session that has any."
		noun:   "receipt ledger"
		record: "EffectReceipt"
		path:   "runtime/journal/external_effect_receipts/*.jsonl"
	}
	EffectMintFailures: {
		doc:    "The receipts that could not be stored."
		noun:   "mint failure"
		record: "MintFailure"
		path:   "runtime/journal/external_effect_mint_failures.jsonl"
	}
}
