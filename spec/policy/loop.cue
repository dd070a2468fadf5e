package spec

import "list"

limits: LoopHistoryKept: {doc: "How many closed queue items, and how many feedback entries, stay in a loop's own record.", value: 20}

// What a permission profile allows.
#LoopProfile: {
	id!: enum.PermissionProfile
	allowed_actions: [...enum.AuthorityAction]
}

_observeActions: ["research", "planning"]
_handoffActions: list.Concat([_observeActions, ["ultragoal_creation", "executor_handoff", "external_posting_prep"]])
_executeActions: list.Concat([_handoffActions, ["executor_dispatch", "repo_edit", "pr_creation", "pr_revision", "review_fix_loop", "ci_fix_loop", "release_note_work"]])

tables: LoopProfiles: {
	doc: "What each permission profile allows a loop. None allows posting outside."
	row: "LoopProfile"
	rows: [
		{id: "observe_only", allowed_actions: _observeActions},
		{id: "handoff_only", allowed_actions: _handoffActions},
		{id: "execute_with_gates", allowed_actions: _executeActions},
		{id: "full_loop", allowed_actions: list.Concat([_executeActions, ["merge"]])},
		{id: "custom"},
	]
}

// One step of a loop's round.
#LoopStep: {
	action!:      enum.AuthorityAction
	phase!:       enum.LoopPhase
	instruction!: string
}

tables: LoopSteps: {
	doc: "The steps of one round, in order. A loop passes over those that it is not allowed. It never queues a merge or a post."
	row: "LoopStep"
	rows: [
		{action: "planning", phase: "plan", instruction: "Choose the one change most likely to close the gap, and the check that will show it."},
		{action: "research", phase: "research", instruction: "Read what the change touches and take the measurement as it is now. Change nothing."},
		{action: "executor_handoff", phase: "handoff", instruction: "Write the change up for an executor: files, limits and its check."},
		{action: "executor_dispatch", phase: "execution", instruction: "Make the change, run its check and report the result."},
		{action: "review_fix_loop", phase: "feedback", instruction: "Review the diff and the measurement. Keep the change only if it gained."},
	]
}

// Wording that puts a request into one class.
#LoopCue: {
	loopability!: enum.Loopability
	// Whole words or phrases, in lower case and without accents; in Chinese, Japanese and Korean, any substring.
	phrases: [...string]
}

tables: LoopCues: {
	doc: "How a request is classed for looping. The first row with a phrase in the request decides."
	row: "LoopCue"
	rows: [
		{loopability: "recurring", phrases: [
			"every morning", "every day", "every night", "every week", "every month", "every hour", "every monday", "every friday",
			"each morning", "each day", "each week", "매일", "매주", "毎日", "毎朝", "毎週", "每天", "每周",
			"cada dia", "cada semana", "chaque jour", "chaque semaine", "jeden tag", "jede woche",
		]},
		{loopability: "external_wait_only", phrases: [
			"wait for", "wait until", "waiting for", "기다려", "を待", "等待", "espera a", "attends que", "warte auf", "warte bis",
		]},
		{loopability: "north_star_only", phrases: [
			"stars", "followers", "subscribers", "viral", "famous", "world class", "market leader", "best in the world", "unicorn",
			"유명", "有名", "著名", "famoso", "celebre", "beruhmt",
		]},
		{loopability: "loopable", phrases: [
			"until", "pass", "passes", "passing", "green", "zero", "percent", "%", "at least", "at most", "below", "under", "above", "exits 0",
			"때까지", "통과", "まで", "直到", "通过", "hasta que", "jusqu", "bis",
		]},
		{loopability: "direct_task", phrases: [
			"typo", "rename", "bump", "one line", "add a comment", "오타", "誤字", "错别字", "errata", "coquille", "tippfehler",
		]},
	]
}
