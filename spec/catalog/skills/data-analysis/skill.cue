package spec

skills: "data-analysis": {
	display:     "omh-data-analysis"
	description: "Find what a CSV, table, survey or log export shows"
	category:    "analysis"
	role:        "guide"
	family:      "learn_and_gather"
	next_action: "prepare_data_analysis_card"
	related: ["finance-analysis", "materials-package"]
}
