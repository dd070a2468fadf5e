package paths

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
)

// A context follows a sentence word by word, to tell a path outside the project that is to be
// worked on from one that is only spoken of. In doubt it is the former, which the gate denies.
type context struct {
	before string
	// describing holds while the sentence tells of a fault or of what the program does, which may be anywhere.
	describing bool
	// aside holds for one clause: a condition, an example, or what a file of the project is to say.
	aside bool
	// sinceFile counts the words since a file of the project, and is 0 before any.
	sinceFile int
}

// onlySpeaksOf reports whether an outside path at this point, with rest after it on the line, is no target.
func (c *context) onlySpeaksOf(rest string) bool {
	rest = strings.TrimLeft(rest, " `\"'")
	isSource := slices.ContainsFunc(policy.SourceCues, func(cue string) bool { return strings.HasPrefix(rest, cue) })
	return c.describing || c.aside || isSource
}

// pass moves on over a word, which may have named a file of the project.
func (c *context) pass(word string, isFile bool) {
	endsSentence := strings.ContainsAny(word[len(word)-1:], ".;")
	startsClause := strings.HasSuffix(c.before, ",") || slices.Contains(policy.ClauseJoiners, c.before)
	endsDescription := endsSentence || startsClause && isOrder(word)
	c.describing = (c.describing || c.cued(policy.DescriptionCues, word)) && !endsDescription

	// "in a.py from ..." and "a.py to copy ...", but not "a.py to the folder ...".
	givesPurpose := c.sinceFile == 2 && c.before == "to" && !slices.Contains(policy.Determiners, word)
	aboutFile := isFile && c.before == "in" || givesPurpose
	goesOn := c.aside && !isOrder(word) && !slices.Contains(policy.ClauseJoiners, word)
	endsClause := endsSentence || strings.HasSuffix(word, ",")
	c.aside = (goesOn || aboutFile || c.cued(policy.AsideCues, word)) && !endsClause

	if isFile {
		c.sinceFile = 1
	} else if c.sinceFile > 0 {
		c.sinceFile++
	}
	c.before = word
}

// cued reports whether one of the cues, each of one or two words, ends with word.
func (c *context) cued(cues []string, word string) bool {
	return slices.ContainsFunc(cues, func(cue string) bool {
		first, last, twoWords := strings.Cut(cue, " ")
		if !twoWords {
			return strings.EqualFold(word, cue)
		}
		return strings.EqualFold(c.before, first) && strings.EqualFold(strings.TrimSuffix(word, ":"), last)
	})
}

func isOrder(word string) bool {
	hasVerb := func(brief record.TaskBrief) bool { return slices.Contains(brief.Verbs, word) }
	return slices.ContainsFunc(policy.TaskBriefs, hasVerb)
}
