package spec

skills: "github-event-ops": {
	display:     "omh-github-event-ops"
	description: "Triage a GitHub PR, issue or CI event, or file an issue"
	category:    "github-ops"
	role:        "operator"
	family:      "delegate_coding_and_ship"
	next_action: "prepare_github_event_ops_card"
	aliases: ["github-issue-intake"]
	related: ["code-review", "build-failure-triage", "feedback-triage"]
}
