package spec

skills: "localization-review": {
	display:     "omh-localization-review"
	description: "Check a translation for meaning, terms and local fit"
	category:    "review"
	role:        "reviewer"
	family:      "create_materials_and_visuals"
	related: ["content-operator", "visual-qa"]
}
