package spec

// What an executor is told for one kind of job.
#TaskBrief: {
	kind!:   enum.TaskKind
	intent!: enum.CodingIntent
	// The workflow, when the verb decides and the router does not.
	workflow!: #ID
	// The verbs that open such a request.
	verbs: [...string]
	edits: bool | *true
	lead!: string
	method: [...string]
	criteria: [...string]
}

_taskKinds: {
	bug: {
		intent: "coding", workflow: skills.debug.name
		verbs: ["fix", "debug", "repair", "resolve", "patch", "hotfix", "arregla", "corrige", "répare", "behebe", "repariere"]
		lead: "Find and fix the fault that this request describes."
		method: [
			"Reproduce it first, as a failing test if you can. If you cannot reproduce it, say what you tried and do not guess at a fix.",
			"Fix the cause, not the place where it shows, and look for the same mistake nearby.",
		]
		criteria: ["A test that failed before the fix passes after it.", "The report names the root cause."]
	}
	feature: {
		intent: "coding", workflow: skills.implement.name
		verbs: ["implement", "add", "build", "create", "write", "update", "change", "edit", "modify", "remove", "delete", "replace", "bump", "upgrade", "migrate", "port", "make", "support", "wire", "rewrite", "convert", "añade", "agrega", "implementa", "ajoute", "implémente", "füge", "implementiere"]
		lead: "Make the change that this request asks for."
		method: [
			"Read the nearest existing code and its tests first, and follow their conventions.",
			"Where the request leaves a choice open, take the simplest reading and say so in your report.",
		]
		criteria: ["The requested behaviour works from end to end.", "Tests cover it, including how it fails."]
	}
	refactor: {
		intent: "cleanup", workflow: skills.implement.name
		verbs: ["refactor", "rename", "extract", "simplify", "split", "restructure", "clean", "deduplicate", "refactoriza", "refactorise", "refaktoriere"]
		lead: "Restructure the code as this request asks, without changing its behaviour."
		method: [
			"Run the tests before you start. Where the code has none, pin its present behaviour with one first.",
			"Move in small steps and update every caller. Report any bug that you find; do not fix it in passing.",
		]
		criteria: ["Behaviour is unchanged, and no test was weakened to pass.", "No old name, dead code or compatibility shim is left."]
	}
	performance: {
		intent: "coding", workflow: skills.ultraperf.name
		verbs: ["optimize", "optimise", "speed"]
		lead: "Make the code faster or leaner, as this request asks."
		method: ["Measure and profile before you change anything.", "Change what the profile points to, then measure again in the same way."]
		criteria: ["The report gives the figures before and after, and the command that produced them.", "Behaviour is unchanged."]
	}
	docs: {
		intent: "docs", workflow: skills.implement.name
		verbs: ["document"]
		lead: "Update the documentation as this request asks."
		method: ["Check each statement against the code, and run each command that you show.", "Keep the voice and layout of the pages around it."]
		criteria: ["A new reader can follow it without other help.", "No behaviour changed."]
	}
	review: {
		intent: "review", workflow: skills["code-review"].name, edits: false
		verbs: ["review", "audit", "inspect", "revisa", "relis", "überprüfe", "prüfe"]
		lead: "Review the code that this request points to."
		method: [
			"Read it with its callers and tests. Look for wrong results, lost data and security faults before style.",
			"Confirm each finding with an input that triggers it, and drop those that you cannot confirm.",
		]
		criteria: ["Each finding has a file, a line, a severity and a failing case, the worst first.", "The report ends in a verdict and says what was not examined."]
	}
	question: {
		intent: "diagnostics", workflow: skills["codebase-onboarding"].name, edits: false
		verbs: ["explain", "summarize", "summarise", "tell me", "walk me", "explica", "explícame", "explique", "erkläre", "erklär"]
		lead: "Answer this question about the code."
		method: ["Read the code that it is about, with its callers and tests. Run it where reading leaves doubt."]
		criteria: ["The answer comes first, and cites the files and lines that it rests on.", "What was not confirmed is marked as a guess."]
	}
	plan: {
		intent: "planning", workflow: skills.plan.name, edits: false
		verbs: ["plan", "design", "propose"]
		lead: "Work out how to do what this request asks."
		method: ["Read the code that would change before you propose anything.", "Recommend one approach, and say what you turned down and why."]
		criteria: ["Each step names its files and how it will be checked.", "Risks and open questions are listed as such."]
	}
}

tables: TaskBriefs: {
	doc: "The prompt's wording for each kind of job."
	row: "TaskBrief"
	key: "kind"
	rows: [for name, brief in _taskKinds {kind: name, brief}]
}
