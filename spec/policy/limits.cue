package spec

limits: {
	AppliedMutations: {doc: "How many mutation ids a record remembers for retries.", value: 128}
	InputBytes: {doc: "The largest message, event or input file, in bytes.", value: 4 * 1024 * 1024}
	SkillBytes: {doc: "The largest SKILL.md, in bytes. Depth goes in reference files.", value: 4000}
	SkillIndexBytes: {doc: "The most that the skills may add to every prompt, in bytes.", value: 6500}
	ToolSchemaBytes: {doc: "The most that the plugin's tool schemas may add to every request, in bytes.", value: 6000}
}
