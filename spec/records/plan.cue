package spec

import "list"

// What a plan says, section by section. Open questions are not among it.
#PlanContent: {
	// The request, without secrets.
	task_statement!: string
	goals: [...string]
	non_goals: [...string]
	clarified_assumptions: [...string]
	files: [...string]
	steps: [...string]
	risks: [...string]
	acceptance_criteria: [...string]
	verification_plan: [...string]
	// What is still to be filled in.
	open_questions: [...string]
}

// A scaffold: what is known of a request, and the questions that are left.
#PlanDraft: {
	status!:               enum.PlanStatus
	planning_mode!:        string
	recommended_workflow!: string
	recommended_harness!:  string
	#PlanContent
	review_gate!:    #PlanReviews
	quality_gate!:   #PlanQuality
	deep_interview!: #PlanInterview
}

// Who has reviewed a plan. omh runs no reviewer.
#PlanReviews: {
	architect!: enum.PlanReview
	critic!:    enum.PlanReview
}

// How near a plan is to a handoff.
#PlanQuality: {
	readiness!: enum.PlanReadiness
	// True when the work is coding and has acceptance criteria.
	coding_handoff_ready!: bool
}

// The one question that a weak request is blocked on.
#PlanInterview: {
	required!: bool
	question!: string
}

// What a wrapper does next with a plan.
#PlanWrapperContract: {
	schema_version!:  "hermes_plan_wrapper/v1"
	current_step!:    enum.PlanAction
	next_action!:     enum.PlanAction
	message_field!:   "plan.task_statement"
	plan_artifact?:   #PlanArtifact
	coding_delegate!: #PlanDelegation
}

// How to hand a plan off once it is accepted.
#PlanDelegation: {
	available!:                bool
	requires_plan_acceptance!: true
	argv_template: [...string]
	// Where that command's result has the run's id.
	recorded_run_field!: "runtime.run.run_id"
}

// A file that omh wrote.
#PlanArtifact: {
	kind!:   enum.PlanFileKind
	path!:   string
	status?: enum.PlanStatus
	sha256?: string
	// The note that goes with a blocked plan.
	context_path?: string
}

// The answer to a request for a plan.
#HermesPlan: {
	schema_version!:  "hermes_plan/v1"
	source!:          enum.Source
	source_metadata!: #SourceMetadata
	recommendations: [...#Recommendation]
	plan!:             #PlanDraft
	wrapper_contract!: #PlanWrapperContract
	artifact?:         #PlanArtifact
	// The next step, for a person.
	next?: string
}

// One decision about a plan.
#PlanEvent: {
	schema_version!: "plan_event/v1"
	event!:          enum.PlanDecision
	plan_artifact!:  #Path
	plan_status!:    enum.PlanStatus
	// Of the file, as the decision left it.
	sha256!: #Digest
	// For a review: who gave it, and their verdict.
	reviewer?:    enum.PlanReviewer
	review?:      enum.PlanReview
	summary:      #Summary | *""
	observed_at!: #Time
}

// A plan after a decision.
#PlanDecided: {
	artifact!:      #PlanArtifact
	journal_event!: #PlanEvent
	review_gate!:   #PlanReviews
	acceptance_criteria: [...string]
	open_questions: [...string]
	context_pack?: #PlanArtifact
	next?:         string
}

// What a handoff keeps of its plan, besides the criteria and checks.
#FollowedPlan: {
	path!:   #Path
	sha256!: #Digest
	status!: enum.PlanStatus
	// Its non-goals, goals, assumptions, steps and risks, each under its label.
	points: [...#Summary]
}

// Reviewed context for a handoff. It points at files and copies none.
#ContextPack: {
	schema_version!:  "handoff_context_pack/v1"
	executor_target!: enum.Executor
	included_context: [...#ContextItem] & list.MaxItems(limits.PlanItems.value)
	// The plan that it stands for.
	metadata?: #ContextPlan
}

// One thing that an executor should know.
#ContextItem: {
	item_id!:      #ID
	summary!:      #Summary
	artifact_ref?: #Path
}

// An accepted plan, pinned by its content.
#ContextPlan: {
	plan_artifact_path!:   #Path
	plan_artifact_sha256!: #Digest
}

// A what-if on an accepted plan. It has no status, because it is not a plan.
#PlanVariant: {
	schema_version!:     "plan_variant/v1"
	variant_id!:         #ID
	variant_digest!:     #Digest
	name!:               #Summary
	rationale:           #Summary | *""
	parent_plan_path!:   #Path
	parent_plan_sha256!: #Digest
	deltas: [...#VariantDelta]
	// The deltas, one line each.
	changed_inputs: [...#Summary]
	inherited_refs: [...#VariantRef]
	refs_requiring_reevaluation: [...#VariantRef]
	next_handoff!: #VariantChoice
	created_at!:   #Time
}

// One input that a variant changes.
#VariantDelta: {
	dimension!:     enum.VariantDimension
	label!:         #Summary
	parent_value!:  #Summary
	variant_value!: #Summary
}

// Something that the parent plan rests on.
#VariantRef: {
	kind!: enum.VariantRefKind
	ref!:  #Summary
}

// The choice that a variant leaves to the user.
#VariantChoice: {
	decision!: "undecided"
	// The parent's digest, then the variant's.
	candidates: [...#Digest]
}

// The answer to `hermes plan-variant`.
#PlanVariantShown: {
	variant!:  #PlanVariant
	artifact?: #PlanArtifact
}

stores: {
	PlanEvents: {doc: "Every decision about a plan.", noun: "plan journal", record: "PlanEvent", path: "runtime/journal/plan_events.jsonl"}
	PlanContexts: {doc: "The context pack of each accepted plan.", noun: "context pack", record: "ContextPack", path: "runtime/plan-context/*.json"}
	PlanVariants: {doc: "Plan variants.", noun: "plan variant", record: "PlanVariant", path: "plan-variants/*.json"}
}
