package spec

skills: "source-finder": {
	display:     "omh-source-finder"
	description: "Find papers, datasets or repositories worth opening"
	category:    "research"
	role:        "researcher"
	family:      "learn_and_gather"
	next_action: "prepare_source_finder_plan"
	related: ["paper-learning", "research"]
}
