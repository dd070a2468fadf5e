package spec

groups: work: "Track decks, reports, papers, research and images by their files"

_workView: {
	title: "{title}: {status}"
	facts: ["card_id"]
	tables: [
		{rows: "stages", columns: ["stage", "status", "basis", "detail", "note"]},
		{rows: "sources", columns: ["trust", "provenance", "source"]},
		{rows: "sections", columns: ["status", "name"]},
	]
	next: "next_action"
}

ops: "work start": {
	summary: "Open a work card"
	effect:  "write"
	result:  "WorkStatus"
	#args: {
		// The kind of work.
		kind!: enum.WorkKind @cli(arg)
		// What it is about.
		title!: #Summary @cli(words)
		// An id of your own.
		card_id?: #ID @cli(flag=id)
	}
	view: _workView
	examples: ["omh work start source-finder Speech data sets --id speech"]
}

ops: "work observe": {
	summary: "Add evidence to a work card, or complete it"
	doc:     "A file must exist and be of its type, and is hashed. Stages are observed in order, and any can be observed again."
	effect:  "write"
	result:  "WorkStatus"
	#args: {
		// The card.
		card_id!: #ID @cli(arg)
		// The stage that the evidence is for.
		stage?: #ID
		// A file that the stage produced.
		files: [...#Path] @cli(flag=file)
		// The files' type, when their extension does not say.
		type?: enum.FileType
		// A link, a DOI or a citation.
		sources: [...#Summary] @cli(flag=source)
		// How the sources entered the work; unknown if left out.
		provenance?: enum.SourceProvenance
		// What stands behind the sources; unattributed if left out.
		trust?: enum.SourceTier
		// A section that there is to cover.
		sections: [...#Summary] @cli(flag=section)
		// A section that is left out; --note says why.
		skips: [...#Summary] @cli(flag=skip)
		// A file or source to take off the stage.
		drops: [...#Summary] @cli(flag=drop)
		// What you saw.
		note?: #Summary
		// Complete the card. It is refused while any stage lacks evidence.
		complete: bool | *false
		#Guard
	}
	view: _workView
	examples: [
		"omh work observe speech --stage search --source https://www.openslr.org/12 --provenance opened --trust upstream_official",
		"omh work observe speech --stage shortlist --file <shortlist.md> --complete",
	]
}

ops: "work status": {
	summary: "Show a work card, and check its files again"
	doc:     "Exits 1 when a file has changed since it was observed."
	effect:  "read"
	result:  "WorkStatus"
	#args: {
		// The card.
		card_id!: #ID @cli(arg)
	}
	view: _workView
	examples: ["omh work status speech"]
}

ops: "work list": {
	summary: "List the work cards"
	effect:  "read"
	result:  "WorkList"
	#args: {
		// Only this kind.
		kind?: enum.WorkKind
		// The most to show, newest first.
		limit: int & >=1 | *20
	}
	view: {tables: [{rows: "cards", columns: ["card_id", "status", "title"]}, {rows: "errors"}], empty: "There is no work card; `omh work start` opens one."}
	examples: ["omh work list"]
}
