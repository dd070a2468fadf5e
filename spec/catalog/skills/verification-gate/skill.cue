package spec

skills: "verification-gate": {
	display:     "omh-verification-gate"
	description: "Prove that work is really done before merging or saying so"
	category:    "verification"
	role:        "reviewer"
	family:      "delegate_coding_and_ship"
	aliases: ["quality-evidence-loop"]
	related: ["code-review", "ultraqa", "production-audit"]
}
