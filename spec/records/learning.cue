package spec

// Where a message went, or should have gone. The workflow oh-my-hermes stands for none.
#RouteTarget: {
	workflow?:    #ID
	harness?:     #ID
	next_action?: #ID
}

// One workflow attempt, without the words of its message.
#LearningTrace: {
	schema_version!:  "workflow_learning_trace/v1"
	trace_id!:        #ID
	created_at!:      #Time
	source!:          enum.Source
	source_ref?:      #Ref
	source_metadata?: #SourceMetadata
	mode!:            enum.InteractionMode
	executor!:        enum.Executor
	message_sha256?:  #Digest
	message_length?:  int
	route?:           #RouteDecision
	selected!:        #RouteTarget
	expected!:        #RouteTarget
	run_id?:          #ID
	// Whether the run's evidence supported completion when it was traced.
	run_completed?:    bool
	outcome!:          enum.TraceOutcome
	feedback_summary?: #Summary
	// The latest evaluation under each rubric.
	evals: [...#TraceEval]
}

// One check of an evaluation.
#RubricResult: {
	name!:   enum.RubricCheck
	status!: enum.CaseResult
}

// A trace held against a rubric.
#TraceEval: {
	schema_version!: "workflow_eval_result/v1"
	trace_id!:       #ID
	rubric!:         enum.Rubric
	status!:         enum.CaseResult
	checks: [...#RubricResult]
}

// A change that a person may approve.
#ImprovementCandidate: {
	schema_version!: "improvement_candidate/v1"
	candidate_id!:   #ID
	trace_id!:       #ID
	created_at!:     #Time
	status!:         enum.ImprovementState
	target_type!:    enum.ImprovementTarget
	title!:          #Summary
	selected!:       #RouteTarget
	expected!:       #RouteTarget
	// The phrase that approval would teach the router.
	fixture_message?: #Summary
	failed_checks: [...enum.RubricCheck]
	reviewer_ref?: #Ref
	review_note?:  #Summary
	reviewed_at?:  #Time
}

rules: ImprovementCandidate: [{when: "status", is: ["approved", "rejected", "needs_revision"], requires: ["reviewer_ref", "reviewed_at"]}]

// A message and where it should go.
#RegressionCase: {
	schema_version!: "regression_case/v1"
	case_id!:        #ID
	trace_id!:       #ID
	created_at!:     #Time
	// Without one, the case cannot be replayed.
	fixture_message?: #Summary
	expected!:        #RouteTarget
}

// A route that a person approved.
#LearnedRoute: {
	candidate_id!: #ID
	workflow!:     #ID
	// The fixture. Without one, only the very same message follows this route.
	phrase?: #Summary
	// The fixture's terms, which a variant shares.
	terms?: #Note
	// Of the message and of the fixture.
	digests: [...#Digest]
}

// The approved routes, which the router consults before its model.
#RouteOverlay: {
	schema_version!: "route_overlay/v1"
	routes: [...#LearnedRoute]
}

// A skill that was drafted from a candidate. It is not installed.
#SkillDraft: {
	draft_id!:            #ID
	candidate_id!:        #ID
	proposed_skill_name!: #ID
	created_at!:          #Time
	// Its text, in the form of a SKILL.md.
	path!: #Path
}

// Traces with their candidates and cases, without any fixture's words.
#LearningBundle: {
	schema_version!: "workflow_learning_export/v1"
	export_id!:      #ID
	created_at!:     #Time
	traces: [...#LearningTrace]
	candidates: [...#ImprovementCandidate]
	regression_cases: [...#RegressionCase]
}

stores: {
	LearningTraces: {doc: "Workflow attempts.", noun: "trace", record: "LearningTrace", path: "learning/traces/*.json"}
	ImprovementCandidates: {doc: "Proposed changes and their reviews.", noun: "candidate", record: "ImprovementCandidate", path: "learning/candidates/*.json"}
	RegressionCases: {doc: "Messages and where they should go.", noun: "regression case", record: "RegressionCase", path: "learning/regressions/*.json"}
	RouteOverlay: {doc: "The routes that a person approved.", noun: "route overlay", record: "RouteOverlay", path: "learning/overlay.json"}
	LearningBundles: {doc: "Exports for a maintainer.", noun: "learning export", record: "LearningBundle", path: "learning/exports/*/export.json"}
}

// The outcome of reporting a missed route.
#MissedRoute: {
	schema_version!:     "learning_missed_route_result/v1"
	status!:             enum.MissedRouteStatus
	recorded!:           bool
	learning_trace_ref!: #ID
	selected!:           #RouteTarget
	expected!:           #RouteTarget
	eval!:               #TraceEval
	candidate?:          #ImprovementCandidate
	regression_case?:    #RegressionCase
	next_action!:        string
}

// The traces on record, newest first.
#TraceList: {
	total!: int
	traces: [...#LearningTrace]
	errors: [...string]
}

// The candidates that wait for a person, newest first.
#ImprovementQueue: {
	pending_count!: int
	candidates: [...#ImprovementCandidate]
	// Each fixture, after its candidate's id.
	phrases: [...string]
	errors: [...string]
	next_action?: string
}

// The outcome of a decision about a candidate.
#ImprovementOutcome: {
	candidate?: #ImprovementCandidate
	// What the decision does to routing on this machine.
	effect!: string
}

// One regression case, routed again.
#ReplayedCase: {
	case_id!:  #ID
	status!:   enum.CaseResult
	expected!: #RouteTarget
	actual!:   #RouteTarget
	// Why it was skipped.
	reason?: string
}

// The regression cases, routed again.
#RegressionReplay: {
	schema_version!: "workflow_regression_replay/v1"
	status!:         enum.CaseResult
	total!:          int
	passed!:         int
	failed!:         int
	skipped!:        int
	results: [...#ReplayedCase]
	errors: [...string]
}

// Whether the learning records agree with each other and with the router.
#LearningAudit: {
	ok!:               bool
	traces!:           int
	candidates!:       int
	pending!:          int
	regression_cases!: int
	learned_routes!:   int
	finding_count!:    int
	findings: [...string]
}

// The outcome of drafting a skill.
#SkillProposal: {
	written!:     bool
	draft!:       #SkillDraft
	markdown!:    string
	next_action!: string
}

// The outcome of an export.
#LearningExport: {
	written!:     bool
	trace_count!: int
	// How many approved phrases the example files hold.
	example_count!: int
	paths: [...string]
	bundle!: #LearningBundle
}
