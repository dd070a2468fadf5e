package spec

import "list"

// A file as omh saw it.
#WorkFile: {
	stage!:  #ID
	path!:   #Path
	type!:   enum.FileType
	sha256!: #Digest
	bytes!:  int
	// The card's sections that it has notes on.
	covers?: [...#Summary]
}

// A source as it was reported. omh does not fetch it.
#WorkSource: {
	stage!: #ID
	// A link, a DOI or a citation.
	source!:     #Summary
	provenance!: enum.SourceProvenance
	trust!:      enum.SourceTier
}

// A section that there is to cover.
#WorkSection: {
	name!: #Summary
	// Why it is left out.
	skipped?: #Summary
}

// What was said of a stage.
#WorkNote: {
	stage!: #ID
	note!:  #Summary
}

// One piece of work that is not coding, and the evidence for it.
#WorkCard: {
	schema_version!: "work_card/v1"
	#Revision
	card_id!:      #ID
	kind!:         enum.WorkKind
	title!:        #Summary
	created_at!:   #Time
	completed_at?: #Time
	files: [...#WorkFile] & list.MaxItems(limits.WorkItems.value)
	sources: [...#WorkSource] & list.MaxItems(limits.WorkItems.value)
	sections: [...#WorkSection] & list.MaxItems(limits.WorkItems.value)
	notes: [...#WorkNote]
}

stores: WorkCards: {
	doc:    "Work cards."
	noun:   "work card"
	record: "WorkCard"
	path:   "work/*.json"
}

// Where one stage stands.
#WorkStageStatus: {
	stage!:  string
	status!: enum.WorkState
	// Measured for a file, which omh read; otherwise reported.
	basis?: enum.Basis
	// What is there, or what is missing.
	detail!: string
	// What was said of it besides.
	note?: string
}

// Where one section stands.
#SectionStatus: {
	status!: enum.SectionCoverage
	name!:   string
	reason?: string
}

// A work card in brief.
#WorkSummary: {
	card_id!: #ID
	kind!:    enum.WorkKind
	title!:   #Summary
	status!:  enum.WorkState
}

// A work card, with its files checked again.
#WorkStatus: {
	schema_version!: "work_status/v1"
	#WorkSummary
	record_revision!: int
	stages: [...#WorkStageStatus]
	files: [...#WorkFile]
	sources: [...#WorkSource]
	sections: [...#SectionStatus]
	next_action?: string
}

// The work cards, newest first.
#WorkList: {
	total!: int
	cards: [...#WorkSummary]
	errors: [...string]
}
