package spec

skills: "debug": {
	display:     "omh-debug"
	description: "Find the cause of a bug, error or traceback and fix it"
	category:    "verification"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	harness:     "coding-handling"
	core:        true
	related: ["build-failure-triage", "native-debugging", "ultraperf"]
}
