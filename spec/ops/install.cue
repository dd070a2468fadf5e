package spec

// The arguments of every command that writes installed files.
#InstallMode: {
	// Show what would change, and change nothing.
	dry_run: bool | *false
	// Back up edited files, and put omh's own in their place.
	force: bool | *false
}

// The arguments that choose how many skills are on.
#SkillProfileChoice: {
	// Switch on only the core skills.
	core: bool | *false
	// Switch on every skill.
	full: bool | *false
}

_oneProfile: at_most_one: ["core", "full"]

_installView: {
	title: "{operator_summary}"
	facts: ["backup_dir", "way_back"]
	tables: [{rows: "changes"}, {rows: "config_changes"}, {rows: "carried_edits"}, {rows: "kept_paths"}, {rows: "warnings"}, {rows: "other_hosts"},
		{rows: "model_activation.aliases", columns: ["alias", "model"]}, {rows: "model_activation.collisions"}]
	next: "next_action"
}

ops: setup: {
	summary: "Install the skills and the plugin in Hermes, or in Claude Code or Codex"
	doc:     "Setup checks everything before it writes anything, and is safe to run again. A choice that is left out keeps its value."
	effect:  "write"
	result:  "InstallReport"
	#args: {
		// Do not offer to migrate the Python oh-my-hermes.
		yes: bool | *false
		// Ask which skills to install, when they may start, and who codes.
		interactive: bool | *false
		// The same as --yes.
		no_interactive: bool | *false
		#InstallMode
		#SkillProfileChoice

		// Install the plugin in this coding agent, in place of setting up Hermes.
		hosts: [...enum.AgentHost] @cli(flag=host)
		// Move the Python oh-my-hermes aside, and import its goals, approved memory and choices.
		migrate: bool | *false
		// Register with every Hermes profile, and not only the active one.
		all_profiles: bool | *false
		// Install the files, but leave Hermes' config alone.
		skip_apply: bool | *false
		// When a skill may start.
		routing?: enum.RoutingMode
		// Who does the coding work.
		default_executor?: enum.Executor
		// A preset for who codes, by id or number; `omh profile list` shows them.
		profile: [...#ID]
		// A way of working, which suggests who codes.
		operating_model?: #ID
		// A team pack to install as a skill, in place of the earlier ones; or "none".
		profile_pack: [...#ID]
		// How a candidate becomes project memory.
		memory_mode?: enum.MemoryMode
		// The language of chat cards, for messages in English.
		language?: enum.Language
		// Install the plugin, which setup always does.
		with_plugin: bool | *true
		// Register the MCP server with a host as well.
		with_mcp: bool | *false
		// That host; implies --with-mcp.
		mcp_host?: enum.MCPHost
		// The host's config file, when it is not in the usual place.
		mcp_config_path?: #Path
		// The command that the host runs, in place of the installed copy of omh.
		mcp_command?: #Path
		#ModelSetupArgs
	}
	flags: [
		_oneProfile,
		{flag: "interactive", excludes: ["yes", "no_interactive"]},
		{together: ["apply_model_config", "model_config_digest"]},
		{flag: "hosts", excludes: [
			"interactive", "migrate", "all_profiles", "skip_apply",
			"model_setup", "confirm_models", "model_aliases", "apply_model_config", "allow_model_alias_collision",
		]},
	]
	view: _installView
	examples: ["omh setup --dry-run", "omh setup --yes", "omh setup --host claude-code --host codex", "omh setup --yes --profile codex-lifecycle --profile-pack cto-loop", "omh setup --yes --with-mcp --mcp-host codex"]
}

ops: install: {
	summary: "Install the skills, and leave Hermes alone"
	effect:  "write"
	result:  "InstallReport"
	#args: {
		#InstallMode
		#SkillProfileChoice
	}
	flags: [_oneProfile]
	view: _installView
	examples: ["omh install"]
}

ops: apply: {
	summary: "Register what is installed in Hermes' config"
	effect:  "write"
	result:  "InstallReport"
	#args: {
		// Show what would change, and change nothing.
		dry_run: bool | *false
	}
	view: _installView
	examples: ["omh apply --dry-run"]
}

ops: update: {
	summary: "Bring the installed skills and plugin to this version of omh"
	doc:     "Update downloads nothing and edits no config. It keeps your edits to skills, and stops at one that does not merge."
	effect:  "write"
	result:  "InstallReport"
	#args: {
		#InstallMode
		#SkillProfileChoice
	}
	flags: [_oneProfile]
	view: _installView
	examples: ["omh update", "omh update --force"]
}

ops: list: {
	summary: "List the installed skills"
	effect:  "read"
	result:  "SkillList"
	view: {
		title: "{skill_count} skills are installed in {skills_dir}"
		tables: [{rows: "skills", columns: ["display as skill", "status", "description"]}]
		next: "next_action"
	}
	examples: ["omh list"]
}

ops: doctor: {
	summary: "Check the installation, and say how to mend it"
	doc:     "Doctor changes nothing. It shows what needs your attention, and with --json every check. It exits 1 if a check is blocking."
	effect:  "read"
	result:  "DoctorReport"
	view: {
		title: "{summary.passing} of {summary.total} checks pass"
		facts: ["omh_home", "hermes_home"]
		tables: [{rows: "checks", columns: ["severity as result", "message as check"]}, {rows: "fixes"}]
	}
	examples: ["omh doctor"]
}

ops: snippet: {
	summary: "Print guidance to paste into a project's agent instructions"
	effect:  "write"
	result:  "Snippet"
	#args: {
		// Write it to this new file.
		output?: #Path
		// Print it, even with --output.
		dry_run: bool | *false
	}
	view: {text: "text", title: "Wrote {output}"}
	examples: ["omh snippet"]
}

ops: uninstall: {
	summary: "Undo setup in every home that it changed"
	doc:     "Your records and settings stay unless --purge is given. Unsaved work, and files that omh did not make, always stay."
	effect:  "write"
	result:  "InstallReport"
	#args: {
		#InstallMode

		// Only take omh out of the configs.
		registration_only: bool | *false
		// Remove the installed files too, as is the default.
		remove_files: bool | *false
		// Delete omh's records and settings as well.
		purge: bool | *false
		// The same as --purge.
		all: bool | *false
		// Keep the copy of omh in the omh home.
		keep_command: bool | *false
	}
	flags: [{flag: "registration_only", excludes: ["purge", "all", "remove_files", "force"]}]
	view: _installView
	examples: ["omh uninstall --dry-run"]
}
