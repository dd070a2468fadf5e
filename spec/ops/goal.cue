package spec

import "list"

groups: goal: "Track an objective until its criteria have evidence"

// The arguments that name a goal to change.
#GoalTarget: {
	// The goal's id; by default the only open goal of this repository.
	goal?: #ID
	#Guard
}

// The evidence for an entry of a goal or loop.
#GoalEvidence: {
	// Where the evidence is, such as ci:1234.
	evidence_ref: [...#Ref] & list.MaxItems(limits.GoalRefs.value)
}

_goalChange: {
	effect: "write"
	output: "wrapper"
	result: "GoalChange"
	view: {
		title: "Goal {goal.goal_id} is {goal.status}: {completion_gate.summary}"
		facts: ["item_id", "note", "goal.record_revision"]
		tables: [{rows: "completion_gate.missing_required_criteria", columns: ["id as missing", "summary"]}]
		next: "completion_gate.next_command"
	}
}

_goalColumns: ["goal_id as goal", "title", "standing"]

ops: "goal create": _goalChange & {
	summary: "Start a goal with its acceptance criteria"
	doc:     "Criteria are numbered AC001, AC002 and so on. An id that is in use is refused. The goal belongs to the repository that you are in."
	flags: [{at_least_one: ["objective", "playbook"]}, {at_least_one: ["criterion", "playbook"]}]
	#args: {
		// The id to give it; by default one is made from the objective's hash.
		goal_id?: #ID
		// What is to be achieved. Only its hash is kept.
		objective?: string
		// A short name for lists; by default the summary, or else the first criterion.
		title?: #Summary
		// A line that says what the goal is; by default its criteria.
		summary?: #Summary
		// Something that must hold at the end.
		criterion: [...#Summary] & list.MaxItems(limits.GoalCriteria.value)
		// A playbook whose steps become the first criteria.
		playbook?: #ID
		// Who asks for it.
		source: #Ref | *"omh"
		// A run whose work must be verified before the goal is complete.
		linked_runtime_run: [...#ID]
	}
	examples: [
		"omh goal create --goal-id export --objective 'Export invoices as CSV' --criterion 'The export tests pass'",
		"omh goal create --goal-id pdf --objective 'Export invoices as PDF' --criterion 'A PDF opens'",
		"omh goal create --goal-id fax --objective 'Send invoices by fax' --criterion 'A fax arrives'",
		"omh goal create --goal-id coupons --title 'Add coupons' --playbook safe-feature-change",
	]
}

ops: "goal checkpoint": _goalChange & {
	summary: "Record a step of work"
	doc:     "A criterion is satisfied by a done checkpoint that names it and carries evidence. The wording of a summary counts for nothing."
	#args: {
		#GoalTarget

		// What was done.
		summary!: #Summary
		// The id of a criterion that this bears on.
		criterion: [...#Key] & list.MaxItems(limits.GoalCriteria.value)
		// How far it got.
		status: enum.CheckpointStatus | *"done"
		#GoalEvidence

		// A line for whoever takes the work up next.
		notes_summary?: #Summary
		// A run that did the work. It becomes a gate of the goal; with --status failed it stops being one.
		linked_runtime_run?: #ID
	}
	examples: ["omh goal checkpoint --goal export --summary 'Added the endpoint' --criterion AC001 --evidence-ref ci:1234"]
}

ops: "goal blocker": _goalChange & {
	summary: "Record something that holds a goal up"
	#args: {
		#GoalTarget

		// What is in the way.
		summary!: #Summary
		// What has been tried.
		attempted_recovery?: #Summary
		// The access or decision that is lacking.
		missing_authority?: #Summary
		#GoalEvidence

		// Set the goal's status to blocked as well.
		mark_goal_blocked: bool | *false
	}
	examples: ["omh goal blocker --goal export --summary 'No access to the staging database'"]
}

ops: "goal unblock": _goalChange & {
	summary: "Resolve a blocker"
	#args: {
		#GoalTarget

		// The blocker's id.
		blocker!: #ID
		// How it was resolved.
		summary?: #Summary
		#GoalEvidence
	}
	examples: ["omh goal unblock --goal export --blocker blocker-1"]
}

ops: "goal complete": _goalChange & {
	summary: "Complete a goal whose gates are all passed"
	doc:     "Exits 1 and changes nothing while a required criterion is pending, stale or failed, a blocker is active, or a linked run is unverified."
	#args: {
		#GoalTarget
		#GoalEvidence
	}
	examples: ["omh goal complete --goal export"]
}

ops: "goal status": {
	summary: "Show one goal, or list this repository's goals"
	doc:     "If only one of the listed goals is open, it is also shown in full. As text, it leaves earlier goals to `omh goal board`."
	effect:  "read"
	output:  "wrapper"
	result:  "GoalReport"
	flags: [{at_most_one: ["goal", "all"]}]
	#args: {
		// Only this goal, in full.
		goal?: #ID
		// List the goals of other repositories too.
		all: bool | *false
		// Print text, even when the output is not a terminal.
		as_text: bool | *false @cli(only,flag=text)
	}
	view: {
		title: "{status_card.title}"
		facts: ["completion_gate.summary", "goal.work.branch"]
		tables: [
			{rows: "goals", columns: _goalColumns},
			{rows: "completion_gate.missing_required_criteria", columns: ["id as missing", "summary"]},
			{rows: "completion_gate.active_blockers", columns: ["id as blocker", "summary"]},
			{rows: "errors"},
		]
		empty: "There is no goal; `omh goal run \"<request>\"` starts one."
		next:  "completion_gate.next_command"
	}
	examples: ["omh goal status", "omh goal status --goal export"]
}

ops: "goal continue": {
	summary: "List what is left to do, with a command for each step"
	effect:  "read"
	output:  "wrapper"
	result:  "GoalContinued"
	#args: {
		// The goal's id; by default the only open goal of this repository, or else the one that ended last.
		goal?: #ID
	}
	view: {
		title: "Goal {continuation.goal_id} is {continuation.goal_status}"
		facts: ["continuation.title", "continuation.branch", "continuation.last_checkpoint", "continuation.next_skill"]
		tables: [{rows: "continuation.action_plan", columns: ["summary as to do", "command"]}]
	}
	examples: ["omh goal continue --goal export"]
}

ops: "goal journey": {
	summary: "Show what advanced a goal and what still stands in its way"
	effect:  "read"
	result:  "GoalJourneyShown"
	#args: {
		// The goal's id; by default the only open goal of this repository, or else the one that ended last.
		goal?: #ID
		// Print it as the description of a pull request.
		markdown: bool | *false
	}
	view: {
		text:  "markdown"
		title: "Goal {journey.goal_id}: {journey.title}"
		facts: ["journey.stage", "journey.work.branch", "journey.work.verdict", "journey.completion.summary", "journey.completion.blocking_gate_ids as held up by", "journey.plans", "journey.sessions"]
		tables: [
			{rows: "journey.criteria", columns: ["id", "journey_status as status", "basis", "summary"]},
			{rows: "journey.checkpoints", columns: ["created_at", "status", "summary"]},
			{rows: "journey.runs", columns: ["run_id", "summary"]},
		]
		next: "journey.resume.command"
	}
	examples: ["omh goal journey --goal export", "omh goal journey --goal export --markdown"]
}

ops: "goal board": {
	summary: "List this repository's goals, the blocked ones first"
	effect:  "read"
	result:  "GoalBoard"
	#args: {
		// The most goals to show.
		limit: int & >=1 | *20
		// List the goals of other repositories too.
		all: bool | *false
	}
	view: {
		title: "{item_count} goal(s)"
		tables: [{rows: "items", columns: _goalColumns}, {rows: "errors"}]
	}
	examples: ["omh goal board"]
}
