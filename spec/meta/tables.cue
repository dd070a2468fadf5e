package spec

// A table is a list of one record. It becomes a Go slice in its package.
tables: [string]: close({
	doc!:    string
	row!:    string
	package: "catalog" | *"policy"
	// The field that identifies a row. The table then gets a lookup function, and a list of its keys.
	key?: string
	// Where the key is a vocabulary, every member must have a row unless this is set.
	partial: bool | *false
	rows!: [...]
})

// A word list becomes a slice of strings in the policy package.
wordlists: [string]: close({
	doc!: string
	words!: [string, ...string]
})

// A limit is a count or a duration. It becomes a constant in the policy package.
limits: [string]: close({
	doc!:      string
	value?:    int
	duration?: string // as Go spells it: "90s", "6h"
	within?:   string // another limit of the same kind, which this one must stay below
})

// A machine's states and events are vocabularies.
machines: [string]: close({
	doc!:     string
	noun!:    string // what messages call the thing that has the state
	states!:  string
	events!:  string
	initial!: string
	final: [...string]
	transitions!: [...close({from!: [...string], on!: string, to!: string})]
})

// The rules that hold for a change to some paths. A path ending in "/" covers all below it.
changes: [string]: close({
	doc!: string
	paths!: [...string]
	// A test is "<package> <Test>" or "<package> <Test>/<script>".
	rules!: [...close({rule!: string, tests!: [string, ...string] | "review-only"})]
})
