package spec

vocab: WorkKind: {
	doc: "A kind of work that is not coding."
	members: {
		materials:             "A deck, document or workbook."
		operations:            "An operations report."
		"paper-learning":      "The explanation of a paper."
		"research-department": "One cycle of a standing research watch."
		"source-finder":       "A shortlist of sources."
		"visual-summary":      "A summary image."
	}
}

vocab: WorkEvidence: {
	doc: "What a stage of a work card needs."
	members: {
		file:     "A file of one of the stage's types."
		source:   "A source, with its provenance and trust tier."
		outline:  "The sections that there are to cover."
		coverage: "Notes with text under a heading for each section that is not skipped."
		check:    "A note of what was seen on looking at an earlier stage's file."
	}
}

vocab: WorkState: {
	doc: "Where a work card, or one of its stages, stands."
	members: {
		pending:  "Evidence is missing."
		changed:  "A file is no longer the one that was observed."
		observed: "All its evidence is there."
		complete: "It was completed, and its files are as they were."
	}
}

vocab: SourceProvenance: {
	doc: "How a source entered the work."
	members: {
		user:    "The user supplied it."
		search:  "It was seen in search results only."
		opened:  "Its page or file was opened."
		wrapper: "A wrapper supplied it."
		unknown: "Nobody said."
	}
}

vocab: FileType: {
	doc: "A type of file that omh can recognise."
	members: {
		pdf:      "A PDF document."
		pptx:     "A PowerPoint deck."
		docx:     "A Word document."
		xlsx:     "An Excel workbook."
		odf:      "An OpenDocument text, sheet or presentation."
		hwpx:     "A Hangul document."
		png:      "A PNG image."
		jpeg:     "A JPEG image."
		webp:     "A WebP image."
		svg:      "An SVG image."
		html:     "A web page."
		json:     "JSON."
		csv:      "A table of separated values."
		markdown: "Markdown."
		text:     "Plain text."
	}
}

vocab: SectionCoverage: {
	doc: "Whether the notes on a work card deal with one of its sections."
	members: {
		covered: "They have enough text under its heading."
		skipped: "It was left out, with a reason."
		missing: "They do not."
	}
}
