package spec

skills: "build-failure-triage": {
	display:     "omh-build-failure-triage"
	description: "Fix red CI, or a compile, lint or dependency install error"
	category:    "verification"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	related: ["debug", "verification-gate"]
}
