package toolrules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Cues returns texts in lower case. The JSON of a call that breaks the rule holds one of them, in some letter case.
func (r Rule) Cues() []string { return r.cues }

// FirstBroken returns the first rule that a call with these strings among its arguments breaks, and what to tell the
// model. A call that cannot be checked in time is blocked too, and then there is a message but no rule.
func FirstBroken(rules []Rule, texts []string, limit time.Duration) (broken *Rule, message string) {
	if len(rules) == 0 {
		return nil, ""
	}
	// A regular expression cannot be interrupted. One that is late ends with the process.
	found := make(chan int, 1)
	go func() {
		lowered := lowerCase(strings.Join(texts, "\n"))
		found <- slices.IndexFunc(rules, func(rule Rule) bool { return rule.matches(texts, lowered) })
	}()
	select {
	case i := <-found:
		if i < 0 {
			return nil, ""
		}
		return &rules[i], fmt.Sprintf("Blocked by the user's rule %q: %s", rules[i].Name, rules[i].Message)
	case <-time.After(limit):
		return nil, "Blocked: this call is too large to check against the user's rules. Split it into smaller calls."
	}
}

// matches compiles the pattern only if the call holds one of its cues. Most calls hold none.
func (r Rule) matches(texts []string, lowered string) bool {
	if r.Pattern == "" {
		return true
	}
	if !slices.ContainsFunc(r.cues, func(cue string) bool { return strings.Contains(lowered, cue) }) {
		return false
	}
	pattern := regexp.MustCompile(r.Pattern) // it was parsed when the rule was read
	return slices.ContainsFunc(texts, pattern.MatchString)
}

// Strings returns every string value in a JSON document, at any depth.
func Strings(document string) (texts []string) {
	decoder := jsontext.NewDecoder(
		strings.NewReader(document), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return texts
		}
		parent, read := decoder.StackIndex(decoder.StackDepth())
		isName := parent == '{' && read%2 == 1
		if token.Kind() == '"' && !isName {
			texts = append(texts, token.String())
		}
	}
}
