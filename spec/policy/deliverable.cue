package spec

limits: {
	WorkFileBytes: {doc: "The largest file that a work card hashes.", value: 1024 * 1024 * 1024}
	WorkTextBytes: {doc: "The largest text file that a work card reads.", value: 32 * 1024 * 1024}
	WorkItems: {doc: "The most files, sources or sections on one work card.", value: 200}
	SectionNotes: {doc: "The letters and digits under a heading that make a section count as covered.", value: 60}
}

_notesTypes: ["markdown", "text"]
_tableTypes: ["markdown", "text", "csv", "json", "xlsx"]
_reportTypes: ["markdown", "text", "html", "pdf", "docx", "odf", "hwpx", "pptx"]

// The stages of each kind of work card, and the evidence that each needs.
workStages: {
	materials: [
		{name: "outline", needs: "file", types: _notesTypes},
		{name: "produce", needs: "file", types: ["pptx", "docx", "xlsx", "pdf", "odf", "hwpx", "html", "csv", "markdown"]},
		{name: "inspect", needs: "check", checks: "produce"},
	]
	operations: [
		{name: "collect", needs: "source", attributed: true},
		{name: "report", needs: "file", types: _reportTypes},
		{name: "review", needs: "check", checks: "report"},
	]
	"paper-learning": [
		{name: "obtain", needs: "file", types: _reportTypes},
		{name: "outline", needs: "outline"},
		{name: "explain", needs: "coverage", types: _notesTypes},
	]
	"research-department": [
		{name: "sources", needs: "source", attributed: true},
		{name: "collect", needs: "file", types: _tableTypes},
		{name: "brief", needs: "file", types: _reportTypes},
	]
	"source-finder": [
		{name: "search", needs: "source"},
		{name: "shortlist", needs: "file", types: _tableTypes},
	]
	"visual-summary": [
		{name: "copy", needs: "file", types: _notesTypes},
		{name: "image", needs: "file", types: ["png", "jpeg", "webp", "svg"]},
		{name: "proofread", needs: "check", checks: "image"},
	]
}

// How a type of file is recognised. One with neither `starts` nor `member` is text.
#FileSignature: {
	type!: enum.FileType
	extensions: [...string]
	// A pattern for its first bytes, in hexadecimal.
	starts?: string
	// Bytes near its end, in hexadecimal, which a file that was cut short lacks.
	ends?: string
	// The file that a zip archive of this type holds.
	member?: string
	// A pattern that text of this type matches.
	holds?: string
}

tables: FileSignatures: {
	doc: "What a file must look like to be of its stated type."
	row: "FileSignature"
	key: "type"
	rows: [
		{type: "pdf", extensions: [".pdf"], starts: "255044462d", ends: "2525454f46"},
		{type: "pptx", extensions: [".pptx"], member: "ppt/presentation.xml"},
		{type: "docx", extensions: [".docx"], member: "word/document.xml"},
		{type: "xlsx", extensions: [".xlsx"], member: "xl/workbook.xml"},
		{type: "odf", extensions: [".odt", ".ods", ".odp"], member: "content.xml"},
		{type: "hwpx", extensions: [".hwpx"], member: "Contents/content.hpf"},
		{type: "png", extensions: [".png"], starts: "89504e470d0a1a0a", ends: "49454e44"},
		{type: "jpeg", extensions: [".jpg", ".jpeg"], starts: "ffd8ff", ends: "ffd9"},
		{type: "webp", extensions: [".webp"], starts: "52494646.{8}57454250"},
		{type: "svg", extensions: [".svg"], holds: #"(?is)<svg\b.*</svg>"#},
		{type: "html", extensions: [".html", ".htm"], holds: #"(?i)<(!doctype html|html|body|div|p|h1|table)\b"#},
		{type: "json", extensions: [".json"]},
		{type: "csv", extensions: [".csv", ".tsv"]},
		{type: "markdown", extensions: [".md", ".markdown"]},
		{type: "text", extensions: [".txt"]},
	]
}
