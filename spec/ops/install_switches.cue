package spec

groups: {
	skill:               "Switch single skills on and off"
	"capability-policy": "Switch families of skills on and off"
}

ops: "skill list": {
	summary: "List every skill, and whether it is on"
	effect:  "read"
	result:  "SkillList"
	view: {tables: [{rows: "skills", columns: ["name", "status", "description"]}], next: "next_action"}
	examples: ["omh skill list"]
}

ops: "skill show": {
	summary: "Show one skill, and why it is on or off"
	effect:  "read"
	result:  "SkillDetail"
	#args: {
		// The skill's name, installed name or alias.
		name!: #ID @cli(arg)
	}
	view: {title: "{display}: {description}", facts: ["status", "reason", "family", "aliases", "related", "path", "references"]}
	examples: ["omh skill show plan"]
}

// The arguments that switch one skill.
#SkillSwitch: {
	// The skill's name, installed name or alias.
	name!: #ID @cli(arg)
	#InstallMode
}

ops: "skill disable": {
	summary: "Take a skill out of Hermes' index and out of the router"
	effect:  "write"
	result:  "InstallReport"
	#args: {#SkillSwitch}
	view: _installView
	examples: ["omh skill disable sales-development"]
}

ops: "skill enable": {
	summary: "Switch a skill on, whatever its family and the profile say"
	effect:  "write"
	result:  "InstallReport"
	#args: {#SkillSwitch}
	view: _installView
	examples: ["omh skill enable sales-development"]
}

ops: "capability-policy status": {
	summary: "Show which families are on"
	effect:  "read"
	result:  "CapabilityPolicyReport"
	view: {
		title: "{enabled_workflow_count} skills are on"
		facts: ["disabled_workflows", "org_rule_source_path"]
		tables: [{rows: "families", columns: ["id", "enabled", "description"]}]
	}
	examples: ["omh capability-policy status"]
}

// The arguments that switch one family.
#FamilySwitch: {
	// The family.
	family!: enum.CapabilityFamily @cli(arg)
	#InstallMode
}

ops: "capability-policy disable": {
	summary: "Switch off a family, but for skills that were enabled by name"
	effect:  "write"
	result:  "InstallReport"
	#args: {#FamilySwitch}
	view: _installView
	examples: ["omh capability-policy disable create_materials_and_visuals"]
}

ops: "capability-policy enable": {
	summary: "Switch a family back on"
	effect:  "write"
	result:  "InstallReport"
	#args: {#FamilySwitch}
	view: _installView
	examples: ["omh capability-policy enable create_materials_and_visuals"]
}
