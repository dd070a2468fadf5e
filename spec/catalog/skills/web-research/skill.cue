package spec

skills: "web-research": {
	display:     "omh-web-research"
	description: "Look up a current fact, price, version or official advice"
	category:    "research"
	role:        "researcher"
	family:      "learn_and_gather"
	next_action: "run_hermes_research"
	aliases: ["best-practice-research", "live-info-operator", "omh-live-info"]
	related: ["research", "research-brief"]
}
