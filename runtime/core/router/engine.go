package router

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/skills"
	"omh/runtime/kit/match"
)

// engine returns the skill that a name calls without a prefix, or nil. Only a coined name, such as ultrawork, does.
func engine(name string) *record.Skill {
	lower := strings.ToLower(name)
	for _, e := range policy.EngineNames {
		if e.Name == name || e.Name == lower && !e.LowerCaseOnly {
			return skills.Lookup(e.Skill)
		}
	}
	if strings.HasPrefix(lower, "omh-") || strings.HasPrefix(lower, "ulw-") {
		return skills.Lookup(lower)
	}
	return nil
}

// readEngine tells "ultrawork fix the tests" from "ultrawork keeps restarting".
func (c *call) readEngine(text string) {
	text, courteous := cutLeads(text, policy.CourtesyLeads)
	text, ordered := cutLeads(text, policy.OrderLeads)
	name, rest := cutName(text)
	skill := engine(name)
	if skill == nil {
		return
	}
	rest = match.Normalize(rest)
	if courteous || ordered || strings.HasPrefix(rest, ":") || !isRemark(rest) {
		c.skill, c.name = skill, strings.ToLower(name)
	} else {
		c.subject = skill
	}
}

// cutLeads drops each of the leads that a text starts with.
func cutLeads(text string, leads []string) (rest string, found bool) {
	for _, lead := range leads {
		if len(text) > len(lead) && strings.EqualFold(text[:len(lead)], lead) {
			text, found = text[len(lead):], true
		}
	}
	return text, found
}

// isRemark reports whether the words after a name make it the subject of a sentence or a question.
func isRemark(rest string) bool {
	rest = strings.TrimFunc(rest, isSeparator)
	asked, courteous := cutLeads(rest, policy.CourtesyLeads)
	if !courteous && strings.HasSuffix(rest, "?") || strings.HasPrefix(rest, "'") {
		return true
	}
	word, after := cutWord(asked)
	isAdverb := strings.HasSuffix(word, "ly") && !strings.HasSuffix(word, "ply")
	if isAdverb || slices.Contains(policy.EngineFillers, word) {
		word, _ = cutWord(strings.TrimSpace(after))
	}
	return isFiniteVerb(word) || isRemarkWord(word) || slices.Contains(policy.EngineNouns, word) && isPredicate(after)
}

func isRemarkWord(word string) bool {
	return slices.ContainsFunc(policy.LanguageWords, func(l record.LanguageWords) bool {
		return slices.ContainsFunc(l.Remarks, func(remark string) bool {
			return word == remark || remark[0] >= utf8.RuneSelf && strings.HasPrefix(word, remark)
		})
	})
}

// isPredicate tells what follows "run" in "ultrawork run failed" from what does in "ultrawork run the tests".
func isPredicate(text string) bool {
	word, after := cutWord(strings.TrimSpace(text))
	next, _ := cutWord(strings.TrimSpace(after))
	isPast := strings.HasSuffix(word, "ed") && isFiniteVerb(word)
	return slices.Contains(policy.LinkingVerbs, word) || isPast && slices.Contains(policy.SubjectEnders, next)
}

func cutWord(text string) (word, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '\'' })
	return text[:len(text)-len(rest)], rest
}

// isFiniteVerb recognises "keeps" and "failed", but not "this", "process", "fais" or "speed".
func isFiniteVerb(word string) bool {
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
	}
	return len(word) > 3 && endsIn("s", "ed") && !endsIn("ss", "is", "us", "eed", "'s", "lles")
}
