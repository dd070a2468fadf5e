package spec

skills: "content-operator": {
	display:     "omh-content-operator"
	description: "Write or rewrite a post, email, article or announcement"
	category:    "content"
	role:        "guide"
	family:      "create_materials_and_visuals"
	next_action: "prepare_content_operator_card"
	related: ["materials-package", "localization-review"]
}
