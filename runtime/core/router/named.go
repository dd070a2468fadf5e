package router

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/skills"
	"omh/runtime/kit/match"
)

// maxNameWords is how many words a name may have when it is written with spaces, as in "the house style skill".
const maxNameWords = 5

// readNamed finds a skill that a sentence asks for by name: "use the X skill", "with skill X" or "run some-name".
// "Edit the X skill" and "the X skill is slow" are about the skill, and do not ask for it.
func (r *Router) readNamed(c *call) {
	message := match.SplitMessage(withoutQuotesAroundWords(c.request))
	for clause := range strings.Lines(message.Request + "\n" + message.Context) {
		words := wordsOf(clause)
		for i, word := range words {
			switch {
			case slices.Contains(policy.UsingWords, word):
				r.readAfterUsingWord(c, words[i+1:])
			case word[0] > unicode.MaxASCII && i > 0 && startsWithSkillNoun(word):
				c.skill = r.skillNamed(words[i-1 : i]) // Korean, Japanese and Chinese put the verb elsewhere
			}
			if c.skill != nil {
				c.name, c.inSentence = c.skill.Display, true
				return
			}
		}
	}
}

func startsWithSkillNoun(word string) bool {
	return slices.ContainsFunc(policy.SkillNouns, func(noun string) bool { return strings.HasPrefix(word, noun) })
}

func (r *Router) readAfterUsingWord(c *call, words []string) {
	definite := len(words) > 0 && words[0] == "the"
	if len(words) > 0 && slices.Contains(policy.SkillDeterminers, words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	isNoun := func(word string) bool { return slices.Contains(policy.SkillNouns, word) }
	switch noun := slices.IndexFunc(words[:min(len(words), maxNameWords+1)], isNoun); {
	case noun > 0:
		c.skill = r.skillNamed(words[:noun])
		c.unknownSkill = c.unknownSkill || c.skill == nil && definite && noun == 1 && !isAdjective(words[0])
	case noun == 0 && len(words) > 1:
		c.skill = r.skillNamed(words[1:2])
	case strings.ContainsAny(words[0], "-_"):
		// A plain word, such as maps or plan, is too often something else.
		c.skill = r.installedAs(words[0])
	}
}

// isAdjective recognises "the right skill", which asks for the router's choice.
func isAdjective(word string) bool {
	return slices.Contains([]string{"right", "best", "correct", "appropriate", "relevant", "proper", "wrong"}, word)
}

// skillNamed prefers the name that Hermes shows, so "the plan skill" is Hermes' own where that is installed.
func (r *Router) skillNamed(words []string) *record.Skill {
	name := strings.Join(words, "-")
	return cmp.Or(r.installedAs(name), skills.Lookup(name))
}

// installedAs returns the skill, omh's or another author's, that Hermes knows by a name.
func (r *Router) installedAs(name string) *record.Skill {
	if skill := skills.Lookup(name); skill != nil && skill.Display == name {
		return skill
	}
	return r.library.Installed(name)
}

// withoutQuotesAroundWords unquotes each single word, since a quoted name is not pasted material.
func withoutQuotesAroundWords(text string) string {
	const readBytes = 4000
	if len(text) > readBytes {
		text = match.Head(text, readBytes/2) + "\n" + match.Tail(text, readBytes/4)
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		bare := strings.TrimRight(word, ".,:;!?")
		if inner := strings.Trim(bare, "`'\"*"); len(inner) <= len(bare)-2 && !strings.HasPrefix(bare, "```") {
			words[i] = inner + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}
