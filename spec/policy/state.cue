package spec

// A workflow that may take over from an active one.
#WorkflowHandoff: {
	from!: #ID
	to: [...#ID]
}

tables: WorkflowHandoffs: {
	doc: "Clarification may hand off to planning, and planning to execution or QA. Any other active workflow must be finished or cleared first."
	row: "WorkflowHandoff"
	rows: [
		{from: skills["deep-interview"].name, to: [skills.plan.name, skills.ralplan.name]},
		for planner in [skills.plan, skills.ralplan] {from: planner.name, to: [skills.ultrawork.name, skills.ultraqa.name, skills.implement.name]},
	]
}
