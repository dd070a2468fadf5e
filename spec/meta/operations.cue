package spec

// An operation is keyed by its command path. Its arguments are the definition #args
// inside it. The file's name, up to the first "_", is the area that handles it.
ops: [=~"^[a-z][a-z-]*( [a-z][a-z-]*)*$"]: close({
	summary!: string
	doc:      string | *""
	effect!:  "read" | "write" | "spawn"
	// The record that it answers with. Only a server has none.
	result?: string
	// "wrapper" prints JSON whenever stdout is not a terminal; "text" only when asked to.
	output: "wrapper" | *"text"
	// A hook is called by the plugin but is not offered to the model. Nor is a slash
	// command: "slash omh approve" runs when a person types `/omh approve`, and in no other way.
	expose: [..."cli" | "plugin" | "mcp" | "hook" | "slash"] | *["cli"]
	// The tool's name, when it is not omh_ and the path.
	tool?: =~"^omh_[a-z_]+$"
	aliases: [...string]
	examples: [...=~"^omh "]
	// Which arguments exclude or need one another, by their keys.
	flags: [..._flagRule]
	// How the result reads as text. Without a view, every key is shown.
	view?: close({
		text:  string | *"" // a key that is printed as it stands, in place of the rest
		title: string | *"" // may hold {key} placeholders
		// A fact, a list or a column is labelled by its key, or as in "safe_summary as summary".
		facts: [...string]
		tables: [...close({rows!: string, columns: [...string]})]
		empty: string | *"" // what to say when no table has a row
		quote: string | *"" // a key that is printed as it stands, after the tables
		next:  string | *""
	})
})

_twoOrMore: [string, string, ...string]
_flagRule: close({at_most_one!: _twoOrMore}) |
	close({exactly_one!: _twoOrMore}) |
	close({at_least_one!: _twoOrMore}) |
	close({together!: _twoOrMore}) |
	close({flag!: string, needs!: [string, ...string]}) |
	close({flag!: string, excludes!: [string, ...string]})

// The summary of each command that only holds other commands.
groups: [string]: string
