package spec

skills: "materials-package": {
	display:     "omh-materials-package"
	description: "Make a slide deck, report, PDF, Word or Excel file"
	category:    "materials"
	role:        "operator"
	family:      "create_materials_and_visuals"
	next_action: "prepare_material_package"
	aliases: ["report-package", "deliverable-package"]
	related: ["content-operator", "data-analysis"]
}
