package spec

import (
	"list"
	"strings"
)

// A skill is a folder below catalog/skills: this entry in skill.cue, the body in method.md,
// depth in references/, and the requests that the router learns from in examples.txt.
skills: [Name=string]: close({
	_skillEntry

	name: Name
	// The installed name. A name that another skill pack also uses would break both copies.
	display!:  string
	category!: string
	role!:     string
	family!:   string
	// The evidence that its work should leave. A harness with the skill's own name is derived from it.
	harness: string | *Name
	// Installed by `omh setup --core`.
	core:        bool | *false
	next_action: string | *("prepare_" + strings.Replace(Name, "-", "_", -1))
	// Other names that call this skill.
	aliases: [...string]
})

// A skill's name by lookup, so that _skill.plan fails generation once there is no such skill.
_skill: {for name, skill in skills for called in list.Concat([[name], skill.former_names]) {(called): name}}

// Text that Hermes' install scanner blocks, as patterns matched on each line in lower case.
scanner: [...close({doc!: string, pattern!: string})]

// The tools of Hermes that a skill may name.
hermes_tools: close({
	names!: [...string]
	// Those of one platform, interface or version, which omh's skills cannot count on.
	others!: [...string]
	// A word in backticks that starts with one of these must be among the names.
	prefixes!: [...string]
})
