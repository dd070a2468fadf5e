package spec

skills: "implement": {
	display:     "omh-implement"
	description: "Add a feature, change code or write tests"
	category:    "execution"
	role:        "handoff-guide"
	family:      "delegate_coding_and_ship"
	harness:     "coding-handling"
	core:        true
	related: ["debug", "code-review", "ultrawork"]
}
