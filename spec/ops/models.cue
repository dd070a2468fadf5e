package spec

groups: {
	"model-chains":         "Put your own model on each kind of task"
	"coding model-routing": "See what the choice of model and executor rests on"
}

// The arguments of setup that edit Hermes' model aliases.
#ModelSetupArgs: {
	// Preview an alias in Hermes for each kind of task; the other model flags imply it.
	model_setup: bool | *false
	// A PROVIDER/MODEL that you can use.
	confirm_models: [...#ModelID] @cli(flag=confirm-model)
	// An ALIAS=PROVIDER/MODEL to set, in place of the recommended ones.
	model_aliases: [...#Key] @cli(flag=model-alias)
	// Apply the preview; needs --model-config-digest.
	apply_model_config: bool | *false
	// The digest that the preview printed.
	model_config_digest?: #Key
	// Replace an alias of your own that has the same name. Uninstall does not bring it back.
	allow_model_alias_collision: bool | *false
}

_chainsView: {facts: ["path"], tables: [{rows: "categories", columns: ["category", "origin", "chain_text as models"]}]}

ops: "model-chains show": {
	summary: "Show the order of models for each kind of task"
	effect:  "read"
	result:  "ModelChains"
	#args: {}
	view: _chainsView
	examples: ["omh model-chains show"]
}

ops: "model-chains set": {
	summary: "Replace the order of models for one kind of task"
	doc:     "A model written with its provider counts as one that you can use."
	effect:  "write"
	result:  "ModelChains"
	#args: {
		// The kind of task, such as quick.
		category!: #ID @cli(arg)
		// The models in order, each as [provider/]model[:effort].
		chain?: string @cli(words)
		// Go back to the shipped order.
		clear: bool | *false
	}
	flags: [{at_most_one: ["chain", "clear"]}]
	view: _chainsView
	examples: ["omh model-chains set quick ollama/qwen3:8b, kimi-k3:low"]
}

ops: "model-chains reset": {
	summary: "Go back to the shipped order of models"
	effect:  "write"
	result:  "ModelChains"
	#args: {
		// Only this kind of task.
		category?: #ID @cli(arg)
	}
	view: _chainsView
	examples: ["omh model-chains reset quick"]
}

ops: "coding model-route": {
	summary: "Choose the model for an executor and a kind of task"
	doc:     "Exits 1 when the model asked for is refused, or is not known to be active."
	effect:  "read"
	result:  "ModelRoute"
	#args: {
		// Who does the work; needed unless --explain is given.
		executor?: enum.Executor
		// Use this model and no other.
		model?: #ModelID
		// Use this effort, whatever the chain says.
		effort?: enum.ReasoningEffort
		// What the subagent is for.
		role?: enum.ModelRole
		// The kind of task, which outranks the role.
		category?: #ID
		// A domain whose chain is tried first: x_platform_data.
		domain?: #ID
		// How far the research role goes.
		depth?: enum.ResearchDepth
		// For an executor with no models of its own, use those that discovery confirms.
		from_inventory: bool | *false
		// A file of chains that replace yours for this call.
		recommendations?: #Path
		// Show the choice for every role.
		explain: bool | *false
	}
	view: {
		facts: ["executor_profile", "status", "selected_model", "selected_reasoning_effort", "provenance", "inactive_candidates"]
		tables: [{rows: "matrix", columns: ["executor_profile", "role", "status", "selected_model"]}, {rows: "reasons"}]
	}
	examples: ["omh coding model-route --executor codex --role review", "omh coding model-route --explain"]
}

ops: "coding model-routing status": {
	summary: "Show known models, aliases, and remembered executors"
	effect:  "read"
	result:  "ModelRoutingStatus"
	#args: {
		// Look for other programs' settings below this folder, and not your home.
		discovery_home?: #Path
	}
	view: {
		title: "Model routing: {status}"
		facts: ["confirmed"]
		tables: [
			{rows: "discovery", columns: ["source", "state", "models"]},
			{rows: "aliases", columns: ["alias", "model"]},
			{rows: "categories", columns: ["category", "status", "selected_model"]},
			{rows: "owner_learning", columns: ["route_family", "executor", "reset_reason"]},
		]
		next: "next_action"
	}
	examples: ["omh coding model-routing status"]
}

ops: "coding model-routing reset": {
	summary: "Forget the executor chosen for a route family"
	effect:  "write"
	result:  "ModelRoutingReset"
	#args: {
		// The family, as the status lists it.
		route_family!: #ID
		// Why.
		reason: #Summary | *"operator_reset"
	}
	view: title: "{route_family} no longer goes to {previous_state} unasked"
	examples: ["omh coding model-routing reset --route-family <family>"]
}
