package spec

// What a command that installs, switches or removes something did, or would do.
#InstallReport: {
	ok!:      bool
	dry_run!: bool
	changed!: bool
	// The outcome in one sentence.
	operator_summary!: string
	steps!:            #InstallSteps
	omh_home!:         string
	skills_dir!:       string
	// The Hermes homes that the command dealt with.
	hermes_homes: [...string]
	// The other hosts that it dealt with.
	hosts?: [...#HostPlace]
	// Only from setup: the hosts on this machine that do not have the plugin.
	other_hosts?: [...string]
	changes: [...string]
	// Each value that is added to or taken from another program's config.
	config_changes: [...string]
	// The text that is inserted into those configs. Nothing else of them is ever shown.
	config_lines: [...string]
	// Where --force put the files that were in the way.
	backup_dir?: string
	// The user's files that stay.
	kept_paths: [...string]
	// The skills' files whose edits by the user or the agent are kept.
	carried_edits?: [...string]
	// What --migrate left with the old home.
	not_imported?: [...string]
	// How to undo --migrate.
	way_back?: string
	warnings: [...string]
	// Only from setup: the language of chat cards, and the places in the active Hermes home.
	language?:            enum.Language
	plugin_distribution?: #PluginPlace
	hermes_native?:       #HermesPlace
	// Only with --model-setup.
	model_activation?: #ModelActivation
	next_action?:      string
}

// Where the plugin is installed.
#PluginPlace: {
	plugin_dir!: string
}

// Where the plugin of Claude Code or Codex is installed.
#HostPlace: {
	host!:       enum.AgentHost
	plugin_dir!: string
}

// Where Hermes is told of the skills.
#HermesPlace: {
	hermes_config_path!: string
}

// The parts of an installation.
#InstallSteps: {
	// The settings file.
	profile: enum.InstallStepStatus | *"skipped"
	// The skills.
	install: enum.InstallStepStatus | *"skipped"
	// The plugin and the copy of omh that it runs.
	plugin: enum.InstallStepStatus | *"skipped"
	// The entries in a host's config that make it load omh.
	apply: enum.InstallStepStatus | *"skipped"
	// The configs of MCP hosts.
	mcp: enum.InstallStepStatus | *"skipped"
}

// One skill of the catalog, as it stands in this home.
#SkillListing: {
	name!:    string
	display!: string
	// Absent for another author's skill.
	family?:      enum.CapabilityFamily
	description!: string
	enabled!:     bool
	status!:      enum.SkillStatus
	// Its SKILL.md, relative to skills_dir. That of another author's skill is absolute.
	path!: string
	// The digest of SKILL.md as omh installed it.
	sha256?: string
}

// Some skills of the catalog.
#SkillList: {
	version!:       string
	skills_dir!:    string
	skill_profile!: enum.SkillProfile
	routing!:       enum.RoutingMode
	skill_count!:   int
	skills: [...#SkillListing]
	next_action?: string
}

// One skill in full.
#SkillDetail: {
	#SkillListing

	// Why it is on or off.
	reason!: string
	aliases: [...string]
	related: [...string]
	references: [...string]
	// SKILL.md as this omh ships it.
	content!: string
}

// One capability family.
#FamilyListing: {
	id!:                     enum.CapabilityFamily
	enabled!:                bool
	enabled_workflow_count!: int
	workflows: [...string]
	description!: string
}

// Which families and skills are switched off.
#CapabilityPolicyReport: {
	schema_version!: "omh_capability_policy_report/v1"
	families: [...#FamilyListing]
	disabled_families: [...enum.CapabilityFamily]
	disabled_workflows: [...string]
	enabled_workflow_count!:               int
	org_rule_source_enabled!:              bool
	org_rule_source_path!:                 string
	org_rule_source_attestation_key_path!: string
}

// Guidance for a project's agent instructions.
#Snippet: {
	text!: string
	// The file that --output named.
	output?: string
}

// One thing that doctor looked at. An area that contributes a check fills in its name,
// group, severity, message and remediation; doctor derives the rest.
#DoctorCheck: {
	name!:     string
	group!:    string
	ok!:       bool
	severity!: enum.CheckSeverity
	message!:  string
	// The fix, unless the check passed.
	remediation: string | *""
	// The first command that the fix names.
	next_action: string | *""
	// Always true: a check that could not be made is left out.
	observed!: bool
}

// The checks of one group.
#DoctorGroup: {
	name!:    string
	status!:  enum.CheckSeverity
	passing!: int
	total!:   int
	failed: [...string]
}

// The checks, counted.
#DoctorSummary: {
	schema_version!: "doctor_summary/v1"
	status!:         enum.CheckSeverity
	total!:          int
	passing!:        int
	blocking!:       int
	warnings!:       int
	groups: [...#DoctorGroup]
}

// The health of an installation.
#DoctorReport: {
	// False if a check is blocking.
	ok!:          bool
	omh_home!:    string
	hermes_home!: string
	checks: [...#DoctorCheck]
	summary!: #DoctorSummary
	// Every fix once, those for blocking checks first.
	fixes: [...string]
	recommended_next_action!: string
}

// How a host starts omh's MCP server.
#MCPLaunch: {
	command!: string
	args: [...string]
}

// A tool of the MCP server.
#MCPToolListing: {
	name!:        string
	description!: string
}

// The MCP server, for a host's registry.
#MCPManifest: {
	schema_version!: "omh_mcp_bridge/v1"
	name!:           string
	version!:        string
	transport!:      "stdio"
	server!:         #MCPLaunch
	tools: [...#MCPToolListing]
}

// What to paste into one host's config.
#MCPRecipe: {
	schema_version!: "omh_mcp_host_config_recipe/v1"
	host!:           enum.MCPHost
	config_format!:  enum.ConfigFormat
	server!:         #MCPLaunch
	snippet_text!:   string
	target_paths: [...string]
}
