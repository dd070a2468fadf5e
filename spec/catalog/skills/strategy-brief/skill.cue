package spec

skills: "strategy-brief": {
	display:     "omh-decide"
	description: "Choose between options, weigh trade-offs, make the call"
	category:    "strategy"
	role:        "operator"
	family:      "plan_and_decide"
	harness:     "strategy-synthesis"
	aliases: ["decision-prototype"]
	related: ["research-brief", "product-brief", "plan"]
}
