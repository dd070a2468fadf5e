package spec

// What the work of a capability family gives, and what shows that it was done.
#FamilyCard: {
	family!: enum.CapabilityFamily
	output!: #Summary
	// The events that a run of this family should leave, in order.
	evidence_ladder: [...#ID]
	done_when!: #Summary
	// Whether its steps go to a coding executor.
	delegated: bool | *false
}

families: {
	learn_and_gather: {
		output: "findings with their sources"
		evidence_ladder: ["question_scoped", "sources_read", "findings_reported"]
		done_when: "Every claim points to something that was read."
	}
	plan_and_decide: {
		output: "a plan or decision"
		evidence_ladder: ["request_clarified", "proposal_presented", "proposal_accepted"]
		done_when: "The user has accepted it; a draft is not a decision."
	}
	create_materials_and_visuals: {
		output: "a finished document or visual"
		evidence_ladder: ["brief_agreed", "draft_produced", "result_inspected"]
		done_when: "The result has been opened and checked against the brief."
	}
	delegate_coding_and_ship: {
		output: "a checked change or a verdict on one"
		evidence_ladder: ["scope_agreed", "work_observed", "verification_observed"]
		done_when: "The checks have been seen to run on the final code."
		delegated: true
	}
	operate_and_observe: {
		output: "an observed status and next actions"
		evidence_ladder: ["state_observed", "action_approved", "result_observed"]
		done_when: "The result has been read back from the system or record."
	}
	retain_knowledge: {
		output: "a reviewed note that later work can find"
		evidence_ladder: ["candidate_captured", "candidate_reviewed", "knowledge_stored"]
		done_when: "It has been approved and stored."
	}
}

tables: Families: {
	doc:     "Every capability family, in the order that a composed workflow runs."
	row:     "FamilyCard"
	key:     "family"
	package: "catalog"
	rows: [for name, _ in vocab.CapabilityFamily.members {families[name], family: name}]
}

// The evidence that a kind of work should leave. It is guidance, and no proof that a lane ran.
#Harness: {
	name!:    #ID
	purpose!: #Summary
	primary_skills: [...#ID]
	// The events that a run should leave, in order.
	evidence_ladder: [...#ID]
	done_when!: #Summary
	// Whether its work is expected to go to a coding executor.
	delegated!:      bool
	privacy_default: #ID | *"metadata_only"
}

// The harnesses that say more than their skill does. Any other skill's is derived from the skill.
writtenHarnesses: {
	"coding-handling": {
		purpose: "Make a scoped change, with tests and evidence"
		evidence_ladder: ["handoff_prepared", "dispatch_observed", "result_observed", "verification_observed"]
		done_when: "The checks pass on the final tree; a prepared handoff is not a result."
	}
	"hermes-setup": {
		purpose: "Diagnose, approve, apply and verify a Hermes setting"
		evidence_ladder: ["config_read", "change_approved", "change_applied", "change_verified"]
		done_when: "A fresh Hermes session uses the new setting."
	}
	"goal-execution": {
		purpose: "Carry long work through checkpoints"
		evidence_ladder: ["goal_created", "checkpoint_recorded", "verification_observed", "goal_completed"]
		done_when: "Every acceptance criterion has evidence."
	}
	planning: {
		purpose: "Turn clear requirements into a plan that can be run"
		evidence_ladder: ["request_clarified", "plan_drafted", "plan_reviewed", "plan_accepted"]
		done_when: "Each step has a check, and the user has accepted the plan."
	}
	"business-research": {
		purpose: "Write a market brief from sources"
		evidence_ladder: ["question_scoped", "sources_read", "figures_cross_checked", "brief_delivered"]
		done_when: "Each figure has a dated source, and estimates are marked."
	}
	"strategy-synthesis": {
		purpose: "Weigh options and reach a decision"
		evidence_ladder: ["criteria_agreed", "options_compared", "decision_recorded"]
		done_when: "The owner has chosen, and the reasons against the rest are written down."
	}
	"meeting-facilitation": {
		purpose: "Prepare an agenda and keep the record"
		evidence_ladder: ["agenda_prepared", "notes_received", "record_confirmed"]
		done_when: "Each decision and action comes from the notes and has an owner."
	}
	"customer-insight-triage": {
		purpose: "Group feedback and choose the follow-up"
		evidence_ladder: ["feedback_read", "themes_counted", "follow_up_chosen"]
		done_when: "Each theme has a count, a quotation and a next step."
	}
	"scheduled-ops-blueprint": {
		purpose: "Design a recurring job"
		evidence_ladder: ["schedule_agreed", "job_created", "first_run_observed"]
		done_when: "One run has been seen to deliver; a schedule is not a run."
	}
	"app-delivery-loop": {
		purpose: "Take a change through release and monitoring"
		evidence_ladder: ["release_checked", "deploy_approved", "deploy_observed", "health_observed"]
		done_when: "The deployed version is healthy through the watch period."
	}
	"goal-loop": {
		purpose: "Repeat bounded cycles toward a goal"
		evidence_ladder: ["loop_started", "cycle_observed", "stop_condition_met"]
		done_when: "The measure is met, or the budget is spent and the gap reported."
	}
	"decision-frontier": {
		purpose: "Settle a project's terms in the order they depend on each other"
		evidence_ladder: ["terms_collected", "terms_agreed", "glossary_updated"]
		done_when: "No open decision rests on an unsettled term."
	}
	architect: {
		purpose: "Judge boundaries and maintainability"
		evidence_ladder: ["structure_read", "costs_measured", "findings_ranked"]
		done_when: "Each finding names the code and what it costs to leave."
	}
	critic: {
		purpose: "Look for what a plan or change gets wrong"
		evidence_ladder: ["work_read", "findings_confirmed", "verdict_given"]
		done_when: "Each finding has a case in which the work fails."
	}
	"qa-specialist": {
		purpose: "Run hostile scenarios against visible behaviour"
		evidence_ladder: ["scenarios_listed", "scenarios_run", "failures_rechecked"]
		done_when: "Every scenario has a result that was seen."
	}
	"docs-specialist": {
		purpose: "Keep documentation true to the product"
		evidence_ladder: ["sources_read", "pages_updated", "examples_checked"]
		done_when: "Each statement and example has been checked against its source."
	}
}

harnesses: {
	for name, harness in writtenHarnesses {(name): harness}
	for name, skill in skills if skill.harness == name {
		(name): {
			purpose:         skill.description
			evidence_ladder: families[skill.family].evidence_ladder
			done_when:       families[skill.family].done_when
		}
	}
}

// Fails generation when a skill names a harness that does not exist.
harnessPurposes: {for name, skill in skills {(name): harnesses[skill.harness].purpose}}

tables: Harnesses: {
	doc:     "Every harness: the written ones, then those derived from a skill."
	row:     "Harness"
	key:     "name"
	package: "catalog"
	rows: [for id, harness in harnesses let users = [for skill in skills if skill.harness == id {skill}] {
		harness
		name: id
		primary_skills: [for skill in users {skill.name}]
		delegated: len([for skill in users if skill.role == "handoff-guide" {skill}]) > 0
	}]
}
