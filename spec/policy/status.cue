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

_capabilities: {
	external_skill_dirs: {doc: "Hermes scans omh's skills.", gap: "product_gap", fix: _runSetup}
	managed_skills: {doc: "The skills that are on are installed.", gap: "product_gap", fix: _runSetup}
	plugin_dir_exists: {doc: "The plugin is in the Hermes home.", gap: "product_gap", fix: _runSetup}
	omh_plugin_bundle: {doc: "The plugin is enabled, current, and has its binary.", gap: "product_gap", fix: _runSetup}
	plugin_runtime_observed: {doc: "Hermes has loaded the plugin.", gap: "evidence_gap", fix: "Restart Hermes and send a message"}
	native_hooks: {doc: "Hermes has fired a hook of the plugin.", gap: "evidence_gap", fix: plugin_runtime_observed.fix}
	mcp_bridge_server: {doc: "There is an omh for an MCP host to start.", gap: "optional", fix: _runSetup}
	mcp_host_config: {doc: "Setup has put the server in a host's config.", gap: "optional", fix: "Run `omh setup --with-mcp --mcp-host <host>`"}
	mcp_bridge_runtime: {doc: "The MCP server has answered a call.", gap: "optional", fix: "Call omh_status from an MCP host"}
	mcp_host_session: {doc: "A wrapper has reported an MCP host's session.", gap: "optional", fix: "Report one with `omh mcp observe-host`"}
	wrapper_metadata: {doc: "A run is on record.", gap: "evidence_gap", fix: "Hand off some work, as with `omh coding delegate --record`"}
	target_registry: {doc: "This Hermes home is a known target.", gap: "product_gap", fix: _runSetup}
	target_topology: {doc: "The number of agents is known.", gap: "product_gap", fix: _runSetup}
	team_worker_readiness: {doc: "The skills for leading workers are installed.", gap: "optional", fix: "Run `omh setup --full`"}
	loop_workflow: {doc: "The skill for loops is installed.", gap: "optional", fix: team_worker_readiness.fix}
	worktree_creator: {doc: "git is on PATH.", gap: "optional", fix: "Install git"}
}

vocab: Capability: {
	doc: "What the probe looks at."
	members: {for name, c in _capabilities {(name): c.doc}}
}

// What to do about a capability that is not available.
#CapabilityGap: {
	name!: enum.Capability
	gap!:  enum.GapKind
	fix!:  #Summary
}

tables: CapabilityGaps: {
	doc: "The roadmap's entry for each capability."
	row: "CapabilityGap"
	rows: [for id, c in _capabilities {name: id, gap: c.gap, fix: c.fix}]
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

// Skills that a capability needs.
#CapabilitySkills: {
	capability!: enum.Capability
	names: [...#ID]
}

tables: CapabilitySkillSets: {
	doc: "The capabilities that consist of installed skills."
	row: "CapabilitySkills"
	rows: [
		{capability: "team_worker_readiness", names: [skills.ultrawork.name, skills.maestro.name]},
		{capability: "loop_workflow", names: [skills.loop.name]},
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
	ProcessScan: {doc: "How long the search for Hermes processes may take.", duration: "3s"}
	TeamTargets: {doc: "How many runs, and how many sessions, team readiness reads unless told otherwise.", value: 50, within: "CachedRuns"}
}

wordlists: HermesPrograms: {
	doc: "The programs and Python modules that a Hermes process runs."
	words: ["hermes", "hermes_cli.main", "gateway.run", "tui_gateway.entry"]
}
