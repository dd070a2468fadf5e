package spec

limits: {
	InstalledSkills: {doc: "How many skills of other authors are routed.", value: 10000}
	SkillFileBytes: {doc: "The largest SKILL.md or examples.txt of another author that is routed, in bytes.", value: 524288}
	SkillFolderNames: {doc: "How many files and folders are looked at in the search for skills.", value: 200000}
	SkillsReadInTurn: {doc: "How many new or changed skills a turn reads itself. More wait for the next index.", value: 12}
	SkillNamesInTurn: {doc: "How many files and folders a turn looks at in the search for new skills.", value: 2000}
	SkillsCheckedInTurn: {doc: "How many indexed skills, and how many folders, a turn checks for changes. Later turns check the others.", value: 64}
	SkillIndexFiles: {doc: "How many skill indexes are kept. Each profile and each project with skills has one.", value: 16}
}

wordlists: BroadSkills: {
	doc: "The skills whose job is so broad that another author's skill on the request's subject is the better answer."
	words: [for name in [
		"web-research", "research", "research-brief", "source-finder", "paper-learning", "content-operator",
		"connector-operator", "data-analysis", "materials-package", "media-input-operator", "img-summary",
	] {_skill[name]}]
}

wordlists: FaultSkills: {
	doc: "The skills for reports of faults. A report names many tools and subjects without asking for their skills."
	words: [_skill.debug, _skill["build-failure-triage"]]
}

wordlists: SkillNouns: {
	doc: "The words for a skill. Beside a name, they say that it is a skill's."
	words: ["skill", "habilidad", "competence", "스킬", "スキル", "技能"]
}

wordlists: UsingWords: {
	doc: "The words that ask for the skill whose name follows them."
	words: [
		"use", "using", "with", "via", "run", "load", "apply", "follow", "following", "invoke", "try", "call", "activate",
		"trigger", "execute", "start", "per", "through", "usa", "usando", "con", "utilise", "avec", "nutze", "benutze",
		"verwende", "mit",
	]
}

wordlists: SkillDeterminers: {
	doc: "The words that may stand between a word that asks for a skill and its name."
	words: ["the", "my", "our", "your", "a", "that", "this", "la", "el", "le", "den", "dem", "das", "die"]
}

// The words at the start of a request that say which skill it is for, whatever follows them.
#RequestOpening: {
	skill!: #ID
	phrases: [...string]
}

tables: RequestOpenings: {
	doc: "The openings of a request that decide its skill."
	row: "RequestOpening"
	rows: [
		{skill: _skill["memory-new"], phrases: ["remember that ", "remember: "]},
		{
			skill: _skill.maestro
			phrases: [
				for agent in ["codex", "claude code"]
				for form in [["have", ""], ["let", ""], ["ask", "to "], ["tell", "to "], ["get", "to "], ["use", "to "]] {
					"\(form[0]) \(agent) \(form[1])"
				},
			]
		},
	]
}

wordlists: HermesSetupPhrases: {
	doc: "The phrases that ask about setting up Hermes itself, which is the job of its own skill hermes-agent."
	words: [
		for verb in [
			"set up", "setup", "setting up", "configure", "configuring", "install", "installing", "update", "upgrade",
			"connect", "uninstall", "configurar", "configurer", "instalar", "installer",
		] {"\(verb) hermes"},
		for noun in [
			"setup", "config", "configuration", "gateway", "install", "installation", "toolset", "toolsets", "settings",
			"einrichten", "konfigurieren", "설정", "설치", "の設定", "のセットアップ",
		] {"hermes \(noun)"},
		"配置 hermes", "安装 hermes", "set hermes up", "hook hermes up",
		for what in ["telegram", "discord", "slack", "whatsapp", "signal", "voice", "gateway", "provider", "mcp server"]
		for word in ["in", "for", "to", "with"] {"\(what) \(word) hermes"},
	]
}
