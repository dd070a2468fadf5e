package spec

skills: "accessibility-audit": {
	display:     "omh-accessibility-audit"
	description: "Check a UI for WCAG, keyboard and screen reader problems"
	category:    "accessibility"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	related: ["frontend", "visual-qa"]
}
