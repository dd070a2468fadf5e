package handoff

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// wording is the start of a request, in lower case and split into clauses.
type wording struct {
	// words has a space before and after each word.
	words   string
	clauses []clause
	// isQuestion says that the request is put as one.
	isQuestion bool
}

// A clause holds its words, each followed by a space, from the first that is not a courtesy.
type clause string

func wordingOf(message string) wording {
	var s splitter
	for line := range strings.Lines(strings.ToLower(message[:min(len(message), policy.WordingBytes)])) {
		for token := range strings.FieldsSeq(strings.ReplaceAll(line, "’", "'")) {
			s.add(token)
		}
		s.endClause()
	}
	w := wording{words: " " + strings.Join(s.words, " ") + " ", clauses: s.clauses}
	marked := strings.HasSuffix(message, "?") || strings.HasSuffix(message, "？")
	w.isQuestion = marked || len(w.clauses) > 0 && w.clauses[0].opensWith(policy.QuestionWords)
	return w
}

type splitter struct {
	words   []string
	current []string
	clauses []clause
}

func (s *splitter) add(token string) {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }
	// Neither the bot's own name nor one more file of a list opens a clause.
	opensNothing := strings.HasPrefix(strings.TrimPrefix(token, "<"), "@") || len(s.clauses) > 0 && looksLikePath(token)
	for word := range strings.FieldsFuncSeq(token, isSeparator) {
		s.words = append(s.words, word)
		switch {
		case slices.Contains(policy.ClauseJoiners, word):
			s.endClause()
		case len(s.current) > 0 || !slices.Contains(policy.CourtesyWords, word) && !opensNothing:
			s.current = append(s.current, word)
		}
	}
	last, _ := utf8.DecodeLastRuneInString(token)
	if strings.ContainsRune(".,;:!?。，、；！？", last) || strings.Trim(token, "-–—") == "" {
		s.endClause()
	}
}

func (s *splitter) endClause() {
	if len(s.current) > 0 {
		s.clauses = append(s.clauses, clause(strings.Join(s.current, " ")+" "))
		s.current = nil
	}
}

func looksLikePath(token string) bool {
	return strings.ContainsAny(strings.TrimRight(token, ".,;:!?"), "./")
}

func (c clause) opensWith(phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(string(c), phrase+" ") })
}

// verb returns the kind of job that a clause's first word asks for, or nil. In "plan is fine" and
// "review passed" that word is no verb.
func (c clause) verb() *record.TaskBrief {
	_, rest, _ := strings.Cut(string(c), " ")
	if clause(rest).opensWith(policy.WordsAfterNouns) {
		return nil
	}
	for i := range policy.TaskBriefs {
		if c.opensWith(policy.TaskBriefs[i].Verbs) {
			return &policy.TaskBriefs[i]
		}
	}
	return nil
}

// asksForReport reports whether a clause wants words and no change, as "write a summary" and "make sure" do.
func (c clause) asksForReport() bool {
	words := strings.Fields(string(c))
	isReport := func(word string) bool { return slices.Contains(policy.ReportNouns, word) }
	return c.opensWith(policy.ReportPhrases) ||
		c.opensWith(policy.ReportVerbs) && slices.ContainsFunc(words[:min(len(words), 4)], isReport)
}

// changesNothing reports whether a clause is known to ask for no change.
func (c clause) changesNothing() bool {
	if verb := c.verb(); verb != nil && !verb.Edits {
		return true
	}
	return c.asksForReport() || c.opensWith(policy.QuestionWords) && !c.opensWith(policy.SuggestionPhrases)
}

// verb returns the kind of job that the request's own verb asks for, or nil. That is the verb that opens
// it, unless a later clause goes on to an edit, as in "review it and fix what you find".
func (w wording) verb() *record.TaskBrief {
	if len(w.clauses) == 0 {
		return nil
	}
	opening := w.clauses[0].verb()
	if opening != nil && opening.Edits || w.plansHowTo() || w.forbidsChanges() && opening != nil {
		return opening
	}
	for _, later := range w.clauses[1:] {
		if verb := later.verb(); verb != nil && verb.Edits && !later.asksForReport() {
			return verb
		}
	}
	if opening == nil && w.mentions(policy.ExplainStems) {
		return policy.TaskBriefsRow(vocab.TaskKindQuestion)
	}
	return opening
}

// plansHowTo holds for "plan how to find and fix it", where the second verb belongs to the plan.
func (w wording) plansHowTo() bool {
	verb := w.clauses[0].verb()
	return verb != nil && verb.Kind == vocab.TaskKindPlan && strings.Contains(string(w.clauses[0]), " to ")
}

func (w wording) forbidsChanges() bool { return w.mentions(policy.NoChangeStems) }

// changesNothing reports whether the request itself shows that it wants no file changed: it says so, or
// each of its clauses asks for something else.
func (w wording) changesNothing() bool {
	switch {
	case w.forbidsChanges():
		return true
	case len(w.clauses) == 0 || w.mentions(policy.EditStems):
		return false
	case len(w.clauses) == 1 && w.mentions(policy.ExplainStems):
		return true
	}
	return !slices.ContainsFunc(w.clauses, func(c clause) bool { return !c.changesNothing() })
}

// mentions reports whether a word starts with one of some stems. In a script without spaces, any place is a start.
func (w wording) mentions(stems []string) bool {
	return slices.ContainsFunc(stems, func(stem string) bool {
		if first, _ := utf8.DecodeRuneInString(stem); unicode.In(first, unicode.Latin) {
			stem = " " + stem
		}
		return strings.Contains(w.words, stem)
	})
}
