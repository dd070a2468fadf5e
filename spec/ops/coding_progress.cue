package spec

import "list"

groups: {
	"runtime progress": "Follow a working executor through its event stream"
	worktree:           "See, reserve and free the workspaces of handoffs"
}

ops: "runtime progress bind": {
	summary: "Start following the executor of a run"
	doc:     "Binding again after the executor has ended follows a new attempt."
	effect:  "write"
	output:  "wrapper"
	result:  "ProgressUpdate"
	#args: {
		#EvidenceTarget

		// The executor, such as codex or claude-code.
		executor_profile!: #ID
		// Hermes was seen to do the work itself. Required when it is the executor.
		observed_hermes_execution: bool | *false
		#ProgressProcess
		#ProgressDelivery

		// Something that shows it.
		evidence_ref: [...#Ref] & list.MaxItems(limits.EvidenceItems.value)
	}
	flags: [_oneRun]
	view: {title: "Following {binding.executor_profile}", facts: ["binding.target_id as work", "binding.state"]}
	examples: ["omh runtime progress bind --run <run-id> --executor-profile codex"]
}

ops: "runtime progress observe": {
	summary: "Take in what an executor has done, and report a new stage"
	doc:     "Give the log so far, or only its new lines. Where inputs disagree, --event outranks a status, a status the log, and the log git's output."
	effect:  "write"
	output:  "wrapper"
	result:  "ProgressUpdate"
	#args: {
		#EvidenceTarget

		// The output of `codex exec --json`, or - for standard input.
		codex_log_jsonl?: #Path
		// The output of `claude -p --output-format stream-json`, or - for standard input.
		claude_log_jsonl?: #Path
		// The stage, if you know it.
		event?: enum.ProgressStage
		// The language of --summary, which the event passes on.
		source_language?: #ID
		// A line to add to the report.
		summary?: #Summary
		// The process: running, completed, blocked, failed or cancelled.
		process_status?: #Summary
		// The output of `git status --short`. Only whether it is empty is kept.
		git_status_short?: string
		// The output of `git diff --stat`, likewise.
		git_diff_stat?: string
		// A runtime's own status, in the words of --process-status.
		profile_status?: #Summary
		// A runtime's latest event. One that is not a stage is skipped.
		profile_latest_event?: #Summary
		// How many events the runtime has had. A lower count than before is a late report, and is skipped.
		profile_event_count?: int & >=0
		// A runtime's own summary, used when there is no --summary.
		profile_summary?: #Summary
		// Something that shows it.
		evidence_ref: [...#Ref] & list.MaxItems(limits.EvidenceItems.value)
		// Also say how much of the log was understood.
		full: bool | *false
	}
	flags: [{at_most_one: ["codex_log_jsonl", "claude_log_jsonl"]}, _oneRun]
	view: {text: "chat_report", title: "No new stage", facts: ["binding.latest_event.event_type", "binding.state"]}
	examples: ["omh runtime progress observe --run <run-id> --codex-log-jsonl <events.jsonl>"]
}

ops: "runtime progress status": {
	summary: "List the executors that are being followed"
	effect:  "read"
	result:  "ProgressStatus"
	#args: {
		// How many to list.
		limit: int & >=1 | *50
		// List them all.
		all: bool | *false
		// Add each whole binding.
		full: bool | *false
	}
	view: empty: "No executor is at work."
	view: tables: [
		for key in ["active", "stale"] {rows: "\(key)_executors", columns: ["executor_profile as \(key)", "event_type as stage", "target_id as work"]},
		{rows: "errors"},
	]
	examples: ["omh runtime progress status"]
}

ops: "worktree list": {
	summary: "List the workspaces that handoffs hold"
	effect:  "read"
	output:  "wrapper"
	result:  "HeldWorkspaces"
	#args: {
		// How many to list.
		limit: int & >=1 | *20
	}
	view: {tables: [{rows: "records", columns: ["owner", "stale", "path", "handoff_ref as held by"]}], empty: "No workspace is reserved."}
	examples: ["omh worktree list"]
}

ops: "worktree bind": {
	summary: "Reserve a workspace for a handoff, and say how to open it"
	doc:     "The folder becomes the handoff's workspace. Without --run or --session nothing is reserved. omh makes no worktree here: use `git worktree add`."
	effect:  "write"
	output:  "wrapper"
	result:  "WorkspaceRecipe"
	#args: {
		// The workspace's folder.
		path!: #Path
		// Who will work there.
		executor!: enum.Executor
		// The runtime that will report on the work, if it is not the executor.
		runtime_profile?: enum.Executor
		// Your own name for the prompt, which the recipe passes on.
		prompt_ref?: #Ref
		#EvidenceTarget
	}
	view: {title: "{launch.cwd}: {outcome}", facts: ["binding.handoff_ref", "binding.branch_ref", "launch.argv_template as command"]}
	examples: ["omh worktree bind --path . --executor codex"]
}

ops: "worktree release": {
	summary: "Free a workspace whose holder has stopped"
	doc:     "A result frees a workspace by itself. Use this once you know that nothing works there. No file is touched."
	effect:  "write"
	output:  "wrapper"
	result:  "BindingVerdict"
	#args: {
		// The workspace's folder.
		path?: #Path
		// The workspace, as a refusal or `omh worktree list` names it.
		workspace_ref?: #Digest
	}
	flags: [{exactly_one: ["path", "workspace_ref"]}]
	view: {title: "Workspace {outcome}", facts: ["binding.handoff_ref", "binding.owner"]}
	examples: ["omh worktree release --path ."]
}
