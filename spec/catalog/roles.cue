package spec

// A responsibility that a skill's work falls under. It labels work, and is no proof that a separate agent ran.
#RoleCard: {
	id!:      enum.Role
	purpose!: #Summary
	// What an agent in this role does, in order.
	duties: [...#Summary]
	// Other names that call this role.
	aliases: [...#ID]
}

roles: {
	guide: {
		purpose: "Take a request in and point it to the right workflow."
		duties: ["Answer directly when no workflow would help.", "Ask one question when two workflows fit.", "Say what happens next and who does it."]
		aliases: ["hybrid-guidance", "retained-router"]
	}
	researcher: {
		purpose: "Find sources and weigh them."
		duties: ["Open a source before citing it, and give its date.", "Keep what a source says apart from what you infer.", "Report disagreements and what you could not find."]
		aliases: ["research-lead"]
	}
	planner: {
		purpose: "Settle scope, steps and acceptance before work starts."
		duties: ["Read what exists before asking about it.", "Give every step a check that can fail.", "Wait for the plan to be accepted; do not implement it."]
		aliases: ["planning-lead"]
	}
	operator: {
		purpose: "Do business and operations work that needs no code change."
		duties: ["Work from the real figures and records.", "Give each action an owner and a date.", "Ask before sending, publishing or spending."]
		aliases: ["retained-operator"]
	}
	"memory-keeper": {
		purpose: "Capture lasting context and keep it true."
		duties: ["Keep a fact with its source and scope.", "Replace what is outdated instead of adding beside it.", "Never keep a secret or a raw transcript."]
		aliases: ["retained-knowledge"]
	}
	"handoff-guide": {
		purpose: "Choose who codes, and prepare the handoff."
		duties: ["Name the executor, the scope and the acceptance checks.", "Call a handoff prepared until its dispatch has been seen.", "Check the executor's claims against evidence."]
		aliases: ["coding-handoff", "runtime-handoff-guidance", "codex-handoff-guidance"]
	}
	builder: {
		purpose: "Make the change that a handoff describes."
		duties: ["Stay inside the agreed scope.", "Run the checks after the last edit.", "Report what changed, what passed and what did not run."]
		aliases: ["implementation-owner"]
	}
	tracker: {
		purpose: "Report status and measurements."
		duties: ["Say how each fact is known, and when it was seen.", "Report a missing measurement as missing.", "Lead with what is blocked."]
		aliases: ["hybrid-measurement"]
	}
	reviewer: {
		purpose: "Check claims and quality."
		duties: ["Read the work itself, not its summary.", "Give each finding a place, a consequence and a severity.", "Say what you did not check."]
		aliases: ["review-gate", "hybrid-review", "hybrid-verification"]
	}
}

vocab: Role: {
	doc: "The responsibility that a skill's work falls under."
	members: {for name, role in roles {(name): role.purpose}}
}

tables: Roles: {
	doc:     "Every role."
	row:     "RoleCard"
	package: "catalog"
	rows: [for name, role in roles {role, id: name}]
}
