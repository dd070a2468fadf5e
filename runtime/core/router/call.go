package router

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/match"
)

// Hermes replaces a slash command with this banner, the skill's text, and then the user's words.
const (
	bannerStart       = `[IMPORTANT: The user has invoked the "`
	bannerInstruction = "The user has provided the following instruction alongside the skill invocation: "
	bundleInstruction = "\nUser instruction: "
)

const (
	// openingBytes is as much of a message as the rules read.
	openingBytes = 600
	// minSlipLength keeps /plans, which may be a path, from being taken for a slip of /plan.
	minSlipLength = 7
)

// A call is what the start of a message says by rule.
type call struct {
	request string        // the user's words, without a banner or leading mentions
	skill   *record.Skill // the skill that is called
	name    string        // what it was called by
	subject *record.Skill // an engine that the message remarks on, and so does not ask for
	refusal string        // the answer to a call of a name that omh does not have
	foreign bool          // Hermes has loaded another pack's skill
}

func readCall(text string) call {
	text = strings.TrimSpace(text)
	if rest, found := strings.CutPrefix(text, bannerStart); found {
		return readBanner(rest)
	}
	c := call{request: withoutMentions(text)}
	start := Opening(c.request)
	if kind, _ := maintenance(start); kind != nil {
		c.skill, c.name = skills.Lookup(kind.Rail), "omh"
	} else if strings.HasPrefix(start, "$") || strings.HasPrefix(start, "/") {
		c.readPrefixed(start[1:])
	} else {
		c.readEngine(start)
	}
	return c
}

// Opening returns the start of a message's first line.
func Opening(text string) string {
	line, _, _ := strings.Cut(Head(text, openingBytes), "\n")
	return line
}

// Head returns at most the first limit bytes of text, in whole characters.
func Head(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(limit, len(text))], "")
}

// readBanner goes by the installed name alone, since another pack may have a skill called plan.
func readBanner(text string) call {
	c := call{foreign: true}
	if at := strings.LastIndex(text, bannerInstruction); at >= 0 {
		c.request = text[at+len(bannerInstruction):]
	} else {
		_, c.request, _ = strings.Cut(text, bundleInstruction)
	}
	invoked, _, _ := strings.Cut(Opening(text), `"`)
	for name := range strings.FieldsSeq(invoked) {
		name = strings.TrimPrefix(name, "/")
		if skill := skills.Lookup(name); skill != nil && skill.Display == name {
			return call{request: c.request, skill: skill, name: name}
		}
	}
	return c
}

// withoutMentions drops the @people and <@bots> that a message opens with.
func withoutMentions(text string) string {
	for strings.HasPrefix(text, "@") || strings.HasPrefix(text, "<@") {
		end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '>' || r == '(' })
		if end < 0 {
			return ""
		}
		if text[end] == '(' { // a decorator in pasted code
			break
		}
		text = strings.TrimLeftFunc(strings.TrimPrefix(text[end:], ">"), isSeparator)
	}
	return text
}

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":,：，、", r) }

// cutName splits off a leading name. It finds none at the start of a path, a file name or an expression.
func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_')
	})
	name = text[:len(text)-len(rest)]
	if after := strings.TrimLeft(rest, ".!"); after != rest && after != "" && after[0] != ' ' {
		return "", text
	}
	if strings.IndexAny(rest, `/\([>=`) == 0 || strings.HasPrefix(rest, " =") {
		return "", text
	}
	return name, rest
}

// readPrefixed reads what follows $ or /. Telegram spells a command with underscores.
func (c *call) readPrefixed(text string) {
	name, _ := cutName(text)
	c.name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	if c.name == "omh" {
		c.name = HomeSkill
	}
	if c.skill = skills.Lookup(c.name); c.skill == nil {
		c.skill = engine(c.name)
	}
	if c.skill != nil {
		return
	}
	if c.refusal = skills.Dropped(c.name); c.refusal != "" || len(c.name) < minSlipLength {
		return
	}
	var known []string
	for _, skill := range catalog.Skills {
		known = append(known, skill.Name, skill.Display)
	}
	if hint := codec.DidYouMean(c.name, known); hint != "" {
		c.refusal = "there is no skill of that name" + hint
	}
}

// engine returns the skill that a name calls without a prefix, or nil.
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
	if rest = match.Normalize(rest); courteous || ordered || strings.HasPrefix(rest, ":") || !isRemark(rest) {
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
	if slices.Contains(policy.EngineFillers, word) || strings.HasSuffix(word, "ly") && !strings.HasSuffix(word, "ply") {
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
	return slices.Contains(policy.LinkingVerbs, word) || strings.HasSuffix(word, "ed") && isFiniteVerb(word) && slices.Contains(policy.SubjectEnders, next)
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
