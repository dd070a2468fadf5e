package spec

// The user's choices. Every key has a default, so a home without the file works.
#Settings: {
	schema_version!:    "omh_settings/v1"
	skill_profile:      enum.SkillProfile | *"full"
	routing:            enum.RoutingMode | *"auto"
	default_executor:   enum.Executor | *"choose"
	operating_model_id: #ID | *"solo-operator"
	selected_categories: [...#ID]
	profile_packs: [...#ID]
	memory_mode: enum.MemoryMode | *"review-first"
	// The language of chat cards, unless a message is clearly in another that is not English.
	language: enum.Language | *"en"
	// Skills switched on or off by name, which outranks their family and the profile.
	enabled_skills: [...#ID]
	disabled_skills: [...#ID]
	disabled_families: [...enum.CapabilityFamily]
	// How long `omh gc` keeps what is finished.
	retention_days: int & >=1 & <=limits.RetentionDays.value | *30
	// Send the agent back once when it stops before a project's declared checks have passed.
	verify_before_finish: bool | *true
	// Show omh's verdict under the reply of each turn that changed code.
	verdict_line: bool | *true
	// A file of organisation rules that narrow what a handoff may name.
	org_rule_source: #Path | *""
	// The key that the organisation rules must be attested with.
	attestation_key_path: #Path | *""
}

stores: Settings: {
	doc:    "The user's choices."
	noun:   "settings file"
	record: "Settings"
	path:   "settings.json"
}

limits: RetentionDays: {doc: "The longest retention that can be set, in days.", value: 365}
