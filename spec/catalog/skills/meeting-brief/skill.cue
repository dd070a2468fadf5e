package spec

skills: "meeting-brief": {
	display:     "omh-meeting-brief"
	description: "Prepare an agenda, keep minutes, track action items"
	category:    "meeting"
	role:        "operator"
	family:      "plan_and_decide"
	harness:     "meeting-facilitation"
	aliases: ["operating-rhythm"]
	related: ["ops-review", "strategy-brief", "media-input-operator"]
}
