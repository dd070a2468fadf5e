package spec

import "strings"

limits: {
	RouteHighScore: {doc: "The least score of a high confidence.", value: 30}
	RouteHighOdds: {doc: "How many times likelier than no workflow a skill of high confidence is.", value: 3}
	RouteMediumScore: {doc: "The least score of a medium confidence, when some workflow is likelier than none.", value: 10}
	RouteAmbiguousMargin: {doc: "Two candidates whose scores are closer than this are ambiguous.", value: 10}
	RouteHintBytes: {doc: "The longest hint that is added to a model's context, in bytes.", value: 400}
	HintFitScore: {doc: "The least chance in a hundred that a hinted skill fits the turn.", value: 55}
	HintFirstTaskScore: {doc: "The least chance in a hundred that a chat's first turn is a task, for a hint.", value: 50}
	HintLaterTaskScore: {doc: "The least chance in a hundred that a later turn is a task, for a hint.", value: 70}
	HintLaterWords: {doc: "The fewest words of a later turn that gets a hint for one of omh's skills.", value: 8}
	HintOtherScore: {doc: "From this chance in a hundred that another author's skill is meant, omh hints none of its own.", value: 65}
	RouteShiftFactor: {doc: "How many times likelier an operating model makes the skills that it favours.", value: 4}
	RouteToolBytes: {doc: "The largest result of omh_recommend, in bytes.", value: 3000}
	ComposeBytes: {doc: "How much of a request's first paragraph is searched for separate outcomes, in bytes.", value: 2000}
	ComposeParts: {doc: "How many parts of a request are routed separately.", value: 12}
	RouteExcerptChars: {doc: "How much of a message a routing result repeats, in characters.", value: 120}
}

// A skill that can also do the work of some narrower ones.
#WideSkill: {
	skill!: #ID
	covers: [...#ID]
}

tables: WideSkills: {
	doc: "The skills that a hint names when the router cannot choose among them and their narrower neighbours."
	row: "WideSkill"
	key: "skill"
	rows: [
		{skill: _skill.implement, covers: [_skill.frontend, _skill.backend, _skill["llm-app-dev"], _skill["dependency-upgrade"]]},
		{skill: _skill.debug, covers: [_skill["build-failure-triage"], _skill["native-debugging"]]},
		{skill: _skill.research, covers: [_skill["web-research"], _skill["source-finder"], _skill["research-brief"]]},
	]
}

// The skills that an operating model favours when a request could mean several.
#RouteShift: {
	operating_model!: #ID
	favoured: [...#ID]
}

_favouredBy: {
	"small-team": ["product-brief", "plan", "ralplan", "code-review", "review-response", "ops-review", "production-audit"]
	"research-ops": ["research", "research-brief", "research-department", "source-finder", "strategy-brief", "data-analysis"]
	"coding-runtime-team": ["ultrawork", "maestro", "agent-board", "agent-ops-review", "verification-gate"]
}

tables: RouteShifts: {
	doc: "How each operating model but the default shifts routing."
	row: "RouteShift"
	key: "operating_model"
	rows: [for model in tables.OperatingModels.rows if _favouredBy[model.id] != _|_ {
		operating_model: model.id
		favoured: [for name in _favouredBy[model.id] {_skill[name]}]
	}]
}

// A coined name that calls a skill at the start of a message without $ or /.
#EngineName: {
	name!:  #ID
	skill!: #ID
	// It is a person's name or a word too, so only its lower-case spelling calls.
	lower_case_only: bool | *false
}

tables: EngineNames: {
	doc: "The names, beside the installed ones, that call a skill without a prefix."
	row: "EngineName"
	rows: [
		for engine in ["ultrawork", "ultraqa", "ultraperf", "ralplan", "deep-interview"] {name: engine, skill: _skill[engine]},
		for alias in ["ulw", "ultragoal", "ultraprocess"] {name: alias, skill: _skill.ultrawork},
		{name: "ralph", skill: _skill.ultrawork, lower_case_only: true},
		{name: "maestro", skill: _skill.maestro, lower_case_only: true},
	]
}

// The function words of one language, in lower case and without accents.
#LanguageWords: {
	language!: enum.Language
	// Words that are common in this language and rare in the others.
	markers: [...#Key]
	// After an engine's name, these make the message a remark about the engine and not a call.
	remarks: [...#Key]
	// What joins two outcomes in one request, a longer one before any that it starts with.
	connectors: [...#Key]
}

_languageWords: {
	en: {
		markers: "the this that is are and to of for with my our it you i we what why how can please"
		remarks: "is isn't was wasn't has hasn't had does doesn't did didn't can can't cannot could couldn't will won't would should and or vs versus not never always still just got ran broke hung froze stuck went said told took made left sent wrote itself mode error bug gave found kept ate lost threw began came became spent built felt might aren't wouldn't what why how when stop cancel abort"
		connectors: [" and then ", " and after that ", " after that ", " afterwards ", " and also ", " and finally ", " finally ", " then ", " and ", "; ", ", ", ". "]
	}
	ko: {
		remarks: "가 는 은 란 라는 의 랑 와 왜 자꾸 계속 너무 진짜 어떻게 뭐"
		connectors: [" 그리고 ", " 그다음 ", " 다음에 ", "한 다음 ", "한 뒤 ", "한 후 ", "하고 "]
	}
	ja: {
		remarks: "が は って とは の"
		connectors: ["してから", "その後", "それから", "そして", "して、", "。"]
	}
	zh: {
		remarks: "是 为什么 怎么 一直 总是 老是 的 和 不 又 太 很 好像 真 没 卡 用不 用起"
		connectors: ["然后", "接着", "之后", "并且", "，再", "，并"]
	}
	es: {
		markers: "el los las una del y por para con este esta esto estos mi mis nuestro nuestra como cual puedes necesito quiero hay haz hola gracias al lo"
		remarks: "es se no sigue esta falla tarda parece fue ha nunca siempre me gasta consume"
		connectors: [" y luego ", " y después ", " luego ", " y "]
	}
	fr: {
		markers: "le les des du une et est pour avec ce cette ces mon ma mes notre nos je tu vous pas dans sur peux pourquoi quel quelle moi fais bonjour merci au aux qui"
		remarks: "est ne n'arrete plante redemarre semble tourne consomme bloque m'a n'a s'est s'arrete"
		connectors: [" et ensuite ", " et puis ", " ensuite ", " puis ", " et "]
	}
	de: {
		markers: "der die das den dem ein eine einen und ist fur mit nicht ich wir bitte mein meine meinen unser unsere warum wie kannst diese diesen auf zu von im mir hallo danke"
		remarks: "ist hat hangt funktioniert startet geht sturzt lauft macht bricht braucht kostet scheint war wird bleibt kann lief ging"
		connectors: [" und dann ", " und danach ", " danach ", " dann ", " und "]
	}
}

tables: LanguageWords: {
	doc: "The function words that the router's rules read."
	row: "LanguageWords"
	rows: [for code, words in _languageWords {
		language:   code
		markers:    strings.Fields(*words.markers | "")
		remarks:    strings.Fields(words.remarks)
		connectors: words.connectors
	}]
}

wordlists: BareObjects: {
	doc: "The words that stand for something said before."
	words: ["it", "this", "that", "them"]
}

wordlists: CourtesyLeads: {
	doc: "The words that may open an order, in the order in which they may follow one another."
	words: ["can you ", "could you ", "let's ", "please ", "bitte "]
}

wordlists: OrderLeads: {
	doc: "The words that make the name after them an order, in the order in which they may follow one another."
	words: ["use ", "run ", "start ", "usa ", "utilise ", "lance ", "nutze ", "starte ", "用"]
}

wordlists: EngineNouns: {
	doc: "The words that make one subject with an engine's name, as in \"ultrawork run failed\", though some can also start an order."
	words: ["run", "runs", "job", "session", "output", "result", "results", "log", "logs", "loop", "report", "status"]
}

wordlists: LinkingVerbs: {
	doc: "The verbs that can only follow a subject."
	words: ["is", "isn't", "was", "wasn't", "are", "were", "has", "had", "did", "didn't", "doesn't", "won't", "looks", "seems", "keeps", "fails", "hangs", "got", "took", "broke", "hung", "froze"]
}

wordlists: SubjectEnders: {
	doc: "The words after a past tense that show it to be a sentence's verb, and not an adjective as in \"run failed tests\"."
	words: ["", "again", "with", "on", "at", "after", "in", "out", "halfway", "twice", "because", "yesterday", "today", "and", "but"]
}

wordlists: EngineFillers: {
	doc: "The words that may stand between an engine's name and the word that shows a remark or an order."
	words: ["also", "now", "often", "again", "already", "ya", "schon", "이거", "지금", "这个", "今天"]
}
