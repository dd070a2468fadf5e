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
	return c.describing || c.aside || slices.ContainsFunc(policy.SourceCues, func(cue string) bool { return strings.HasPrefix(rest, cue) })
}

// pass moves on over a word, which may have named a file of the project.
func (c *context) pass(word string, isFile bool) {
	endsSentence := strings.ContainsAny(word[len(word)-1:], ".;")
	joined := strings.HasSuffix(c.before, ",") || slices.Contains(policy.ClauseJoiners, c.before)
	c.describing = (c.describing || c.cued(policy.DescriptionCues, word)) && !endsSentence && (!joined || !isOrder(word))

	// "in a.py from ..." and "a.py to copy ...", but not "a.py to the folder ...".
	aboutFile := isFile && c.before == "in" || c.sinceFile == 2 && c.before == "to" && !slices.Contains(policy.Determiners, word)
	goesOn := c.aside && !isOrder(word) && !slices.Contains(policy.ClauseJoiners, word)
	c.aside = (goesOn || aboutFile || c.cued(policy.AsideCues, word)) && !endsSentence && !strings.HasSuffix(word, ",")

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
		first, last, two := strings.Cut(cue, " ")
		return !two && strings.EqualFold(word, cue) || two && strings.EqualFold(c.before, first) && strings.EqualFold(strings.TrimSuffix(word, ":"), last)
	})
}

func isOrder(word string) bool {
	return slices.ContainsFunc(policy.TaskBriefs, func(brief record.TaskBrief) bool { return slices.Contains(brief.Verbs, word) })
}
