package spec

import "list"

// A workflow, as the runtime knows it.
#Skill: {
	// The canonical name, used in commands and results.
	name!: #ID
	// The installed name, used in Hermes.
	display!:     #ID
	description!: #Summary
	category!:    enum.SkillCategory
	role!:        enum.Role
	harness!:     #ID
	family!:      enum.CapabilityFamily
	core!:        bool
	next_action!: #ID
	aliases: [...#ID]
	related: [...#ID]
	// What it was called before. They still call it, and what was stored under them still counts.
	former_names?: [...#ID]
}

// What only a skill's SKILL.md needs.
_onlyInSkillFile: ["tags", "needs", "front_matter", "accept"]

tables: Skills: {
	doc:     "Every skill, sorted by name."
	row:     "Skill"
	package: "catalog"
	rows: [for id in list.SortStrings([for name, _ in skills {name}]) {
		for key, value in skills[id] if !list.Contains(_onlyInSkillFile, key) {(key): value}
	}]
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

vocab: SkillCategory: {
	doc: "What a skill is about."
	members: {
		accessibility:        "Making a product usable by everyone."
		"agent-coordination": "Sharing work among agents."
		analysis:             "Drawing answers from data."
		clarification:        "Finding out what is wanted."
		connector:            "Working with an outside service."
		content:              "Writing for readers."
		installed:            "Whatever a skill is about that Hermes has from another author."
		delivery:             "Getting a change to its users."
		execution:            "Changing code."
		"github-ops":         "Issues, pull requests and their events."
		"goal-loop":          "Working toward a goal in rounds."
		"hermes-setup":       "Setting up Hermes."
		knowledge:            "Keeping what is known."
		maintenance:          "Keeping code in good order."
		materials:            "Documents, slides and visuals."
		media:                "Sound, video and pictures."
		meeting:              "Preparing meetings."
		memory:               "What an agent remembers."
		monitoring:           "Watching a running system."
		observability:        "Seeing what agents do and cost."
		operations:           "Running a team or a service."
		operator:             "Running omh itself."
		optimization:         "Making something faster or smaller."
		planning:             "Deciding how to do something."
		reliability:          "Preventing and learning from failures."
		research:             "Finding and weighing sources."
		review:               "Judging work."
		router:               "Choosing a skill."
		strategy:             "Deciding what to do."
		tools:                "An agent's tools."
		triage:               "Sorting what comes in."
		verification:         "Showing that something works."
	}
}
