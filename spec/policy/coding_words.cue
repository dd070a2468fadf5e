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
	words: ["please", "can", "could", "would", "you", "kindly", "let's", "just", "now", "i", "we", "need", "want", "to", "codex", "claude", "hey", "hi", "ok", "also", "first"]
}

wordlists: ClauseJoiners: {
	doc: "The words after which another clause starts."
	words: ["and", "then", "so", "y", "et", "und"]
}

wordlists: FollowUpVerbs: {
	doc: "The verbs that ask for an edit even in a later clause. Others do not: a review may end in \"and write a summary\"."
	words: ["fix", "repair", "implement", "refactor"]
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

