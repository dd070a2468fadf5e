package router

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/catalog"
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
	// minTypoLength keeps /plans, which may be a path, from being taken for a typo of /plan.
	minTypoLength = 7
)

// A call is what a message says by rule.
type call struct {
	request      string        // the user's words, without a banner or leading mentions
	skill        *record.Skill // the skill that is called
	name         string        // what it was called by
	inSentence   bool          // it was named in a sentence, and so the host has not loaded it
	subject      *record.Skill // an engine that the message remarks on, and so does not ask for
	refusal      string        // the answer to a call of a name that omh does not have
	unknownSkill bool          // the user has chosen a skill that this router does not rank
}

func (r *Router) readCall(text string) call {
	text = strings.TrimSpace(text)
	if rest, found := strings.CutPrefix(text, bannerStart); found {
		return readBanner(rest)
	}
	c := call{request: withoutMentions(text)}
	start := Opening(c.request)
	if kind, _ := maintenance(start); kind != nil {
		c.skill, c.name = skills.Lookup(kind.Rail), "omh"
		return c
	}
	if strings.HasPrefix(start, "$") || strings.HasPrefix(start, "/") {
		r.readPrefixed(&c, start[1:])
		return c
	}
	c.readEngine(start)
	if c.skill == nil {
		r.readNamed(&c)
	}
	return c
}

// Opening returns the start of a message's first line.
func Opening(text string) string {
	line, _, _ := strings.Cut(match.Head(text, openingBytes), "\n")
	return strings.ToValidUTF8(line, "")
}

// readBanner goes by the installed name alone, since another pack may have a skill called plan.
func readBanner(text string) call {
	c := call{unknownSkill: true}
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
func (r *Router) readPrefixed(c *call, text string) {
	name, _ := cutName(text)
	c.name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	if c.name == "omh" {
		c.name = HomeSkill
	}
	c.skill = cmp.Or(r.installedAs(c.name), skills.Lookup(c.name), engine(c.name))
	if c.skill != nil {
		return
	}
	c.refusal = skills.Dropped(c.name)
	if c.refusal != "" || len(c.name) < minTypoLength {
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
