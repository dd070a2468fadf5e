package spec

limits: LoopHistoryKept: {doc: "How many closed queue items, and how many feedback entries, stay in a loop's own record.", value: 20}

// One step of a loop's round.
#LoopStep: {
	action!:      enum.AuthorityAction
	phase!:       enum.LoopPhase
	instruction!: string
	// Whether it changes files.
	edits: bool | *false
}

tables: LoopSteps: {
	doc: "The steps of one round, in order. A loop passes over those that it is not allowed. It never queues a merge or a post."
	row: "LoopStep"
	rows: [
		{action: "planning", phase: "plan", instruction: "Choose the one change most likely to close the gap, and the check that will show it."},
		{action: "research", phase: "research", instruction: "Read what the change touches and take the measurement as it is now. Change nothing."},
		{action: "executor_handoff", phase: "handoff", instruction: "Write the change up for an executor: files, limits and its check."},
		{action: "executor_dispatch", phase: "execution", edits: true, instruction: "Make the change, run its check and report the result."},
		{action: "review_fix_loop", phase: "feedback", edits: true, instruction: "Review the diff and the measurement. Keep the change only if it gained."},
	]
}

// Wording that puts a request into one class.
#LoopCue: {
	loopability!: enum.Loopability
	// Matched against the request in lower case, without accents.
	pattern!: string
}

limits: LoopAssessedBytes: {doc: "How much of the start of a request is read to class it for looping, in bytes.", value: 8 * 1024}

tables: LoopCues: {
	doc: "How a request is classed for looping. The first row that matches decides, so a point at which to stop outranks what is only mentioned."
	row: "LoopCue"
	rows: [
		{loopability: "external_wait_only", pattern: #"^\W*((please|just|keep) )*(wait(ing)? (for|until|till)|espera (a|hasta)|attend(s|ez) (que|jusqu)|warte (auf|bis))|기다려|を待|^请?等待"#},
		{loopability: "north_star_only", pattern: #"\b(([0-9][0-9,.]*[km]?|more|github) (stars|followers|subscribers)|viral|famous|world.class|market leader|best in the world|a unicorn|famoso|celebre|beruhmt)\b|유명|有名|著名"#},
		{loopability: "loopable", pattern: #"\b(until|till|hasta que|jusqu|bis)\b|때까지|まで|直到"#},
		{loopability: "recurring", pattern: #"\b((every|each) ([0-9]+ )?(minute|hour|morning|evening|night|[a-z]*day|week|month)s?|cada (dia|semana)|chaque (jour|semaine)|jede[nr]? (tag|woche))\b|\b(hourly|daily|nightly|weekly|monthly)\W*$|매일|매주|毎日|毎朝|毎週|每天|每周"#},
		{loopability: "direct_task", pattern: #"\b(typo|rename|bump|one.line|add a comment|errata|coquille|tippfehler)\b|오타|誤字|错别字"#},
		{loopability: "loopable", pattern: #"\b(pass|passes|passing|green|zero|percent|failing tests|(at least|at most|below|under|above|less than|exits|to) [0-9]+)\b|\bto [0-9]+m?s\b|\b(below|under) [0-9]|%|통과|通过"#},
	]
}
