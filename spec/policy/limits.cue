package spec

limits: {
	AppliedMutations: {doc: "How many mutation ids a record remembers for retries.", value: 128}
	InputBytes: {doc: "The largest message, event or input file, in bytes.", value: 4 * 1024 * 1024}
	SkillDescription: {doc: "The characters of a skill's description that Hermes shows the model.", value: 60}
}
