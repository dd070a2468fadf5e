package spec

vocab: GapKind: {
	doc: "What it means that a capability is not available."
	members: {
		product_gap:  "Setup is incomplete."
		evidence_gap: "Setup may be complete, but nothing has been seen to use it."
		optional:     "Nothing else needs it."
	}
}

_runSetup: "Run `omh setup`"

_capabilities: [string]: {gap: string | *"product_gap", fix: string | *_runSetup}
_capabilities: {
	external_skill_dirs: {doc: "Hermes scans omh's skills.", checks: ["external_dir"]}
	managed_skills: {doc: "The skills that are on are installed.", checks: ["skill_freshness"]}
	plugin_dir_exists: doc: "The plugin is in the Hermes home."
	omh_plugin_bundle: {
		doc: "The plugin is enabled, current, and has its binary."
		checks: ["plugin_enabled_in_hermes", "plugin_bundle", "plugin_binary", "plugin_copies"]
	}
	plugin_runtime_observed: {doc: "Hermes has loaded the plugin.", gap: "evidence_gap", fix: "Restart Hermes and send a message"}
	native_hooks: {doc: "Hermes has fired a hook of the plugin.", gap: "evidence_gap", fix: plugin_runtime_observed.fix}
	mcp_bridge_server: {doc: "There is an omh for an MCP host to start.", gap: "optional"}
	mcp_host_config: {
		doc: "Setup has put the server in a host's config."
		gap: "optional"
		fix: "Run `omh setup --with-mcp --mcp-host <host>`"
		checks: ["mcp_host_config"]
	}
	mcp_bridge_runtime: {doc: "The MCP server has answered a call.", gap: "optional", fix: "Call omh_status from an MCP host"}
	mcp_host_session: {doc: "A wrapper has reported an MCP host's session.", gap: "optional", fix: "Report one with `omh mcp observe-host`"}
	wrapper_metadata: {doc: "A run is on record.", gap: "evidence_gap", fix: "Hand off some work, as with `omh coding delegate --record`"}
	target_registry: doc: "This Hermes home is a known target."
	target_topology: doc: "The number of agents is known."
	team_worker_readiness: {
		doc: "Hermes has the skills and tools for leading workers."
		gap: "optional"
		fix: "Run `omh setup --full`, and switch the toolsets on with `hermes tools`"
		skills: [_skill.ultrawork, _skill.maestro]
		toolsets: ["skills", "delegation"]
	}
	loop_workflow: {
		doc: "Hermes has the skill for loops."
		gap: "optional"
		fix: team_worker_readiness.fix
		skills: [_skill.loop]
		toolsets: ["skills"]
	}
	worktree_creator: {doc: "git is on PATH.", gap: "optional", fix: "Install git", checks: ["git"]}
	home_writable: {doc: "omh can write its records.", fix: "Make the omh home writable", checks: ["home_writable"]}
	hermes_program: {doc: "Hermes is installed, or has run in this home.", fix: "Install Hermes"}
}

vocab: Capability: {
	doc: "What the probe looks at."
	members: {for name, c in _capabilities {(name): c.doc}}
}

// What a capability rests on, and what to do when it is not available. One with no checks and no skills
// is read from omh's records.
#CapabilityRow: {
	name!: enum.Capability
	gap!:  enum.GapKind
	fix!:  #Summary
	// The checks of doctor that must pass.
	checks: [...#ID]
	// The skills that must be installed, and the toolsets of Hermes that they use.
	skills: [...#ID]
	toolsets: [...#ID]
}

tables: Capabilities: {
	doc: "Each capability."
	row: "CapabilityRow"
	key: "name"
	rows: [for id, c in _capabilities {name: id, for key, value in c if key != "doc" {(key): value}}]
}

// A toolset of Hermes that omh needs.
#NeededToolset: {
	name!: #ID
	// What is lost without it.
	loss!: #Summary
}

tables: NeededToolsets: {
	doc: "The toolsets that doctor looks for."
	row: "NeededToolset"
	rows: [
		{name: "skills", loss: "the model can load no skill there"},
		{name: "terminal", loss: "the model can run no check and no omh command there"},
		{name: product.name, loss: "the model has none of omh's tools there"},
	]
}

// A kind of feature, and the capabilities that provide it.
#ParityAxis: {
	id!: #ID
	needs: [...enum.Capability]
}

tables: ParityAxes: {
	doc: "The features that `omh probe --parity` compares."
	row: "ParityAxis"
	rows: [
		{id: "skill_plugin_distribution", needs: ["external_skill_dirs", "managed_skills", "omh_plugin_bundle"]},
		{id: "specialist_roles", needs: ["omh_plugin_bundle", "plugin_runtime_observed"]},
		{id: "bounded_evidence_probe", needs: ["omh_plugin_bundle", "worktree_creator"]},
		{id: "team_swarm_workers", needs: ["team_worker_readiness"]},
		{id: "worktree_isolation", needs: ["worktree_creator"]},
		{id: "hud_session_observability", needs: ["omh_plugin_bundle", "native_hooks"]},
		{id: "mcp_tool_bridge", needs: ["mcp_bridge_server", "mcp_bridge_runtime"]},
		{id: "loop_autopilot", needs: ["external_skill_dirs", "loop_workflow"]},
		{id: "release_doctor_update", needs: ["managed_skills", "omh_plugin_bundle"]},
	]
}

// Something that Hermes keeps in its home.
#HermesFile: {
	id!:   #ID
	path!: #Path
}

tables: HermesFiles: {
	doc: "What `omh hermes readiness` looks for beside omh's own files. It opens none of them."
	row: "HermesFile"
	rows: [
		{id: "hermes_config", path: "config.yaml"},
		{id: "state_db", path: "state.db"},
		{id: "hermes_skills", path: "skills"},
		{id: "memories", path: "memories"},
		{id: "cron", path: "cron"},
		{id: "gateway", path: "gateway_state.json"},
	]
}

limits: {
	LiveWindow: {doc: "How lately an open Hermes session must have been active to count as live.", duration: "15m"}
	OverlayTTL: {doc: "How long a menu bar's process observation is believed.", duration: "10s"}
	RestartWindow: {doc: "How long a process may read as restarting.", duration: "20s"}
	PluginLoadSlack: {doc: "How long after the plugin's last event a session may start before the plugin counts as not loaded.", duration: "5m"}
	HostEventsSearched: {doc: "How many of a host's last events are searched for one that was observed.", value: 20}
	ProgramAnswer: {doc: "How long doctor and update wait for a program that they ask.", duration: "2s"}
	ProcessScan: {doc: "How long the search for Hermes processes may take.", duration: "3s"}
	TeamTargets: {doc: "How many runs, and how many sessions, team readiness reads unless told otherwise.", value: 50}
}

wordlists: HermesPrograms: {
	doc: "The programs and Python modules that a Hermes process runs."
	words: ["hermes", "hermes_cli.main", "gateway.run", "tui_gateway.entry"]
}
