package spec

skills: "live-incident-response": {
	display:     "omh-live-incident-response"
	description: "Production is down now: lead the outage and its updates"
	category:    "reliability"
	role:        "operator"
	family:      "operate_and_observe"
	next_action: "prepare_live_incident_record"
	related: ["reliability-review", "deploy-and-monitor", "debug"]
}
