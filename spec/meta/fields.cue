package spec

import "strings"

// A record is a top-level definition, such as #WorkflowState. Its fields use a small
// subset of CUE, which docs/spec.md lists; their types come from the classes and
// vocabularies below. A bare `string` is for arguments and output, and cannot be stored.

classes: [string]: close({
	doc!:       string
	expect!:    string // completes "must be ..."
	max!:       int    // in characters
	pattern!:   string
	forbid:     string | *"" // a substring that may not occur
	treatment!: "keep" | "refuse" | "fold" | "line" | "bare" | "prose" | "locate"
})

_class: {for name, c in classes {
	(name): strings.MaxRunes(c.max) & =~c.pattern
	if c.forbid != "" {(name): !~c.forbid}
}}

// A vocabulary is a closed set of words, each with its meaning. A field names one as enum.<Name>.
vocab: [string]: close({
	doc!: string
	members!: [string]: string
})

enum: {for name, v in vocab {(name): or([for member, _ in v.members {member}])}}

// Cross-field rules, by record name. A field counts as set when it is present and not "", [] or false.
rules: [string]: [...close({
	when!: string
	is!: [...string | bool]
	requires: [...string]
	forbids: [...string]
	equals: [string]: string | bool
})]

// A store is a family of files below the omh home. A "*" in the path stands for the key.
stores: [string]: close({
	doc!:    string
	noun!:   string // what messages call one member
	record!: string
	path!:   =~#"^[^*]+(\*[^*]*)?\.jsonl?$"# // .json holds one record, .jsonl a ledger of them
})

// How to open each earlier format of a stored record, oldest first, by record name. A step
// turns its format into the next one. Keys are dotted paths, which pass through lists.
migrations: [string]: [...close({
	from!: string | int
	rename: [string]: string // to a new name in the same place
	remove: [...string]
	add: [string]: string | int | bool
})]

// The changes to stored files since the last release that no entry in migrations can carry, such as a file that
// moves. Each says why users lose nothing, and names the test that shows it.
upgrades: [string]: close({
	doc!:  string
	test!: string // "<package> <Test>"
	// The changes, as `omhgen diff` words them.
	covers!: [string, ...string]
})
