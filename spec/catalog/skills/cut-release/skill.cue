package spec

skills: "cut-release": {
	display:     "omh-cut-release"
	description: "Cut a release: version number, changelog, tag and publish"
	category:    "execution"
	role:        "handoff-guide"
	family:      "delegate_coding_and_ship"
	related: ["deploy-and-monitor", "production-audit"]
}
