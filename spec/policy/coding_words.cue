package spec

wordlists: ParallelStems: {
	doc: "How words start that ask for several workers. A stem that ends in a space is a whole word."
	words: ["parallel", "worktree", "swarm", "paralel", "parallèle", "병렬", "並列", "并行"]
}

wordlists: WideStems: {
	doc: "How words start that make a change hard to undo."
	words: ["rewrit", "everywhere", "codebase", "migra", "migre", "migrier", "마이그레이션", "マイグレーション", "移行", "迁移"]
}

wordlists: SensitiveStems: {
	doc: "How words start that call for a review."
	words: [
		"auth ", "authent", "authori", "oauth", "login", "password", "credential", "secur", "permission", "payment", "billing", "encrypt", "production",
		"보안", "인증", "결제", "로그인", "비밀번호", "권한", "セキュリティ", "認証", "決済", "ログイン", "パスワード", "権限", "安全", "认证", "支付", "登录", "密码", "权限",
		"seguridad", "autentica", "pago", "inicio de sesión", "contraseña", "permiso", "sécur", "paiement", "facturation", "de connexion", "mot de passe",
		"sicherheit", "zahlung", "anmeld", "passwort", "berechtigung",
	]
}

wordlists: FaultStems: {
	doc: "How words start that describe a bug."
	words: ["bug", "fail", "crash", "broken", "error"]
}

wordlists: DocsStems: {
	doc: "How words start that name documentation."
	words: ["readme", "docs", "documentation", "changelog", "docstring"]
}

wordlists: CourtesyWords: {
	doc: "What may come before the verb of a coding request."
	words: ["please", "can", "could", "would", "you", "kindly", "let's", "just", "now", "i", "we", "need", "want", "to", "codex", "claude", "hey", "hi", "ok", "also", "first", "go", "ahead", "next", "finally"]
}

wordlists: ClauseJoiners: {
	doc: "The words after which another clause starts."
	words: ["and", "then", "so", "but", "y", "et", "und"]
}

wordlists: WordsAfterNouns: {
	doc: "The words that show the word before them to be a noun, as in \"plan is fine\" and \"review passed\"."
	words: [
		"is", "was", "are", "were", "has", "looks", "seems", "sounds", "works", "says", "said", "found", "passed", "failed",
		"approved", "accepted", "done", "ok", "okay", "fine", "good", "lgtm",
	]
}

wordlists: ReportVerbs: {
	doc: "The verbs that ask for no edit when their object is a report."
	words: ["write", "create", "make", "build", "add"]
}

wordlists: ReportNouns: {
	doc: "What such a report is called."
	words: ["summary", "report", "findings", "verdict", "overview"]
}

wordlists: ReportPhrases: {
	doc: "What opens a clause that asks for words and no change."
	words: ["make sure", "update me", "let me know", "report", "list", "say", "show me", "give me", "flag", "thanks", "thank"]
}

wordlists: SuggestionPhrases: {
	doc: "What opens a question that may ask for a change."
	words: ["what about", "how about", "why not", "why don't", "is it possible", "is there a way", "what if"]
}

wordlists: NoChangeStems: {
	doc: "How a request says that no file may change."
	words: [
		for verb in ["change", "edit", "modify", "touch", "fix"] for not in ["don't", "do not"] for what in ["anything", "any file", "any code"] {
			"\(not) \(verb) \(what)"
		},
		"change nothing", "change no file", "without changing anything", "no edits",
	]
}

wordlists: EditStems: {
	doc: "How a request asks for an edit in a language whose verb need not open the clause."
	words: [
		"추가해", "수정해", "고쳐", "구현해", "바꿔", "삭제해", "追加して", "修正して", "直して", "実装して", "変更して", "削除して",
		"添加", "修复", "修改", "实现", "删除",
	]
}

wordlists: ReportFields: {
	doc: "What an executor's report must hold."
	words: ["status", "changed_files", "commits", "tests_run", "blockers", "evidence_refs"]
}

wordlists: QuestionWords: {
	doc: "The words that open a question, with or without its mark."
	words: ["what", "what's", "why", "how", "where", "which", "who", "does", "is"]
}

wordlists: ExplainStems: {
	doc: "How words start that ask for an explanation, in a request that opens with no known verb."
	words: ["just tell me ", "just explain ", "only explain ", "설명해줘", "설명해 줘", "설명해주세요", "요약해줘", "説明して ", "説明してください", "要約して ", "解释一下", "总结一下"]
}

wordlists: DocsExtensions: {
	doc: "The files that make a change one of documentation alone."
	words: [".md", ".mdx", ".rst"]
}

wordlists: UsageLimitCues: {
	doc: "What an executor's error says, in lower case, when a usage limit stopped it."
	words: ["usage limit", "rate limit", "rate_limit", "hit your limit", "too many requests", "quota"]
}
