package match

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A mood is what a clause does, whatever its topic. Of several clauses the greatest mood is the message's.
type mood uint8

const (
	moodTitle    mood = iota // a bare phrase, as an issue's title is
	moodRemark               // a sentence about something else
	moodPersonal             // a sentence about the speaker, the listener or their things
	moodUnknown              // Korean, Japanese or Chinese that is not an order
	moodQuestion
	moodOrder
)

const (
	moodClauses       = 24 // how many clauses are read
	leastClauseWords  = 3  // a shorter clause, such as "ok" or "do it", is not the request if there is another
	closingCharacters = 3
)

// The words that open a clause of each mood.
const (
	orderWords wordSet = " add allow analyze analyse answer apply ask assess audit break bring build calculate" +
		" cancel change check choose clean compare compile compose configure convert create cut debug decide" +
		" define delete deploy describe design dig do draft draw edit enable estimate evaluate explain extract" +
		" figure find finish fix generate get give go hand have help identify implement improve inspect install" +
		" investigate keep lay let list look make map measure move open outline pick plan play polish prep prepare" +
		" proofread propose prove pull put rank read recommend refactor remember remind remove rename replace" +
		" research review rewrite run save scan search send set ship show sort speed split start stop suggest" +
		" summarize summarise switch take teach tell test tidy track transcribe translate triage try turn update" +
		" use verify walk watch work write please pls lets modify extend integrate rebase resolve merge upgrade" +
		" address publish analiza anade arregla ayudame busca crea dame dime escribe explica explicame haz hazme" +
		" investiga mira necesito pon prepara puedes quiero redacta revisa aide ajoute cherche corrige cree dis" +
		" donne ecris explique fais mets peux redige regarde relis trouve verifie bau bitte erklar erstell" +
		" erstelle fass gib hilf kannst mach pruf prufe schau schreib schreibe such zeig "
	questionWords wordSet = " what whats which who when where why how is are does did can could should would" +
		" will was were has any que cual como cuanto donde quien quel quelle comment pourquoi combien qui wie" +
		" warum wer wo wann welche "
	// leadWords may come before the word that shows a clause's mood.
	leadWords    wordSet = " ok okay now also so and then next first just great good cool hey hi well actually "
	speakerWords wordSet = " i we im ive "
	wishWords    wordSet = " need want d wanna "
	modalWords   wordSet = " can could would will "
	agentWords   wordSet = " you u we "
)

// withoutLeads drops the words that a clause opens with and that say nothing, as in "ok now add a test".
func withoutLeads(clause []token) []token {
	for len(clause) > 1 && leadWords.has(clause[0].text) {
		clause = clause[1:]
	}
	return clause
}

// mainClause returns the clause that most likely states the request: the first order, or else the first full clause.
func mainClause(clauses [][]token) []token {
	var firstFull []token
	for _, clause := range clauses {
		clause = withoutLeads(clause)
		if len(clause) < leastClauseWords {
			continue
		}
		if moodOf(clause) == moodOrder {
			return clause
		}
		if firstFull == nil {
			firstFull = clause
		}
	}
	if firstFull != nil {
		return firstFull
	}
	return withoutLeads(clauses[0])
}

func moodOf(clause []token) mood {
	clause = withoutLeads(clause)
	among := func(set wordSet, tokens []token) bool {
		return slices.ContainsFunc(tokens, func(t token) bool { return set.has(t.text) })
	}
	first, rest := clause[0].text, clause[1:]
	switch {
	case orderWords.has(first), isCJKOrder(clause),
		modalWords.has(first) && among(agentWords, rest[:min(1, len(rest))]),
		speakerWords.has(first) && among(wishWords, rest[:min(3, len(rest))]):
		return moodOrder
	case questionWords.has(first):
		return moodQuestion
	case slices.ContainsFunc(clause, func(t token) bool { return t.cjk }):
		return moodUnknown
	case among(personalWords, clause):
		return moodPersonal
	case stopWords.has(first):
		return moodRemark
	}
	return moodTitle
}

// These stand in, or end, an order in Korean, Japanese or Chinese.
var (
	orderMarks   = []string{"부탁", "お願い", "ください", "てほしい", "てもらえ", "てくれ", "帮我", "帮忙", "给我", "请", "麻烦"}
	orderEndings = []string{"줘", "주세요", "줄래", "주라", "하자", "て"}
)

func isCJKOrder(clause []token) bool {
	text := spell(clause)
	at, _ := indexAny(text, orderMarks)
	return at >= 0 || hasAnySuffix(text, orderEndings)
}

// addMood adds what the request does. The text is the message as it was typed.
func (e *extraction) addMood(clauses [][]token, text string) {
	greatest := moodTitle
	for _, clause := range clauses[:min(len(clauses), moodClauses)] {
		greatest = max(greatest, moodOf(clause))
		e.addClosing(clause)
	}
	name := strconv.Itoa(int(greatest))
	e.add(kindStyle, 1, nil, "mood", name)
	e.add(kindStyle, 1, nil, "mood", name, strconv.Itoa(min(len(clauses), 3)))
	if moodOf(clauses[0]) == moodTitle && isHeading(text) {
		e.add(kindHeading, 1, nil)
	}
}

// addClosing adds the last characters of a CJK clause, which tell an order from a report or a remark.
func (e *extraction) addClosing(clause []token) {
	closing := ""
	for _, t := range slices.Backward(clause[max(0, len(clause)-closingCharacters):]) {
		if !t.cjk {
			return
		}
		closing = t.text + closing
		e.add(kindClosing, 1, nil, closing)
	}
}

// isHeading reports whether the first line starts with a capital and has none of a sentence's punctuation.
func isHeading(text string) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	first, _ := utf8.DecodeRuneInString(line)
	punctuated := strings.ContainsAny(line, "?,!") || strings.HasSuffix(strings.TrimSpace(line), ".")
	return unicode.IsUpper(first) && !punctuated
}
