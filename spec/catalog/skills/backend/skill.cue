package spec

skills: "backend": {
	display:     "omh-backend"
	description: "Design an API, auth flow, database schema or migration"
	category:    "planning"
	role:        "planner"
	family:      "delegate_coding_and_ship"
	harness:     "coding-handling"
	next_action: "prepare_backend_handoff"
	related: ["implement", "application-threat-model"]
}
