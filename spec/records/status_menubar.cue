package spec

import "list"

vocab: MenuFormat: {
	doc: "How the menu is printed."
	members: {text: "For a terminal.", xbar: "For SwiftBar and xbar."}
}

vocab: MenuGap: {
	doc: "Why a part of the menu was not observed."
	members: {
		state_db_missing:    "Hermes has kept no session yet."
		state_db_unreadable: "Hermes' state.db cannot be read."
		config_missing:      "Hermes has no config.yaml."
		config_unreadable:   "Hermes' config.yaml cannot be read."
		not_requested:       "No scan of the processes was asked for."
	}
}

vocab: MenuRowKind: {
	doc: "How a row of the menu is drawn."
	members: table_row: "As two columns."
}

vocab: MenuAgentKind: {
	doc: "What a row of agents stands for."
	members: {hermes_agent: "A Hermes agent.", external_coding_executor: "The executor of a run."}
}

vocab: MenuSource: {
	doc: "Where the menu has a row from."
	members: {
		target_registry: "The known Hermes homes."
		runtime:         "A run's journal."
		latest_run:      "The latest run that has a handoff."
		process_overlay: "The caller's overlay."
	}
}

vocab: TargetStatus: {
	doc: "The status of a Hermes agent whose process was not observed."
	members: configured: "It is set up, and may or may not be running."
}

vocab: OverlayStatus: {
	doc: "What became of an overlay."
	members: {not_supplied: "There was none.", applied: "It was used.", expired: "It was too old to use."}
}

vocab: NoVersion: {
	doc: "What the menu says in place of Hermes' version."
	members: {not_found: "Hermes was not found.", unknown: "Hermes was found, and its files name no version."}
}

vocab: ProcessStatus: {
	doc: "What a menu bar app saw of a process."
	members: {running: "It is running.", restarting: "It is being restarted.", stopped: "It has stopped."}
}

// A row of a table, with left and right, or of the footer, with label and value.
#MenuRow: {
	kind?:   enum.MenuRowKind
	left?:   string
	right?:  string
	label?:  string
	value?:  string
	detail?: string
}

// One block of the menu.
#MenuCard: {
	title!: string
	columns?: [...string]
	rows: [...#MenuRow]
	footer?: string
}

// The menu, ready to draw.
#MenuDisplay: {
	menu_title!:     string
	menu_bar_title!: string
	headline!:       string
	summary_line!:   string
	menu_cards: [...#MenuCard]
}

// A Hermes agent or a coding executor. It has a process only if one was observed.
#MenuAgent: {
	id!:   string
	kind!: enum.MenuAgentKind
	name!: string
	// A TargetStatus, a run's LifecycleStatus, or the overlay's ProcessStatus.
	status!:          string
	status_label!:    string
	status_observed!: bool
	pid?:             int
	pid_observed!:    bool
	is_hermes_agent!: bool
	// As configured, which does not show that a request used it.
	model!:  string
	source!: enum.MenuSource
}

// The executor of the latest run that has one.
#CurrentExecutor: {
	selected!:        bool
	row_id:           string | *""
	run_id:           string | *""
	executor_profile: string | *""
	status:           enum.LifecycleStatus | *""
	selection_source: enum.MenuSource | *""
}

// The sessions in Hermes' state.db, apart from subagents and those archived or hidden.
#HermesSessions: {
	observed!: bool
	// Why they were not observed.
	reason: enum.MenuGap | *""
	// Open, and active within the window.
	live!: int
	open!: int
	// Open, and idle for longer.
	stale!:               int
	total!:               int
	live_window_seconds!: int
	// Of the live session that was active last.
	current_model: string | *""
}

// A Hermes process. Its command line is never shown.
#HermesProcess: {
	pid!:  int
	ppid!: int
	// No Hermes process started it.
	is_agent!: bool
}

// The result of a process scan.
#HermesProcesses: {
	observed!:      bool
	reason:         string | *""
	agent_count!:   int
	process_count!: int
	rows: [...#HermesProcess]
}

// A use of a model in Hermes' config.
#ModelSetting: {
	alias!:    string
	provider!: string
	// Empty when it is inherited.
	model!: string
}

// Hermes' model settings.
#MenuModels: {
	observed!: bool
	reason:    enum.MenuGap | *""
	aliases: [...#ModelSetting]
	delegation!: #ModelSetting
}

// What a menu bar app saw of one row's process.
#OverlayRow: {
	// The row's id.
	id!:     #Key
	status!: enum.ProcessStatus
	pid?:    int & >=1
	// When a restart began.
	restart_started_at?: #Time
}

// The file that --overlay names.
#ProcessOverlay: {
	schema_version!: "menubar_process_overlay/v1"
	observed_at!:    #Time
	rows: [...#OverlayRow] & list.MaxItems(256)
}

// What became of an overlay.
#OverlayOutcome: {
	status!:                 enum.OverlayStatus
	ttl_seconds!:            int
	restart_window_seconds!: int
	applied: [...string]
	skipped: [...string]
	// Those of the skipped rows that name nothing in the menu.
	errors: [...string]
}

// A setting as the menu shows it.
#MenuSetting: {
	// For a person, such as "Coding agent: codex".
	label!: string
	value!: string
	// The value after its name, such as coding_agent:codex.
	raw!: string
}

// The settings that the menu shows.
#MenuSettings: {
	omh_connection!: #MenuSetting
	hermes_targets!: #MenuSetting
	coding_handoff!: #MenuSetting
	send_mode!:      #MenuSetting
}

// What a menu bar shows. It is a projection, and no evidence of work.
#MenubarStatus: {
	schema_version!: "menubar_status/v2"
	display!:        #MenuDisplay
	hermes_agents: [...#MenuAgent]
	external_coding_executors: [...#MenuAgent]
	current_external_coding_executor!: #CurrentExecutor
	hermes_sessions!:                  #HermesSessions
	hermes_processes!:                 #HermesProcesses
	model_settings!:                   #MenuModels
	process_overlay!:                  #OverlayOutcome
	settings!:                         #MenuSettings
	// Of omh and of hermes. Hermes' is read from its files, or is a NoVersion.
	versions: {[string]: string}
	// The files whose change is worth a refresh.
	watch_paths: [...string]
	warnings: [...string]
	// The menu as it is printed; left out of JSON.
	text?: string
}
