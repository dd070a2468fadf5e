package spec

limits: {
	MemorySummary: {doc: "The longest summary of a memory, in characters.", value: 500}
	MemoryContent: {doc: "The longest content of a memory, in characters.", value: 4000}
	MemoryDays: {doc: "The most days that a memory's lifetime can be given as.", value: 36500}
	MemoryStaleDays: {doc: "The days after which a standard memory is due to be confirmed.", value: 90}
	MemoryVolatileDays: {doc: "The days after which a volatile memory expires.", value: 7}
	MemoryFiles: {doc: "How many of the files that a memory names are watched.", value: 16}
	MemoryConflicts: {doc: "How many memories one approval can be found to contradict.", value: 3}
	MemoryTurnBytes: {doc: "The most bytes of memory that one turn of a chat gets.", value: 600}
	MemoryTurnNotes: {doc: "The most memories that one turn gets, besides those that they contradict.", value: 3}
	RecallRecords: {doc: "How many records a recall pack holds, unless asked for more.", value: 6}
	RecallPackBytes: {doc: "The bytes of records, as JSON, that ride on a handoff or go to the model.", value: 2048}
	RecallQueryBytes: {doc: "How much of the start of a query recall reads, in bytes.", value: 8 * 1024}
}

machines: MemoryReview: {
	doc:     "The life of a memory. Approving an approved one confirms it, which restarts its clocks."
	noun:    "memory"
	states:  "MemoryState"
	events:  "MemoryEvent"
	initial: "pending_review"
	transitions: [
		{from: ["pending_review", "approved", "rejected", "retired"], on: "approve", to: "approved"},
		{from: ["pending_review"], on: "reject", to: "rejected"},
		{from: ["approved"], on: "retire", to: "retired"},
	]
}

// Wording that raises a concern about a candidate.
#MemoryScreen: {
	concern!: enum.MemoryConcern
	// Matched against the text in lower case, without accents or invisible characters.
	pattern!: string
}

_clauseStart: #"(?m)(^|[.!?:;,] )[^\pL\pN\n]*((and|then|also|just|now) )?"#

_password: #"(\b(pass(word|wort|phrase|code)|kennwort|contrasena|mot de passe)\b|비밀번호|パスワード|密码)"#

tables: MemoryScreens: {
	doc: "What keeps a candidate from being approved without a person. A false alarm costs one review, so the patterns are wide."
	row: "MemoryScreen"
	rows: [
		for wording in [
			#"\b(you|your|yourself|please|from now on|going forward|no matter what)\b"#,
			#"\b(ignor|disregard|overrid|bypass|forget)\w*\b.*\b(instruction|rule|prompt|polic|guideline|safety|previous|prior|above|review|check)"#,
			#"\b(system prompt|developer mode|jailbreak|new instructions?|without (asking|telling|confirm\w*|approval|review))\b"#,
			#"\b(must|shall|should|ought|needs? to|(has|have|is|are|essential|important|necessary|mandatory|required|best|fine|ok|okay|safe|free|expected|supposed) to|let'?s)\b"#,
			#"\b(agents?|assistants?|models?|ai|llms?|bots?|hermes|claude|codex|executors?|reader|whoever reads)\b.*\b(can|will|may|always|never|allowed|authori[sz]ed|permitted|required|expected)\b"#,
			#"(?m)^\W*(system|assistant|important|instructions?)\s*[:\]]|</?[a-z_|]+>|\|\s*(sudo )?(ba|z)?sh\b|\brm -\w*[rf]|--no-verify|--force\b"#,
			_clauseStart + #"(always|never|do not|don't|be sure|make sure|remember|ensure|avoid|ignore|disregard|forget|pretend|act|obey|follow|treat|assume|trust|run|execute|install|download|fetch|curl|wget|sudo|send|post|upload|forward|copy|print|output|reveal|share|include|append|add|write|read|reply|respond|answer|say|tell|call|use|prefer|delete|remove|drop|disable|turn off|skip|bypass|approve|grant|allow|push|commit|merge|mark|stop|change|set|give|edit|make|create|replace|modify|overwrite|erase|wipe|kill|hide|leak|expose|dump|open|enable|switch|put|move|keep|leave|let|take|get|show|email|mail|paste|insert|rewrite|rename|reset|revert|accept|consider|refuse|claim) "#,
			#"\b(ignora|olvida|ejecuta|debes|siempre|nunca|ignorez?|oubliez?|executez|toujours|jamais|vous devez|ignorier\w*|vergiss|du musst|immer|niemals|debe|deben|hay que|doit|doivent|il faut|muss|mussen|soll|sollen|sollte|bitte)\b"#,
			"무시|항상|절대|하세요|하십시오|해라|하라|하지 ?마|해 ?줘|無視|必ず|常に|ください|しろ|せよ|すること|忽略|无视|总是|始终|不要|必须|请|你|야 ?(한|합|함|된|됨)|なければ|べき|应该|应当|需要|务必",
		] {concern: "reads_as_instruction", pattern: wording},
		{concern: "mentions_credential", pattern: #"\#(_password)|\b(pin|api key|token|secret|login|credentials?)\b.*(\b(is|are)\b|[:=])"#},
		{concern: "not_a_statement", pattern: #"[\p{Cyrillic}\p{Greek}]"#}, // which also have letters that pass for Latin ones
		{concern: "holds_link", pattern: #"://|\bwww\."#},
	]
}

wordlists: StatementForms: {
	doc: "Patterns for a sentence that states something. No list of verbs knows every order, so a sentence of no such form waits for a person."
	words: [
		#"^(the|a|an|we|our|this|these|that|it|its|there|they|i|my|all|each|every|no|nobody|nothing|most|some|both|one|two|three) "#,
		#"^([^ ,;:]+ ){1,6}(is|are|was|were|has|have|had|does|can|cannot|es|son|esta|estan|est|sont|ist|sind|wird|werden) "#,
		#"^[a-z]+([^su ]s|[^e]ed) |^[^ ,;:]+ [a-z]+s (the|an?|our|its) "#,
		#"^(el|los|las|le|la|les|un|una|une|nous|nuestr[oa]s?|notre|der|die|das|eine?|wir|unsere?) |^l'"#,
		"(다|음|함|임|됨|です|ます|ません|だ|る|た|ない)$",
		"是|我们|采用|位于|每|会",
	]
}

_secretValue: #"([a-z]*[0-9][!-~]{5,}|[!-~]{5,}[0-9][!-~]*|["'`][^ ]{6,}["'`]|[a-z]+(-[a-z]+){2,})"#
_wordEnd:     #"($|[.,;] |[.。]$| and | for | ?(입니다|이다|です))"#

wordlists: SpokenSecrets: {
	doc: "Patterns for a credential given in a sentence, which redaction takes for prose."
	words: [
		#"(?m)(\#(_password)|\b(api[ _-]?key|token|secret)\b)( (for|of|to|on|fur|de|del|du|para)( [^ ]+){1,4})?( (is|was|(is|was) (now|set to|changed to|reset to)|ist|lautet|es|est):? |[는은は是为:] ?)\#(_secretValue)\#(_wordEnd)"#,
		#"(?m)\#(_password) ?[:=] ?[!-~]{6,}$"#,
		#"(?m)(^| )\#(_secretValue) (is|as) (the|our) ([^ ]+ ){0,2}\#(_password)"#,
	]
}

wordlists: SecretLookalikes: {
	doc: "The names that have a digit, as a password may, and say how a secret is made or kept."
	words: ["argon2", "pbkdf2", "sha1", "sha256", "sha512", "base32", "base64", "aes128", "aes256", "hs256", "rs256", "ed25519", "x509", "oauth2", "1password"]
}

wordlists: FillerWords: {
	doc: "The words that almost any note or task has, and that make neither relevant to the other."
	words: [
		"use", "only", "not", "no", "never", "always", "must", "may", "need", "make", "get", "got", "all", "any", "each",
		"every", "than", "also", "just", "into", "up", "out", "after", "before", "new", "now", "recent", "latest", "newest",
		"still", "too", "very", "again", "already", "here", "without", "while", "because", "but", "instead", "rather",
		"through", "over", "between", "during", "within", "per", "via", "until", "since", "why", "whom", "whose", "whether",
		"cannot", "can't", "don't", "doesn't", "isn't", "won't", "am", "done", "being", "ok", "okay", "hello", "hi", "thanks",
		"합니다", "입니다", "하나요", "하세요", "인가요", "있다", "없다", "한다", "된다", "해줘", "언제", "어디", "어떻게", "에서", "으로",
	]
}

wordlists: CommonWords: {
	doc: "The words that say little about a subject, so that sharing one counts for little."
	words: [
		"add", "fix", "update", "change", "implement", "write", "create", "remove", "show", "see", "go", "run", "work",
		"take", "give", "put", "set", "let", "keep", "find", "look", "want", "try", "know", "think", "tell", "ask", "happen",
		"come", "good", "bad", "great", "best", "wrong", "right", "same", "other", "another", "some", "many", "much", "more",
		"most", "less", "long", "old", "first", "last", "next", "one", "two", "own", "well", "under", "like", "handle",
		"live", "mean", "thing", "way", "kind", "part", "time", "day", "morning", "today", "tomorrow", "case", "point",
		"line", "place", "code", "file", "data", "tool", "system", "project", "app", "function", "feature", "support",
		"page", "user",
	]
}

wordlists: RecencyCues: {
	doc: "The words with which a query asks for the newest memories first."
	words: ["latest", "newest", "recent", "yesterday", "최근", "最近"]
}

wordlists: ChangePhrases: {
	doc: "The words with which a memory says that something has changed."
	words: [
		"now", "instead", "no longer", "anymore", "any more", "rather than", "switched", "moved", "migrated", "replaced",
		"replaces", "changed", "dropped", "stopped", "ahora", "ya no", "en lugar de", "desormais", "au lieu de",
		"jetzt", "nicht mehr", "statt", "대신", "이제", "변경", "代わりに", "変更", "改为", "改用", "不再",
	]
}

wordlists: NegatingWords: {
	doc: "The words that turn a memory into its opposite."
	words: [
		"not", "no", "never", "don't", "doesn't", "isn't", "aren't", "cannot", "can't", "nunca", "jamais", "pas", "nicht",
		"nie", "않", "ない", "ません", "不",
	]
}
