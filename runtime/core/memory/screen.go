package memory

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/match"
)

func anyOf(patterns []string) *regexp.Regexp {
	return regexp.MustCompile("(?:" + strings.Join(patterns, ")|(?:") + ")")
}

// speaksSecret finds a credential given in a sentence: "the staging password is hunter2".
func speaksSecret(text string) bool {
	text = match.Normalize(text)
	for _, name := range policy.SecretLookalikes {
		text = strings.ReplaceAll(text, name, "x")
	}
	return spokenSecret().MatchString(text)
}

var (
	spokenSecret = sync.OnceValue(func() *regexp.Regexp { return anyOf(policy.SpokenSecrets) })
	statement    = sync.OnceValue(func() *regexp.Regexp { return anyOf(policy.StatementForms) })
	sentenceEnd  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)[.!?;]+( |$)|[。\n]`) })
	screens      = sync.OnceValue(func() (compiled []*regexp.Regexp) {
		for _, screen := range policy.MemoryScreens {
			compiled = append(compiled, regexp.MustCompile(screen.Pattern))
		}
		return compiled
	})
)

// onlyStates reports whether every sentence of a text has the form of a statement.
func onlyStates(text string) bool {
	return !slices.ContainsFunc(sentenceEnd().Split(match.Normalize(text), -1), func(sentence string) bool {
		sentence = strings.Trim(sentence, " -*")
		return sentence != "" && !statement().MatchString(sentence)
	})
}

// admit tidies a memory's text, and refuses what cannot be kept as it was meant.
func admit(m *record.MemoryText) error {
	m.Summary = codec.OneLine(m.Summary)
	m.Content = strings.TrimSpace(codec.Printable(m.Content))
	switch text := m.Summary + "\n" + m.Content; {
	case m.Summary == "":
		return errors.New("there is nothing to remember; give one sentence as the summary")
	case utf8.RuneCountInString(m.Summary) > policy.MemorySummary:
		return fmt.Errorf("the summary is over %d characters; keep it to a sentence and put the rest in --content",
			policy.MemorySummary)
	case utf8.RuneCountInString(m.Content) > policy.MemoryContent:
		return fmt.Errorf("the content is over %d characters; keep it in a file and remember where that is",
			policy.MemoryContent)
	case codec.HasSecret(text) || speaksSecret(text):
		return errors.New("that looks like a secret, and nothing was stored; remember where it is kept instead")
	}
	for i, tag := range m.Tags {
		m.Tags[i] = strings.ToLower(codec.OneLine(tag))
	}
	slices.Sort(m.Tags)
	m.Tags = slices.Compact(m.Tags)
	return nil
}

// screen lists the reasons why a person has to see a candidate.
func screen(m *note, repeats bool) record.MemorySafety {
	text := match.Normalize(textOf(m.MemoryText))
	var concerns []vocab.MemoryConcern
	raise := func(concern vocab.MemoryConcern, holds bool) {
		if holds && !slices.Contains(concerns, concern) {
			concerns = append(concerns, concern)
		}
	}
	for i, pattern := range screens() {
		raise(policy.MemoryScreens[i].Concern, pattern.MatchString(text))
	}
	raise(vocab.MemoryConcernNotAStatement, concerns == nil && !onlyStates(m.Summary+"\n"+m.Content))
	outside := []vocab.MemorySourceClass{vocab.MemorySourceClassExternal, vocab.MemorySourceClassProvider}
	raise(vocab.MemoryConcernOutsideSource, slices.Contains(outside, m.SourceClass))
	raise(vocab.MemoryConcernEveryProject, isGlobal(m))
	raise(vocab.MemoryConcernNearDuplicate, repeats)
	if concerns == nil {
		return record.MemorySafety{Status: string(vocab.MemoryScreeningSafe)}
	}
	return record.MemorySafety{Status: string(vocab.MemoryScreeningNeedsReview), ReviewReasons: concerns}
}
