package spec

groups: {
	playbook: "Find a path through several workflows"
	harness:  "Show the evidence that each kind of work should leave"
	profile:  "Show the team packs and operating models"
}

ops: "playbook recommend": {
	summary: "Find the playbook that fits a request"
	effect:  "read"
	result:  "PlaybookMatches"
	#args: {
		// The request, in the user's words.
		task!: string @cli(words)
		// How many playbooks to list.
		limit: int & >=1 | *3
	}
	view: {tables: [{rows: "recommendations", columns: ["id", "score", "pipeline"]}], empty: "No playbook fits; `omh playbook list` shows them all."}
	examples: ["omh playbook recommend add a CSV export to the orders page"]
}

ops: "playbook list": {
	summary: "List the playbooks"
	effect:  "read"
	result:  "PlaybookList"
	view: tables: [{rows: "playbooks", columns: ["id", "summary"]}]
	examples: ["omh playbook list"]
}

ops: "playbook inspect": {
	summary: "Show a playbook's steps"
	effect:  "read"
	result:  "PlaybookInspection"
	#args: {
		// A playbook, or any skill for its one-step playbook.
		id!: #ID @cli(arg)
	}
	view: {title: "{playbook.title}: {playbook.summary}", facts: ["playbook.delegated_to_executor"], tables: [{rows: "playbook.stages", columns: ["skill", "purpose"]}]}
	examples: ["omh playbook inspect safe-feature-change"]
}

ops: "harness list": {
	summary: "List the harnesses"
	effect:  "read"
	output:  "wrapper"
	result:  "HarnessList"
	view: tables: [{rows: "harnesses", columns: ["name", "purpose"]}]
	examples: ["omh harness list"]
}

ops: "harness inspect": {
	summary: "Show the evidence that a harness expects"
	effect:  "read"
	output:  "wrapper"
	result:  "HarnessInspection"
	#args: {
		// A harness, or a skill that uses it.
		name!: #ID @cli(arg)
	}
	view: {title: "{harness.name}: {harness.purpose}", facts: ["harness.primary_skills", "harness.evidence_ladder", "harness.done_when"]}
	examples: ["omh harness inspect planning"]
}

ops: "harness validate": {
	summary: "Check stored runs against their harnesses, and the catalog itself"
	effect:  "read"
	output:  "wrapper"
	result:  "CatalogValidation"
	view: {facts: ["ok", "counts.skills", "counts.harnesses", "counts.runs"], tables: [{rows: "errors"}]}
	examples: ["omh harness validate"]
}

ops: "profile list": {
	summary: "List the operating models, team packs and setup categories"
	effect:  "read"
	result:  "ProfileList"
	view: tables: [for list, flag in {operating_models: "operating-model", packs: "profile-pack", setup_categories: "profile"} {rows: list, columns: ["id as \(flag)", "summary"]}]
	examples: ["omh profile list"]
}

ops: "profile inspect": {
	summary: "Show a team pack, operating model or setup category"
	effect:  "read"
	result:  "ProfileInspection"
	#args: {
		// Its id.
		id!: #ID @cli(arg)
	}
	view: {
		title: "{id}: {summary}"
		facts: ["favoured_skills", "operating_model.default_executor", "operating_model.recommended_profile_packs", "setup_category.default_executor"]
		tables: [{rows: "pack.roles", columns: ["id", "skills", "purpose"]}]
		next: "setup_command"
	}
	examples: ["omh profile inspect startup-delivery"]
}
