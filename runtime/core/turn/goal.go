package turn

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/goal"
	"omh/runtime/kit/codec"
)

// unfinishedGoal tells the model of the repository's open goal when a message bears on it. A chat that has heard of
// the goal also hears of each new step. No step is told twice.
func (c *Chat) unfinishedGoal(message string) string {
	open := goal.Unfinished(&c.w.Reader)
	if open == nil {
		return ""
	}
	goalID := codec.Handle(open.GoalID)
	stepID := codec.Handle(open.GoalID + open.NextStep)
	bears := slices.Contains(c.state.Told, goalID) || asksToResume(message) || namesGoal(message, open)
	if !bears || slices.Contains(c.state.Told, stepID) {
		return ""
	}
	c.state.Told = remember(c.state.Told, goalID, stepID)

	text := Tag + " " + DescribeGoal(open)
	if open.NextSkill != "" && !c.host.NoHints {
		text += " The skill for that step is " + displayName(open.NextSkill) + "."
	}
	if open.NextCommand != "" && !strings.Contains(open.NextStep, open.NextCommand) {
		text += " The command is " + quoted(open.NextCommand) + "."
	}
	return text
}

// DescribeGoal says where a repository's unfinished goal stands.
func DescribeGoal(open *record.GoalBrief) string {
	const mostOfStep = 200
	text := fmt.Sprintf("This repository has an unfinished goal, %q (%s criteria met", short(open.Title), open.Progress)
	if open.Branch != "" {
		text += ", on the branch " + short(open.Branch)
	}
	return text + "). Next: " + strings.TrimSuffix(fit(open.NextStep, mostOfStep), ".") + "."
}

// asksToResume reports whether a short message asks to go on with earlier work.
func asksToResume(message string) bool {
	const mostWords = 10
	said := opening(message)
	padded := " " + strings.Join(said, " ") + " "
	return len(said) <= mostWords && slices.ContainsFunc(policy.ResumePhrases, func(phrase string) bool {
		return strings.Contains(padded, " "+phrase+" ")
	})
}

// namesGoal reports whether a message holds a goal's id or two thirds of the longer words of its title, or asks to
// finish something that the title speaks of.
func namesGoal(message string, open *record.GoalBrief) bool {
	const shortestWord = 4
	said := opening(message)
	title := slices.DeleteFunc(opening(open.Title), func(word string) bool { return len(word) < shortestWord })
	shared := slices.DeleteFunc(slices.Clone(title), func(word string) bool { return !slices.Contains(said, word) })
	hasID := len(open.GoalID) >= shortestWord && strings.Contains(message, open.GoalID)
	return hasID || len(shared) >= 2 && 3*len(shared) >= 2*len(title) || asksToFinish(message, opening(open.Title))
}

// asksToFinish reports whether a clause opens with a verb such as "finish", and goes on with words of which at least
// half are in a title. "OK, land it" does, and "the page is complete" does not.
func asksToFinish(message string, title []string) bool {
	for clause := range strings.FieldsFuncSeq(message[:min(len(message), openingBytes)], endsClause) {
		said := slices.DeleteFunc(opening(clause), func(word string) bool {
			return slices.Contains(policy.FinishFillers, word)
		})
		if len(said) == 0 || !slices.Contains(policy.FinishWords, said[0]) {
			continue
		}
		what := said[1:]
		if end := slices.IndexFunc(what, func(word string) bool { return word == "and" || word == "then" }); end >= 0 {
			what = what[:end]
		}
		others := slices.DeleteFunc(slices.Clone(what), func(word string) bool { return slices.Contains(title, word) })
		return 2*len(others) <= len(what)
	}
	return false
}

// openingBytes is how much of a message is read for what it asks of omh.
const openingBytes = 500

// opening returns the first words of a message, in lower case.
func opening(message string) []string {
	message = strings.ToLower(message[:min(len(message), openingBytes)])
	return strings.FieldsFunc(strings.ReplaceAll(message, "’", "'"), func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '\''
	})
}
