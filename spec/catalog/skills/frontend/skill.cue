package spec

skills: "frontend": {
	display:     "omh-frontend"
	description: "Design, build or restyle a web page, app screen or TUI"
	category:    "materials"
	role:        "operator"
	family:      "delegate_coding_and_ship"
	next_action: "prepare_frontend_handoff"
	aliases: ["apple-design", "design-orchestration"]
	related: ["visual-qa", "accessibility-audit", "implement"]
}
