package spec

groups: safety: "See what omh refuses, and keep an organisation's rules"

ops: "safety boundaries": {
	summary: "List the safety boundaries and where each is enforced"
	effect:  "read"
	result:  "BoundaryReport"
	#args: {
		// Only what holds on this lane.
		lane?: enum.Lane
	}
	view: {title: "{enforced} of {total} boundaries are enforced", tables: [{rows: "boundaries", columns: ["id as boundary", "enforcement", "lanes"]}]}
	examples: ["omh safety boundaries", "omh safety boundaries --lane cli --json"]
}

ops: "safety preflight": {
	summary: "Try a request's metadata against the preflight rules"
	doc:     "Nothing is prepared or recorded. Exits 1 when a rule denies the request."
	effect:  "read"
	result:  "PreflightVerdict"
	#args: {
		// A JSON file that holds the request, or - for standard input.
		request!: #Path
	}
	view: {title: "Preflight: {outcome}", facts: ["denial.reason_code", "denial.field", "org_rules.status", "org_rules.detail"], next: "denial.correction"}
	examples: ["omh safety preflight --request <request.json>"]
}

ops: "safety attest": {
	summary: "Write the tag that attests the organisation's rule file"
	doc:     "Uses the settings org_rule_source and attestation_key_path. Anyone who can read the key can do this, so a tag is not a signature."
	effect:  "write"
	result:  "Attestation"
	#args: {}
	view: {title: "The rules are attested", facts: ["tag_path", "revision"]}
}

ops: "safety way-back": {
	summary: "Restore this working tree to how it was before risky work"
	doc:     "A run's recovery.way_back is this command. What it replaces goes into git's stash. It changes everything or nothing, and never touches ignored files, credentials or a home."
	effect:  "write"
	result:  "WentBack"
	#args: {
		// The run's recovery.recovery_id.
		id!: #ID @cli(arg)
	}
	view: {title: "The working tree is as it was", facts: ["commit", "branch", "files_changed", "left_alone"], next: "next"}
}
