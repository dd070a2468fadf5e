package spec

skills: "oh-my-hermes": {
	display:     "omh-routing"
	description: "Which workflow fits, what can you do, how does omh work"
	category:    "router"
	role:        "guide"
	family:      "plan_and_decide"
	core:        true
	next_action: "clarify_or_route"
	aliases: ["meta-router", "product-docs", "omh-docs"]
	related: ["plan", "doctor", "skill"]
}
