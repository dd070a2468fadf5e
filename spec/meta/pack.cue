package spec

// What any skill says about itself, in omh's catalog or in a team's pack. This file refers to no other.
_skillEntry: {
	// All that the model sees before it chooses.
	description!: string
	tags: [...string]
	// Other skills of the same pack.
	related: [...string]
	// What it was called before `omhgen rename`. What users stored under these names still counts.
	former_names: [...string]
	// What it cannot run without.
	needs: close({
		programs: [...string]
		variables: [...string]
		tools: [...string]
	})
	// More keys for its front matter, written as they are given.
	front_matter: {...}
	// The rules of `omhgen lint` that it is known to break, and that do not stop generation.
	accept: [..."name" | "description" | "scanner" | "link" | "tool" | "command" | "size" | "front_matter"]
}

// All that a team's pack may hold. omhgen lays this over the pack's own files.
_pack: {
	pack: close({
		name!:       =~"^[a-z][a-z0-9-]*$"
		version:     string | *"1.0.0"
		description: string | *"A pack of skills."
		// The coding agents that get the pack as a plugin, besides Hermes.
		hosts: [..."claude-code" | "codex"]
	})

	skills: [string]: close({
		_skillEntry

		// One of the pack's roles. Its duties end the skill's text.
		role?: string
	})

	// A playbook becomes a skill that leads through other skills, in order.
	playbooks: [string]: close({
		description!: string
		steps!: [_packStep, ..._packStep]
		// Requests that should start it.
		examples: [...string]
	})

	roles: [string]: close({
		purpose!: string
		duties!: [string, ...string]
	})
}

_packStep: close({skill!: string, purpose!: string})
