package spec

groups: settings: "Show and change the settings that setup does not ask about"

ops: "settings show": {
	summary: "Show every setting"
	effect:  "read"
	result:  "Settings"
	examples: ["omh settings show"]
}

vocab: Switch: {
	doc: "The position of a setting that is on or off."
	members: {on: "In force.", off: "Not in force."}
}

ops: "settings set": {
	summary: "Change the settings that are given"
	effect:  "write"
	result:  "Settings"
	#args: {
		// How many days `omh gc` keeps what is finished.
		retention_days?: int & >=1 & <=limits.RetentionDays.value
		// Whether to send the agent back when it stops before the declared checks have passed.
		verify_before_finish?: enum.Switch
		// Whether to show omh's verdict under the reply of each turn that changed code.
		verdict_line?: enum.Switch
		// A file of organisation rules, or "none".
		org_rule_source?: #Path
		// The key that those rules must be attested with, or "none".
		attestation_key_path?: #Path
	}
	view: facts: ["retention_days", "verify_before_finish", "verdict_line", "org_rule_source", "attestation_key_path"]
	examples: ["omh settings set --retention-days 90"]
}
