package handoff

import (
	"slices"
	"strings"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/table"
)

// A gist is the start of a request, in lower case.
type gist struct {
	// words has a space before and after each word.
	words string
	// clauses holds the words of each clause, from its first that is no courtesy.
	clauses []string
	// asks says that it is put as a question.
	asks bool
}

func gistOf(message string) (g gist) {
	var words, clause []string
	endClause := func() {
		if len(clause) > 0 {
			g.clauses, clause = append(g.clauses, strings.Join(clause, " ")+" "), nil
		}
	}
	for line := range strings.Lines(strings.ToLower(message[:min(len(message), policy.GistBytes)])) {
		for token := range strings.FieldsSeq(line) {
			for word := range strings.FieldsFuncSeq(token, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
				if words = append(words, word); slices.Contains(policy.ClauseJoiners, word) {
					endClause()
				} else if len(clause) > 0 || !slices.Contains(policy.CourtesyWords, word) && !isMention(token) {
					clause = append(clause, word)
				}
			}
			if strings.ContainsAny(token[len(token)-1:], ".,;:!?") {
				endClause()
			}
		}
		endClause()
	}
	g.words = " " + strings.Join(words, " ") + " "
	g.asks = strings.HasSuffix(message, "?") || strings.HasSuffix(message, "？") || len(g.clauses) > 0 && opensWith(g.clauses[0], policy.QuestionWords)
	return g
}

// isMention recognises the @name or <@id> by which a chat user addresses the bot.
func isMention(token string) bool { return strings.HasPrefix(strings.TrimPrefix(token, "<"), "@") }

func opensWith(clause string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(clause, phrase+" ") })
}

func briefFor(clause string) *record.TaskBrief {
	return table.Find(policy.TaskBriefs, func(brief record.TaskBrief) bool { return opensWith(clause, brief.Verbs) })
}

// verb returns the kind of job that the request's own verb asks for, or nil. That is the verb
// that opens it, unless a later clause goes on to an edit, as in "review it and fix what you find".
func (g gist) verb() *record.TaskBrief {
	if len(g.clauses) == 0 {
		return nil
	}
	opening := briefFor(g.clauses[0])
	// In "plan how to find and fix it" the second verb belongs to the plan.
	if opening != nil && (opening.Edits || opening.Kind == vocab.TaskKindPlan && strings.Contains(g.clauses[0], " to ")) {
		return opening
	}
	explains := opening != nil && opening.Kind == vocab.TaskKindQuestion
	for _, clause := range g.clauses[1:] {
		if later := briefFor(clause); later != nil && later.Edits && (explains || opensWith(clause, policy.FollowUpVerbs)) {
			return later
		}
	}
	if opening == nil && g.mentions(policy.ExplainStems) {
		return policy.TaskBriefsRow(vocab.TaskKindQuestion)
	}
	return opening
}

// mentions reports whether a word starts with one of some stems. In a script without spaces, any place is a start.
func (g gist) mentions(stems []string) bool {
	return slices.ContainsFunc(stems, func(stem string) bool {
		if unicode.In([]rune(stem)[0], unicode.Latin) {
			stem = " " + stem
		}
		return strings.Contains(g.words, stem)
	})
}
