package match

import (
	"slices"
	"strings"
)

// Only a refusal counts as negation: "don't review it" does, and "the tests don't pass" is a symptom like any other.
var (
	// courtesies may stand before a refusal.
	courtesies = [...]string{"but ", "and ", "please ", "pls ", "por favor ", "pero ", "mais ", "aber ", "bitte ", "请", "先"}

	// refusalOpeners start a clause that is refused.
	refusalOpeners = [...]string{
		"don't ", "dont ", "do not ", "no need ", "i don't want ", "i dont want ", "i don't need ", "i dont need ",
		"i do not want ", "i do not need ", "i'm not asking ", "not asking ", "not a ", "instead of ", "rather than ", "skip the ",
		"no quiero ", "no necesito ", "no hace falta ", "no hagas ", "no lo ", "no la ", "en vez de ", "en lugar de ",
		"pas besoin ", "inutile de ", "je ne veux pas ", "ne fais pas ", "ne le ", "ne la ", "au lieu de ",
		"kein ", "ich will kein", "ich brauche kein", "nicht ", "statt ",
		"不要", "不用", "不需要", "无需",
	}

	// falseRefusals follow an opener and turn it into a wish, a doubt or another word.
	falseRefusals = [...]string{
		"forget", "stop", "know", "understand", "get ", "see ", "remember", "think", "let ", "give up",
		"entiendo", "vergessen", "な", "忘", "停", "的",
	}

	// refusalClosers end the refused part of a Korean or Japanese clause.
	refusalClosers = [...]string{"말고", "필요 없고", "필요없고", "하지 마", "しないで", "せずに", "しなくていい", "ではなく", "じゃなくて", "は不要", "はいらない"}

	// turns end a refusal that has no punctuation after it.
	turns = [...]string{" just ", " only ", " but ", " until ", " solo ", " juste ", " nur ", " sondern ", "只", "直接"}
)

// cutNegation splits a clause into what it refuses and the rest.
func cutNegation(clause string) (refused, rest string) {
	for _, closer := range refusalClosers {
		if before, after, found := strings.Cut(clause, closer); found {
			return before, after
		}
	}
	body := strings.TrimSpace(clause)
	for _, courtesy := range courtesies {
		body = strings.TrimPrefix(body, courtesy)
	}
	for _, opener := range refusalOpeners {
		object, found := strings.CutPrefix(body, opener)
		if !found || slices.ContainsFunc(falseRefusals[:], func(word string) bool { return strings.HasPrefix(object, word) }) {
			continue
		}
		end := len(object)
		for _, turn := range turns {
			if at := strings.Index(object[:end], turn); at >= 0 {
				end = at
			}
		}
		return object[:end], object[end:]
	}
	return "", clause
}
