package spec

limits: {
	PlanBytes: {doc: "The largest plan file, in bytes.", value: 1024 * 1024}
	PlanFrontBytes: {doc: "The largest front matter of a plan, in bytes. Reading it takes time quadratic in its keys.", value: 16 * 1024, within: "PlanBytes"}
	PlanOrderedSteps: {doc: "The most steps of a plan whose files and order are worked out. A longer plan is taken in sequence.", value: 200}
	PlanItems: {doc: "The most items in a context pack, or in one list of a plan variant.", value: 50}
}

// Headings that mean the same section of a plan.
#PlanHeadings: {
	section!: enum.PlanSection
	// Numbers, symbols and letter case do not count when a heading is matched.
	names: [...string]
	// What each point under one of these headings starts with, so that it keeps its meaning elsewhere.
	label: string | *""
}

tables: PlanHeadings: {
	doc: "The headings that omh reads in a plan. It writes the first name of a section's first row."
	row: "PlanHeadings"
	rows: [
		{section: "task", names: ["Task", "Task statement", "Request"]},
		{section: "blocking_question", names: ["Blocking question"]},
		{section: "goals", names: ["Goals", "Goal", "Outcome", "Objective", "Objectives", "In scope", "목표", "目標", "目标", "Objetivos", "Objectifs", "Ziele"]},
		{section: "non_goals", names: [
			"Non-goals", "Non-goal", "Nongoals", "Not a goal", "Not goals", "Out of scope", "Not in scope", "Not included", "Excluded", "Exclusions",
			"Won't do", "Will not do", "Not doing", "What we're not doing", "Future work", "Follow-ups", "Later", "Deferred",
			"비목표", "범위 밖", "対象外", "非目標", "非目标", "Fuera de alcance", "Hors périmètre", "Nicht-Ziele",
		]},
		{section: "non_goals", label: "Must not", names: [
			"Must not", "Mustn't", "Must not do", "Must never", "Should not", "Shall not", "Do not", "Don't", "Don'ts", "Never", "Avoid",
			"Forbidden", "Prohibited", "Not allowed", "금지", "禁止", "禁止事項", "Prohibido", "Interdit", "Verboten",
		]},
		{section: "non_goals", label: "Must not change", names: ["Do not touch", "Don't touch", "Do not change", "Do not modify", "Must not change", "Must stay", "Off limits"]},
		{section: "non_goals", label: "Constraint", names: ["Constraints", "Constraint", "Invariants", "Guardrails"]},
		{section: "assumptions", names: ["Assumptions", "Clarified assumptions"]},
		{section: "files", names: ["Files", "File", "Files to change", "Files likely to change", "Affected files"]},
		{section: "steps", names: [
			"Steps", "Tasks", "Units", "Implementation", "Implementation steps", "Implementation plan", "Step-by-step plan", "Plan",
			"단계", "手順", "步骤", "Pasos", "Étapes", "Schritte",
		]},
		{section: "risks", names: ["Risks", "Risk", "Risks and mitigations"]},
		{section: "criteria", names: [
			"Acceptance criteria", "Acceptance", "Criteria", "Done when", "Accepted when", "Definition of done", "Success criteria",
			"완료 조건", "受け入れ基準", "完了条件", "验收标准", "Criterios de aceptación", "Critères d'acceptation", "Akzeptanzkriterien",
		]},
		{section: "verification", names: ["Verification", "Verification plan", "Test plan", "Testing", "Testing strategy", "Checks", "Validation"]},
		{section: "unread", names: ["Alternatives", "Alternatives considered", "Rejected", "Rejected alternatives", "Rejected option", "Rejected options", "Options", "Options considered"]},
	]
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
	key: "intent"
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
	key: "language"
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
