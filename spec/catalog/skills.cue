package spec

import "list"

// A workflow, as the runtime knows it.
#Skill: {
	// The canonical name, used in commands and results.
	name!: #ID
	// The installed name, used in Hermes.
	display!:     #ID
	description!: #Summary
	category!:    #ID
	role!:        enum.Role
	harness!:     #ID
	family!:      enum.CapabilityFamily
	core!:        bool
	next_action!: #ID
	aliases: [...#ID]
	related: [...#ID]
}

tables: Skills: {
	doc:     "Every skill, sorted by name."
	row:     "Skill"
	package: "catalog"
	rows: [for name in list.SortStrings([for name, _ in skills {name}]) {skills[name]}]
}

vocab: CapabilityFamily: {
	doc: "A group of skills that is switched on and off together, in the order that a composed workflow runs."
	members: {
		learn_and_gather:             "Find, read and analyse."
		plan_and_decide:              "Clarify, plan and choose."
		create_materials_and_visuals: "Write documents and make visuals."
		delegate_coding_and_ship:     "Change, review and ship code."
		operate_and_observe:          "Run operations and watch them."
		retain_knowledge:             "Keep what was learnt."
	}
}
