package spec

groups: menubar: "Show Hermes' sessions and models in a menu bar"

// The argument of a status that lists runs.
#RecentRuns: {
	// How many recent runs to read.
	limit: int & >=1 & <=limits.RecentRuns.value | *3
}

ops: hud: {
	summary: "Show omh's status line and checklist"
	effect:  "read"
	expose: ["cli", "plugin"]
	aliases: ["status"]
	result: "HUD"
	#args: {
		// How much to show.
		preset: enum.HUDPreset | *"focused"
		#RecentRuns
		#TokenFigures

		// Show it again whenever it changes, until interrupted.
		watch: bool | *false @cli(only)
		// The seconds between looks; 2 unless given.
		interval?: number & >=0 & <=3600 @cli(only)
	}
	flags: [{flag: "interval", needs: ["watch"]}]
	view: text: "text"
	examples: ["omh hud", "omh hud --preset full"]
}

ops: overview: {
	summary: "Show recent runs and whether this project's checks passed"
	effect:  "read"
	expose: ["plugin", "mcp"]
	tool:   "omh_status"
	result: "Overview"
	#args: {
		#RecentRuns

		// How much the line shows.
		preset: enum.HUDPreset | *"focused"
	}
}

ops: probe: {
	summary: "Show what is installed and what was seen to work"
	doc:     "It reads local files and changes nothing. `omh doctor` goes deeper, and says how to mend what it finds."
	effect:  "read"
	expose: ["cli", "plugin", "mcp"]
	result: "Probe"
	#args: {
		// Add the feature matrix.
		include_parity: bool | *false @cli(flag=parity)
		// Add the steps that close each gap.
		include_roadmap: bool | *false @cli(flag=roadmap)
	}
	view: {
		title: "omh in {hermes_home}"
		tables: [
			{rows: "capabilities", columns: ["name", "status", "message"]},
			{rows: "parity_matrix.capabilities", columns: ["id", "status", "lacking"]},
			{rows: "capability_gap_roadmap.next_actions", columns: ["label as to do"]},
		]
	}
	examples: ["omh probe", "omh probe --parity --roadmap"]
}

ops: "hermes readiness": {
	summary: "Show whether the Hermes home has what omh needs"
	effect:  "read"
	output:  "wrapper"
	result:  "HermesReadiness"
	view: {
		title: "{hermes_home}: {status}"
		tables: [{rows: "native_surfaces", columns: ["id", "status", "message"]}, {rows: "next_actions", columns: ["label as to do"]}]
	}
	examples: ["omh hermes readiness"]
}

ops: "runtime team-readiness": {
	summary: "Show whether Hermes can lead workers, and what was seen of them"
	effect:  "read"
	output:  "wrapper"
	result:  "TeamReadiness"
	#args: {
		// How many of the latest runs to read; 50 unless given.
		limit?: int & >=1
		// Read them all.
		all: bool | *false
	}
	flags: [{at_most_one: ["all", "limit"]}]
	view: {
		title: "Team work: {status}"
		facts: ["message", "observed_runtime.targets_scanned", "observed_runtime.observed_events", "observed_runtime.errors"]
		tables: [{rows: "skill_surfaces", columns: ["name", "installed_for_hermes"]}]
		next: "next_action"
	}
	examples: ["omh runtime team-readiness"]
}

ops: "menubar status": {
	summary: "Show Hermes' sessions, its models and the coding agent"
	doc:     "It reads Hermes' state.db and config.yaml, and neither starts Hermes nor adds a file to its folder."
	effect:  "read"
	result:  "MenubarStatus"
	#args: {
		#RecentRuns

		// How to print the menu.
		format: enum.MenuFormat | *"text"
		// A menubar_process_overlay/v1 file, with what the caller saw of the processes.
		overlay?: #Path
		// Scan this machine's processes for Hermes.
		observe_local_processes: bool | *false
		// The time to judge by, in RFC 3339.
		now?: string
	}
	view: text: "text"
	examples: ["omh menubar status", "omh menubar status --format xbar"]
}
