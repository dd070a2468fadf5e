package spec

skills: "review-response": {
	display:     "omh-review-response"
	description: "Work through and answer review comments on your change"
	category:    "execution"
	role:        "handoff-guide"
	family:      "delegate_coding_and_ship"
	related: ["code-review", "github-event-ops"]
}
