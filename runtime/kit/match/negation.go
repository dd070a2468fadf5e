package match

import (
	"slices"
	"strings"
)

// Only a refusal counts as negation: "don't review it" does, and "the tests don't pass" is a symptom like any other.
var (
	// courtesies may stand before a refusal.
	courtesies = []string{
		"ok ", "but ", "and ", "please ", "pls ", "por favor ", "pero ", "mais ", "aber ", "bitte ", "请", "先",
	}

	// refusalOpeners start a clause that is refused.
	refusalOpeners = []string{
		"don't ", "dont ", "do not ", "no need ", "there's no need ",
		"there is no need ", "i don't want ", "i dont want ",
		"i don't need ", "i dont need ", "i do not want ", "i do not need ", "you don't need ", "you don't have to ",
		"we don't need ", "we shouldn't ", "let's not ", "i'm not asking ", "not asking ", "not a ", "instead of ",
		"rather than ", "skip the ",
		"no quiero ", "no necesito ", "no hace falta ", "no hagas ", "no lo ", "no la ", "en vez de ", "en lugar de ",
		"pas besoin ", "inutile de ", "je ne veux pas ", "ne fais pas ", "ne le ", "ne la ", "au lieu de ",
		"kein ", "mach kein", "ich will kein", "ich brauche kein", "nicht ", "statt ",
		"不要", "不用", "不需要", "无需", "别",
	}

	// weakOpeners start symptoms too ("no sound"), so they refuse only before a turn or one of the weakClosers.
	weakOpeners = []string{"no ", "not ", "skip ", "forget ", "never mind ", "sin ", "ne ", "pas de ", "keine"}
	weakClosers = []string{" needed", " necessary", " required", " please", " notig"}

	// falseRefusals follow an opener and turn it into a wish, a doubt, a rule for a program or another word.
	falseRefusals = []string{
		"forget", "stop", "know", "understand", "get ", "see ", "remember", "think", "let ", "give up",
		"allow", "require", "show ", "log ", "overwrite", "throw",
		"entiendo", "vergessen", "alle ", "な", "忘", "停", "的", "人", "名",
	}

	// refusalClosers end the refused part of a Korean or Japanese clause.
	refusalClosers = []string{
		"말고", "필요 없", "필요없", "하지 마", "는 됐고", "은 됐고",
		"しないで", "せずに", "しなくていい", "ではなく", "じゃなくて", "は不要", "はいらない", "はいいから", "抜きで",
	}

	// exclusions refuse the rest of their clause.
	exclusions = []string{" without ", " ohne "}

	// turns end a refusal, and say what is wanted in its place.
	turns = []string{" just ", " only ", " but ", " until ", " solo ", " juste ", " nur ", " sondern ", "只", "直接"}
)

// cutNegation splits a clause into what it refuses and the rest. The clause after it may be empty.
func cutNegation(clause, next string) (refused, rest string) {
	if at, length := indexAny(clause, refusalClosers); at >= 0 {
		return clause[:at], clause[at+length:]
	}
	body := strings.TrimSpace(clause)
	for _, courtesy := range courtesies {
		body = strings.TrimPrefix(body, courtesy)
	}
	object, found := cutAnyPrefix(body, refusalOpeners)
	if turn, _ := indexAny(next, turns); !found && (turn == 0 || hasAnySuffix(body, weakClosers)) {
		object, found = cutAnyPrefix(body, weakOpeners)
	}
	if _, unreal := cutAnyPrefix(object, falseRefusals); found && !unreal {
		return cutAtTurn(object)
	}
	if at, length := indexAny(clause, exclusions); at >= 0 {
		refused, rest = cutAtTurn(clause[at+length:])
		return refused, clause[:at] + rest
	}
	return "", clause
}

func cutAtTurn(text string) (before, from string) {
	if at, _ := indexAny(text, turns); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}

// indexAny returns the place and the length of the first of the marks in text, or -1.
func indexAny(text string, marks []string) (at, length int) {
	at = -1
	for _, mark := range marks {
		if i := strings.Index(text, mark); i >= 0 && (at < 0 || i < at) {
			at, length = i, len(mark)
		}
	}
	return at, length
}

func cutAnyPrefix(text string, prefixes []string) (rest string, found bool) {
	for _, prefix := range prefixes {
		rest, found = strings.CutPrefix(text, prefix)
		if found {
			break
		}
	}
	return rest, found
}

func hasAnySuffix(text string, suffixes []string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
