package spec

skills: "visual-qa": {
	display:     "omh-visual-qa"
	description: "Check that a rendered page, screen or slide looks right"
	category:    "materials"
	role:        "operator"
	family:      "create_materials_and_visuals"
	aliases: ["design-quality-gate"]
	related: ["frontend", "accessibility-audit"]
}
