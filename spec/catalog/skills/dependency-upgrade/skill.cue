package spec

skills: "dependency-upgrade": {
	display:     "omh-dependency-upgrade"
	description: "Upgrade a library, framework or runtime to a newer version"
	category:    "execution"
	role:        "handoff-guide"
	family:      "delegate_coding_and_ship"
	related: ["build-failure-triage", "implement"]
}
