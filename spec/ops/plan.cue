package spec

import "list"

// The argument that names a plan.
#PlanTarget: {
	// The plan's file.
	path!: #Path @cli(arg)
}

_planDecision: {
	effect: "write"
	output: "wrapper"
	result: "PlanDecided"
	view: {
		title: "The plan is {artifact.status}"
		facts: ["artifact.path", "review_gate.architect as architect's review", "review_gate.critic as critic's review"]
		tables: [{rows: "acceptance_criteria"}, {rows: "open_questions"}]
		next: "next"
	}
}

ops: "hermes plan": {
	summary: "Write a plan's scaffold for Hermes or you to fill in"
	doc:     "omh calls no model. The scaffold holds what is known (the request, the files that it names, the project's checks) and marks the rest as open."
	effect:  "write"
	output:  "wrapper"
	result:  "HermesPlan"
	#args: {
		#MessageInput
		#MessageSource
		#MessageMeta

		// The most workflows to recommend.
		limit: int & >=1 | *3
		// Save it as Markdown in the Hermes home.
		record: bool | *false
	}
	view: {
		title: "A {plan.status} plan for {plan.planning_mode} work"
		facts: ["artifact.path", "plan.recommended_workflow"]
		tables: [{rows: "plan.files"}, {rows: "plan.acceptance_criteria"}, {rows: "plan.verification_plan"}, {rows: "plan.open_questions"}]
		next: "next"
	}
	examples: ["omh hermes plan --record fix the login timeout in auth/session.py"]
}

ops: "hermes plan-accept": _planDecision & {
	summary: "Accept a plan as its file now reads"
	doc:     "It needs steps or criteria, and no reviewer may be asking for changes to it. An edit made afterwards must be accepted again before the plan can be handed off."
	#args: {
		#PlanTarget

		// A line about the decision.
		summary?: #Summary
		// Also write a pack for `coding delegate --context-pack`.
		write_context_pack: bool | *false
		// Who the plan is for.
		executor: enum.Executor | *"codex"
	}
	examples: ["omh hermes plan-accept <path> --write-context-pack"]
}

ops: "hermes plan-review": _planDecision & {
	summary: "Record a review of a plan as its file now reads"
	doc:     "The review lapses when the plan changes. Asking for changes withdraws an acceptance."
	flags: [{exactly_one: ["approve", "request_changes"]}]
	#args: {
		#PlanTarget

		// Whose review it is.
		reviewer!: enum.PlanReviewer
		// The reviewer has no blocking objection.
		approve: bool | *false
		// The reviewer has one.
		request_changes: bool | *false
		// What the reviewer found.
		summary?: #Summary
	}
	examples: ["omh hermes plan-review <path> --reviewer critic --approve"]
}

ops: "hermes plan-revise": _planDecision & {
	summary: "Ask for changes to a plan, withdrawing any acceptance"
	#args: {
		#PlanTarget

		// What should change.
		note?: #Summary
	}
	examples: ["omh hermes plan-revise <path> --note 'Keep the old endpoint'"]
}

ops: "hermes plan-cancel": _planDecision & {
	summary: "Give a plan up"
	#args: {
		#PlanTarget

		// Why.
		reason?: #Summary
	}
	examples: ["omh hermes plan-cancel <path>"]
}

ops: "hermes plan-variant": {
	summary: "Describe a what-if on an accepted plan, leaving the plan as it is"
	effect:  "write"
	result:  "PlanVariantShown"
	#args: {
		#PlanTarget

		// What to call the variant.
		name!: #Summary
		// One change, as DIMENSION:LABEL:PARENT_VALUE:VARIANT_VALUE.
		delta!: [...string] & list.MinItems(1) & list.MaxItems(limits.PlanItems.value)
		// What still holds, as KIND:REF.
		inherit: [...string] & list.MaxItems(limits.PlanItems.value)
		// What must be looked at again, as KIND:REF.
		reevaluate: [...string] & list.MaxItems(limits.PlanItems.value)
		// Why it is worth considering.
		rationale?: #Summary
		// Save it.
		record: bool | *false
	}
	view: {
		title: "{variant.name} ({variant.variant_id})"
		facts: ["variant.rationale", "artifact.path"]
		tables: [{rows: "variant.changed_inputs"}, {rows: "variant.refs_requiring_reevaluation"}]
	}
	examples: ["omh hermes plan-variant <path> --name redis --delta assumption:store:Postgres:Redis"]
}
