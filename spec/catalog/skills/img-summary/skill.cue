package spec

skills: "img-summary": {
	display:     "omh-image-cards"
	description: "Turn notes or news into an infographic or picture card"
	category:    "materials"
	role:        "operator"
	family:      "create_materials_and_visuals"
	next_action: "prepare_visual_prompt_card"
	related: ["materials-package", "content-operator"]
}
