package spec

// A playbook, with who does each of its steps.
#PlaybookCard: {
	id!:      #ID
	title!:   #Summary
	summary!: #Summary
	// Its skills, in order.
	pipeline: [...#ID]
	next_action!: #ID
	retained_by_hermes: [...#ID]
	delegated_to_executor: [...#ID]
	// What following the playbook does not prove until it is seen.
	not_evidence_until_observed: [...#ID]
}

// A playbook that fits a message.
#PlaybookMatch: {
	#PlaybookCard
	score!:      int & >=0 & <=100
	confidence!: enum.Confidence
	matched: [...#Summary]
}

// The playbooks that fit a message, the best first.
#PlaybookMatches: {
	schema_version!: "playbook_recommendation/v1"
	query!:          string
	recommendations: [...#PlaybookMatch]
}

// Every playbook.
#PlaybookList: {
	playbooks: [...#PlaybookCard]
}

// A playbook and its steps.
#PlaybookDetail: {
	#PlaybookCard
	stages: [...#PlaybookStage]
}

// One playbook.
#PlaybookInspection: {
	playbook!: #PlaybookDetail
}

// Every harness.
#HarnessList: {
	harnesses: [...#Harness]
}

// One harness.
#HarnessInspection: {
	harness!: #Harness
}

// How much the catalog holds.
#CatalogCounts: {
	harnesses!: int
	skills!:    int
	// The stored runs that were checked against their harnesses.
	runs!: int
}

// Whether the skills, the harnesses and the routing model agree.
#CatalogValidation: {
	ok!:     bool
	counts!: #CatalogCounts
	errors: [...string]
}

// What setup can be asked to apply.
#ProfileList: {
	operating_models: [...#OperatingModel]
	packs: [...#TeamPack]
	setup_categories: [...#SetupCategory]
}

// One team pack, operating model or setup category.
#ProfileInspection: {
	id!:              #ID
	summary!:         #Summary
	pack?:            #TeamPack
	operating_model?: #OperatingModel
	setup_category?:  #SetupCategory
	// The skills that an operating model favours when a request could mean several.
	favoured_skills?: [...#ID]
	setup_command!: #Summary
}
