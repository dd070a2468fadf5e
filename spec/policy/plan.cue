package spec

limits: {
	PlanBytes: {doc: "The largest plan file, in bytes.", value: 1024 * 1024}
	PlanFrontBytes: {doc: "The largest front matter of a plan, in bytes. Reading it takes time quadratic in its keys.", value: 16 * 1024, within: "PlanBytes"}
	PlanItems: {doc: "The most items in a context pack, or in one list of a plan variant.", value: 50}
}

// The questions that a plan for one kind of work must answer, by section.
#PlanScaffold: {
	intent!: #ID
	// The workflows whose requests are of this kind.
	skills: [...#ID]
	// Whether the work ends in a change to code.
	coding!:              bool
	goals!:               string
	steps!:               string
	risks!:               string
	acceptance_criteria!: string
}

tables: PlanScaffolds: {
	doc: "A scaffold for each kind of work. The last is for a request of no other kind."
	row: "PlanScaffold"
	rows: [
		{
			intent: "diagnostics", coding: true
			skills: [for w in tables.CodingWorkflows.rows if w.kind == "bug" {w.skill}]
			goals:               "What happens now, and what should happen instead?"
			steps:               "How is the fault reproduced, and where is its cause?"
			risks:               "What else relies on the faulty behaviour?"
			acceptance_criteria: "Which test fails before the fix and passes after it?"
		},
		{
			intent: "cleanup", coding: true
			skills: [for w in tables.CodingWorkflows.rows if w.kind == "refactor" {w.skill}]
			goals:               "What should be simpler afterwards?"
			steps:               "In what order can it change while the tests stay green?"
			risks:               "Which of the behaviour has no test?"
			acceptance_criteria: "What shows that behaviour is unchanged?"
		},
		{
			intent: "performance", coding: true
			skills: [for w in tables.CodingWorkflows.rows if w.kind == "performance" {w.skill}]
			goals:               "Which operation is too slow or too large, and by how much?"
			steps:               "What does a profile show, and what changes first?"
			risks:               "What could a faster version get wrong?"
			acceptance_criteria: "Which figure must which benchmark reach?"
		},
		{
			intent: "review", coding: false
			skills: [for w in tables.CodingWorkflows.rows if w.kind == "review" {w.skill}]
			goals:               "Which change is under review, and what should it do?"
			steps:               "Which parts are read first?"
			risks:               "Where would a missed fault cost most?"
			acceptance_criteria: "Which findings would block the change?"
		},
		{
			intent: "coding", coding: true
			skills: [for w in tables.CodingWorkflows.rows if w.kind == "feature" {w.skill}]
			goals:               "What can someone do afterwards that they cannot do now?"
			steps:               "Which files change, in what order, and how is each step checked?"
			risks:               "Which data, callers or interfaces could break, and how is the change undone?"
			acceptance_criteria: "Which input must give which result?"
		},
		{
			intent: "planning", coding: false
			skills: [for w in tables.CodingWorkflows.rows if w.kind == "plan" {w.skill}]
			goals:               "What is the outcome, in one sentence?"
			steps:               "What are the steps, and how is each one checked?"
			risks:               "What cannot be undone, and what is most likely to go wrong?"
			acceptance_criteria: "What would show that it is done, in a way that could fail?"
		},
	]
}

// Words of one language that name nothing to work on.
#PlanVagueness: {
	language!: enum.Language
	words!:    string
	// What to ask when a request has no other words.
	question!: string
}

tables: PlanVagueWords: {
	doc: "A request made only of these words is too weak to plan from."
	row: "PlanVagueness"
	rows: [
		{
			language: "en"
			words:    "plan fix make improve better help change update build work thing things stuff something everything app code project bug issue problem good nice faster please need want hi hello just some all up it this that do"
			question: "What exactly should change, and how will you tell that it has?"
		},
		{language: "ko", words: "계획 세워줘 고쳐줘 개선해줘 도와줘 해줘 이거 그거 좀 더 좋게", question: "정확히 무엇이 바뀌어야 하고, 바뀐 것을 어떻게 확인할 수 있나요?"},
		{language: "ja", words: "計画して 直して 改善して 手伝って これを直して もっと良くして", question: "具体的に何を変え、変わったことをどう確認しますか？"},
		{language: "zh", words: "计划 修一下 改进一下 优化一下 帮我 这个", question: "具体要改变什么？如何确认已经改好？"},
		{language: "es", words: "plan arregla arreglalo mejora mejoralo hazlo mejor ayuda esto algo", question: "¿Qué debe cambiar exactamente y cómo sabrás que ha cambiado?"},
		{language: "fr", words: "plan corrige ameliore repare aide mieux ca cela chose", question: "Qu'est-ce qui doit changer exactement, et comment le vérifier ?"},
		{language: "de", words: "plan repariere verbessere mach besser hilfe etwas das", question: "Was genau soll sich ändern, und woran ist das zu erkennen?"},
	]
}
