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
	// The working tree that it was recorded in or moved to, for a run that has no handoff to say so.
	workspace?: #Path
}

// What a run's status needs to know of a prepared handoff.
#PreparedWork: {
	source?:          enum.Source
	action?:          #ID
	workflow?:        #ID
	harness?:         #ID
	executor_target?: enum.Executor
	// The chat session that it was prepared in.
	session_id?: #ID
	// The optional steps that this work must pass, such as review.
	required_gates?: [...enum.RunStep]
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
	// The step of the run's harness.
	step?: #ID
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
	// The checks pass on that tree, but tests have changed in a way that a person must accept. The status is pending.
	needs_review?: bool
	checks?: [...#CICheck] & list.MaxItems(limits.EvidenceItems.value)
	target_branch?: #Ref
	merge_commit?:  #Ref
	commit_lookup?: enum.CommitLookup
	// Set when the event is also the receipt of a review, a CI run or a merge.
	receipt_id?: #ID
	// All that is known of the working executor, after this report.
	progress?: #ProgressBinding
	handoff?:  #PreparedWork
	turn?:     #WrapperTurn
	// Where risky work started from.
	recovery?: #RecoveryAnchor
	// For a unit of a fanout or a goal: its attempt, as of this event.
	unit?: #UnitAttempt
	// The host could not delegate at all.
	unavailable?: bool
}

rules: Observation: [
	{when: "event", is: ["prepared_handoff_created"], requires: ["handoff"]},
	{when: "event", is: ["wrapper_reported"], requires: ["turn"]},
	{when: "event", is: ["progress_reported"], requires: ["progress"]},
	{when: "event", is: ["harness_step_reported"], requires: ["step"]},
]

// One surface's observation of one effect outside omh. It is evidence of that effect alone, and is read from the journal.
#EffectReceipt: {
	schema_version!: "external_effect_receipt/v1"
	receipt_id!:     #ID
	effect_id!:      #Ref
	run_id!:         #ID
	// The observation that it is read from.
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

stores: {
	Runs: {doc: "The envelope of each run.", noun: "run", record: "Run", path: "runtime/runs/*/run.json"}
	RunEvents: {doc: "The journal of each run.", noun: "run", record: "Observation", path: "runtime/runs/*/events.jsonl"}
}
