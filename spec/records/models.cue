package spec

import "list"

#ModelID: _class.ModelID

classes: ModelID: {
	doc:       "A model's id, with or without its provider. One that looks like a secret is refused."
	expect:    "a model such as kimi-k3 or openrouter/moonshotai/kimi-k3"
	max:       200
	pattern:   #"^[A-Za-z0-9][A-Za-z0-9._:/@+\[\]-]*$"#
	forbid:    "://"
	treatment: "refuse"
}

// A model, and how long it should think.
#ModelChoice: {
	model!:           #ModelID
	reasoning_effort: enum.ReasoningEffort | *""
}

// The chains that the user has replaced.
#ChainOverrides: {
	schema_version!: "mixture_chain_overrides/v1"
	// By the name of the kind of task.
	categories: {[string]: [...#ModelChoice] & list.MaxItems(limits.ModelChainLength.value)}
}

stores: ChainOverrides: {
	doc:    "The user's own order of models for some kinds of task."
	noun:   "model chains file"
	record: "ChainOverrides"
	path:   "routing/model-chains.json"
}

// One model in a document of recommendation overrides.
#RecommendedModel: {
	model_alias!: #ModelID
	// Its family, if omh does not know it by its name.
	model_family?: #ID
	// Who should serve it, when several providers do.
	preferred_provider_families: [...#ID]
	// Why it is here. A route that picks it gives this as its reason.
	reasoning?:        #Summary
	reasoning_effort?: enum.ReasoningEffort
}

// A document that replaces chains for one call.
#RecommendationOverrides: {
	// model_recommendation_overrides/v2, or v1, which cannot have last_resort.
	schema_version!: #Key
	categories: {[string]: [...#RecommendedModel]}
	role_suggestions: {[string]: [...#RecommendedModel]}
	domain_affinities: {[string]: [...#RecommendedModel]}
	last_resort: {[string]: [...#RecommendedModel]}
}

// The order of models in effect for one kind of task.
#ChainState: {
	category!: enum.ModelSlot
	origin!:   enum.ChainOrigin
	chain: [...#ModelChoice]
	chain_text!: string
}

// The order of models for every kind of task.
#ModelChains: {
	schema_version!: "model_chain_state/v1"
	categories: [...#ChainState]
	path!: string
}

// The model for one executor and one kind of task.
#ModelPick: {
	executor_profile!:         enum.Executor
	role?:                     enum.ModelRole
	category?:                 enum.ModelSlot
	status!:                   enum.ModelRouteStatus
	selected_model:            string | *""
	selected_reasoning_effort: enum.ReasoningEffort | *""
	model_family?:             string
	// Where the model came from: a ModelSource, or the ModelSlot of a chain.
	provenance?: string
	// The models that could serve, in order. omh never switches to one itself.
	chain: [...#ModelChoice]
	// The models that were passed over because they are not known to be active.
	inactive_candidates: [...string]
}

// A prepared choice of model. It shows nothing about entitlement, quota or use.
#ModelRoute: {
	schema_version!: "coding_model_route/v2"
	#ModelPick
	reasons: [...string]
	// With --explain, the choice for each role.
	matrix?: [...#ModelPick]
}

// What one program's settings say about models.
#DiscoveredModels: {
	source!: string
	state!:  enum.DiscoveryState
	models: [...string]
}

// The executor that the user last chose for one route family.
#OwnerChoice: {
	// The workflow that the request was routed to.
	route_family!: #ID
	// Absent once it is reset.
	executor?:     enum.Executor
	reset_reason?: #Summary
	updated_at!:   #Time
}

// The executors that the user chose.
#OwnerChoices: {
	schema_version!: "coding_owner_choices/v1"
	routes: [...#OwnerChoice]
}

stores: OwnerChoices: {
	doc:    "The executor last chosen for each route family."
	noun:   "executor choices file"
	record: "OwnerChoices"
	path:   "routing/owner-choices.json"
}

// A name that Hermes' /model command takes.
#ModelAlias: {
	alias!: string
	model!: string
}

// Four separate inputs to the choice of a model. None shows entitlement or use.
#ModelRoutingStatus: {
	schema_version!: "model_routing_status/v1"
	status!:         enum.ModelReadiness
	// The models in Hermes' config, and those that the user's chains name with a provider.
	confirmed: [...string]
	discovery: [...#DiscoveredModels]
	aliases: [...#ModelAlias]
	// What Hermes would be given for each kind of task.
	categories: [...#ModelPick]
	owner_learning: [...#OwnerChoice]
	next_action?: string
}

// The outcome of forgetting an executor choice.
#ModelRoutingReset: {
	schema_version!: "model_routing_reset/v1"
	status!:         "reset"
	route_family!:   #ID
	// The executor that was remembered, if any.
	previous_state: enum.Executor | *""
	reason!:        #Summary
}

// The edit to Hermes' model aliases.
#ModelActivation: {
	status!:      enum.AliasStatus
	config_path!: string
	// What --model-config-digest takes.
	config_digest!: string
	aliases: [...#ModelAlias]
	// The lines that the edit inserts. Nothing else of the config is ever shown.
	lines: [...string]
	// Each of the user's aliases that is replaced, or that a recommendation gave way to.
	collisions: [...string]
	discovery: [...#DiscoveredModels]
}
