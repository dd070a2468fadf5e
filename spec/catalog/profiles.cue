package spec

// A way of working, chosen with `omh setup --operating-model`. It sets defaults and starts no agents.
#OperatingModel: {
	id!:               #ID
	title!:            #Summary
	summary!:          #Summary
	default_executor!: enum.Executor
	recommended_profile_packs: [...#ID]
}

tables: OperatingModels: {
	doc:     "Every operating model, the default first."
	row:     "OperatingModel"
	package: "catalog"
	rows: [
		{id: "solo-operator", title: "Solo operator", summary: "One person and one Hermes", default_executor: "choose"},
		{id: "small-team", title: "Small team", summary: "Named owners for product, tech, QA and release", default_executor: "choose", recommended_profile_packs: [teamPacks["startup-delivery"].id]},
		{id: "research-ops", title: "Research operations", summary: "Research and decisions, without coding", default_executor: "hermes", recommended_profile_packs: [teamPacks["research-strategy"].id]},
		{id: "coding-runtime-team", title: "Coding runtime team", summary: "Parallel coding on a runtime", default_executor: "omx-runtime", recommended_profile_packs: [teamPacks["engineering-delivery"].id]},
	]
}

// A preset for who codes, chosen with `omh setup --profile`.
#SetupCategory: {
	id!:               #ID
	summary!:          #Summary
	default_executor!: enum.Executor
}

tables: SetupCategories: {
	doc:     "Every setup category. Its number is its place here, from 1; the last is the default."
	row:     "SetupCategory"
	package: "catalog"
	rows: [
		{id: "hermes-retained", summary: "Hermes does the coding itself", default_executor: "hermes"},
		{id: "prompt-only-coding", summary: "Write prompts to paste into any coding agent", default_executor: "generic"},
		{id: "codex-lifecycle", summary: "Hand coding to Codex and track each run", default_executor: "codex"},
		{id: "plugin-runtime", summary: "Hand coding to an agent runtime", default_executor: "omx-runtime"},
		{id: "safety-first", summary: "Ask who codes each time", default_executor: "choose"},
	]
}

// One member of a team pack.
#TeamRole: {
	id!: #ID
	// The catalog role whose duties it has.
	role!:    enum.Role
	purpose!: #Summary
	skills: [...#ID]
}

// A set of named responsibilities, installed with `omh setup --profile-pack`.
#TeamPack: {
	id!:      #ID
	title!:   #Summary
	summary!: #Summary
	roles: [...#TeamRole]
}

teamPacks: [ID=string]: id: ID
teamPacks: {
	"startup-delivery": {
		title:   "Startup delivery"
		summary: "A small product team"
		roles: [
			{id: "product-lead", role: "planner", purpose: "Decide what is worth building", skills: [_skill["feedback-triage"], _skill["product-brief"]]},
			{id: "tech-lead", role: "handoff-guide", purpose: "Plan the change and hand it to a coder", skills: [_skill.plan, _skill.maestro]},
			{id: "qa-gate", role: "reviewer", purpose: "Hold the change until its checks pass", skills: [_skill.ultraqa, _skill["verification-gate"]]},
			{id: "release-lead", role: "operator", purpose: "Ship it and watch it", skills: [_skill["deploy-and-monitor"]]},
		]
	}
	"engineering-delivery": {
		title:   "Engineering delivery"
		summary: "From plan to release"
		roles: [
			{id: "planner", role: "planner", purpose: "Turn a request into an accepted plan", skills: [_skill["deep-interview"], _skill.ralplan]},
			{id: "handoff-guide", role: "handoff-guide", purpose: "Give each part to a coder", skills: [_skill.maestro, _skill.ultrawork]},
			{id: "reviewer", role: "reviewer", purpose: "Review what comes back", skills: [_skill["code-review"]]},
			{id: "release-gate", role: "reviewer", purpose: "Say whether it may ship", skills: [_skill["verification-gate"], _skill["production-audit"]]},
		]
	}
	"research-strategy": {
		title:   "Research and strategy"
		summary: "A team that does not code"
		roles: [
			{id: "researcher", role: "researcher", purpose: "Gather cited evidence", skills: [_skill.research, _skill["research-brief"]]},
			{id: "strategy-lead", role: "operator", purpose: "Turn evidence into a decision", skills: [_skill["strategy-brief"]]},
			{id: "meeting-lead", role: "operator", purpose: "Prepare meetings and record what they decide", skills: [_skill["meeting-brief"]]},
		]
	}
	"cto-loop": {
		title:   "CTO loop"
		summary: "The roles of a small company"
		roles: [
			{id: "cto", role: "operator", purpose: "Set priorities and accept risks", skills: [_skill["ops-review"], _skill["strategy-brief"]]},
			{id: "pm", role: "planner", purpose: "Write requirements and acceptance", skills: [_skill["product-brief"], _skill.plan]},
			{id: "dev", role: "builder", purpose: "Make the change", skills: [_skill.implement, _skill.debug]},
			{id: "qa", role: "reviewer", purpose: "Try to break it", skills: [_skill.ultraqa]},
			{id: "security", role: "reviewer", purpose: "Look for ways to abuse it", skills: [_skill["security-safety-review"]]},
			{id: "ops", role: "operator", purpose: "Deploy it and keep it running", skills: [_skill["deploy-and-monitor"], _skill["reliability-review"]]},
		]
	}
}

tables: TeamPacks: {
	doc:     "Every team pack."
	row:     "TeamPack"
	package: "catalog"
	rows: [for pack in teamPacks {pack}]
}
