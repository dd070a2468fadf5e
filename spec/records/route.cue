package spec

// A workflow that fits a message.
#Recommendation: {
	skill!: #ID
	// The name to load it by in Hermes.
	display!: #ID
	// The chance in a hundred that it is the workflow meant.
	score!:      int & >=0 & <=100
	confidence!: enum.Confidence
	// The words and shapes of the message that spoke for it.
	matched: [...#Summary]
	next_action!: #ID
	category!:    #ID
	hermes_role!: enum.Role
	description!: #Summary
}

// A task that is wider than, or beside, the workflow that carries it.
#TaskCard: {
	schema_version!: "omh_task_card/v1"
	#TaskOutline
}

// A routing decision in brief. It holds no word of the message.
#RouteDecision: {
	action!:         enum.RouteAction
	selected_skill!: #ID
	confidence!:     enum.Confidence
	// The best candidate's score less the second's.
	margin!: int
	candidates: [...#ID]
}

// What to do with a message.
#Route: {
	schema_version!: 1
	action!:         enum.RouteAction
	// The workflow to start; oh-my-hermes unless the action is dispatch.
	selected_skill!:   #ID
	selected_harness!: #ID
	// The best workflow, whatever the action.
	candidate_skill!:   #ID
	candidate_harness!: #ID
	confidence!:        enum.Confidence
	// The confidence that a dispatch needed.
	threshold!: enum.Confidence
	score!:     int & >=0 & <=100
	// The message called a skill or command by name.
	explicit!: bool
	// The second candidate is nearly as likely as the first.
	ambiguous!: bool
	reason!:    #Summary
	// What to ask or tell the user when nothing starts.
	clarification: #Summary | *""
	source!:       enum.Source
	language!:     enum.Language
	// What to tell Hermes.
	routing_instruction!: #Summary
	// The instruction with a {message} placeholder.
	routing_prompt_template!: #Note
	recommendations: [...#Recommendation]
	route_decision!:      #RouteDecision
	task_card?:           #TaskCard
	workflow_route_plan?: #RoutePlan
}

// One step of a route plan.
#RoutePlanStep: {
	order!:  int
	stage!:  enum.CapabilityFamily
	skill!:  #ID
	status!: enum.CapabilityStatus
}

// The workflows, in order, of a message that asks for several outcomes.
#RoutePlan: {
	// The first step's installed name.
	primary_skill!: #ID
	next_action!:   #ID
	stages: [...enum.CapabilityFamily]
	steps: [...#RoutePlanStep]
}

// The workflows that fit a message, the best first.
#Recommendations: {
	// The start of the message.
	query!:  string
	action!: enum.RouteAction
	reason!: #Summary
	recommendations: [...#Recommendation]
	// What to do with the answer.
	next!:                #Summary
	workflow_route_plan?: #RoutePlan
}

// A routed message.
#RoutedMessage: {
	route!:           #Route
	source_metadata!: #SourceMetadata
	// The template with the message in it; only with --include-message.
	routing_prompt?: string
	runtime?:        #RecordedRoute
}

// A workflow that a hint names.
#WorkflowHint: {
	// Its installed name.
	workflow!:    #ID
	next_action!: #ID
	confidence!:  enum.Confidence
}

// The workflows worth mentioning to a model.
#RouteHint: {
	action!:          enum.RouteAction
	primary_workflow: #ID | *""
	hints: [...#WorkflowHint]
}

// A hint for one message. It holds no word of the message.
#HintedMessage: {
	schema_version!:  "chat_route_hint/v1"
	source!:          enum.Source
	source_metadata!: #SourceMetadata
	message_length!:  int
	route_hint!:      #RouteHint
	// The text to add to the model's context; only with --prompt-context, and only when there is a hint.
	prompt_context?: string
}

// One step of a composed workflow.
#CompositionStep: {
	order!:             int
	step_id!:           #ID
	capability!:        #ID
	capability_family!: enum.CapabilityFamily
	capability_status!: enum.CapabilityStatus
	owner!:             enum.Executor
	// The parts of the request that it serves, then what the step before gives it.
	inputs: [...string]
	output!:            #Summary
	evidence_boundary!: #Summary
}

// A capability that a composed workflow needs and that is off.
#MissingCapability: {
	capability!: #ID
	reason!:     #Summary
}

// The ordered workflow that a request for several outcomes asks for. Nothing in it has run.
#Composition: {
	schema_version!: "workflow_composition/v1"
	composition_id!: #ID
	state!:          enum.CompositionState
	reason!:         #Summary
	coding_owner!:   enum.Executor
	constraints: [...#Summary]
	steps: [...#CompositionStep]
	missing_capabilities: [...#MissingCapability]
	catalog_revision!: #Digest
	// The goal that --start made.
	goal_id?: #ID
	// The playbook that the goal follows, for a request that is not composed.
	playbook?:    #ID
	next_action?: #Summary
}

// How the message that began a run was routed. It holds no word of the message.
#RunRouting: {
	schema_version!: "routing_decision/v1"
	#RouteDecision
	selected_harness!: #ID
	candidate_skill!:  #ID
	threshold!:        enum.Confidence
	score!:            int & >=0 & <=100
	explicit!:         bool
	ambiguous!:        bool
	reason!:           #Summary
	source!:           enum.Source
	#MessageMeta
	message_sha256!: #Digest
	message_length!: int
	updated_at!:     #Time
}

stores: RunRoutings: {
	doc:    "The routing decision of each run that `omh chat route --record` began."
	noun:   "routing decision"
	record: "RunRouting"
	path:   "runtime/runs/*/routing.json"
}

// What --record stored.
#RecordedRoute: {
	run!:     #Run
	routing!: #RunRouting
}
