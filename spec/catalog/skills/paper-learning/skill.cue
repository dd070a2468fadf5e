package spec

skills: "paper-learning": {
	display:     "omh-paper-learning"
	description: "Explain a paper, or read a very long document through"
	category:    "research"
	role:        "researcher"
	family:      "learn_and_gather"
	aliases: ["long-document-reading"]
	related: ["source-finder", "research"]
}
