package spec

import "strings"

wordlists: ProseFiles: {
	doc: "The names of files, in lower case, whose edits need no checks. Other .txt files can steer a build."
	words: [
		for extension in ["md", "markdown", "rst", "adoc", "asciidoc", "org"] {"*." + extension},
		for name in ["readme", "license", "licence", "copying", "notice", "authors", "contributors", "contributing", "history", "news", "changelog", "changes", "notes", "todo"] for ending in ["", ".txt"] {name + ending},
	]
}

wordlists: ProseFolders: {
	doc: "The folders in which .txt and .mdx files are prose too."
	words: ["doc", "docs", "documentation", "notes"]
}

wordlists: StopWords: {
	doc: "Words, in lower case, with which a person ends the work of a chat."
	words: strings.Fields("""
		stop cancel abort halt quit enough nevermind
		stopp abbrechen aufhören cancela cancelar detente basta arrête arrêtez annule annuler
		취소 취소해 취소해줘 중단 중단해 중단해줘 중지 그만 그만해 멈춰 멈춰줘 停 停止 停下 取消 中止 やめて 止めて ストップ キャンセル
		""")
}

wordlists: StopFillers: {
	doc: "Words that may stand beside a stop word. With any other, the person is asking to stop some thing, such as a server."
	words: strings.Fields("""
		please pls ok okay no wait actually just now right here there it this that that's the all everything and for on
		let's lets can could you we i want to said work working workflow skill loop task run omh
		bitte por favor ya eso tout ça 작업 제발 请
		""")
}

wordlists: ResumePhrases: {
	doc: "What a person says, in lower case, to go on with earlier work."
	words: [
		"continue", "resume", "carry on", "go on", "keep going", "pick up", "left off", "leave off", "where were we",
		"where are we", "where was i", "what were we", "what's next", "what is next", "what's left", "what is left",
		"next step", "unfinished", "weiter", "weitermachen", "wo waren wir", "continúa", "continuar", "dónde estábamos",
		"continuer", "où en étions", "계속", "계속해", "계속해줘", "이어서", "어디까지", "继续", "続けて", "続き",
	]
}

wordlists: FinishWords: {
	doc: "The verbs with which a person asks to bring earlier work to its end."
	words: ["finish", "complete", "land"]
}

wordlists: FinishFillers: {
	doc: "The words around such a verb that do not say which work is meant."
	words: strings.Fields("""
		ok okay yes so now please let's lets can could you we
		a an the it that this our my your up off of on with for from to in today yesterday yesterday's
		goal work feature task change
		""")
}

limits: {
	SteeringRepeat: {doc: "How long a chat goes without a reminder of the workflow that it is in.", duration: "15m"}
	WorkflowSteering: {doc: "How long an untouched workflow still steers its chat.", duration: "6h"}
	VerdictLineBytes: {doc: "The longest line that omh puts under a reply, in bytes.", value: 300}
	HookReading: {doc: "How long a hook reads working trees before it goes on without them.", duration: "4s"}
	ChatWorkspaces: {doc: "How many workspaces, and how many running commands, omh follows in one chat.", value: 8}
	ChatReminders: {doc: "How many things omh remembers having said in one chat.", value: 256}
	ChatKept: {doc: "How long omh remembers a chat in which nothing happens.", duration: "720h"}
}
