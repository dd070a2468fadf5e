package toolrules

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"omh/generated/policy"
)

// A patternReader checks the patterns of one file without compiling them, and adds up what they cost.
type patternReader struct {
	spent int
}

// read returns the cues of a pattern, or why it cannot be enforced.
func (p *patternReader) read(pattern string) ([]string, error) {
	switch {
	case p.spent > policy.RulesCost:
		return nil, errors.New("the patterns before this one are too costly together; shorten or remove some")
	case len(pattern) > policy.RulePatternBytes:
		return nil, fmt.Errorf("the pattern is longer than %d bytes; split the rule", policy.RulePatternBytes)
	case strings.Contains(pattern, "\b"):
		return nil, errors.New(`in JSON, \b is a backspace; write \\b for the edge of a word`)
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	parsed, compiled := cost(tree)
	if compiled > policy.RuleCost {
		p.spent += parsed
		return nil, errors.New("the pattern is too costly to try on every call; write + or * for a count in braces")
	}
	p.spent += compiled
	return cues(tree), nil
}

// cost counts the characters and ranges of characters in a pattern: as it is written, and with its repeats written
// out. The second decides the memory and time that it takes once compiled. \pL alone has some 700 ranges.
func cost(tree *syntax.Regexp) (parsed, compiled int) {
	parsed = max(1, len(tree.Rune))
	if tree.Op == syntax.OpCharClass {
		parsed = max(1, len(tree.Rune)/2)
	}
	compiled = parsed
	for _, part := range tree.Sub {
		partParsed, partCompiled := cost(part)
		parsed += partParsed
		compiled += partCompiled
	}
	if tree.Op == syntax.OpRepeat {
		compiled *= max(1, tree.Min, tree.Max)
	}
	return parsed, compiled
}

// cues returns texts in lower case, of which every match holds one. They are "" when nothing is known.
func cues(tree *syntax.Regexp) []string {
	best := []string{""}
	switch tree.Op {
	case syntax.OpLiteral:
		for plain := range strings.FieldsFuncSeq(string(tree.Rune), mayBeEscaped) {
			if len(plain) > len(best[0]) {
				best[0] = strings.ToLower(plain)
			}
		}
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if found := cues(part); shortest(found) > shortest(best) {
				best = found
			}
		}
	case syntax.OpAlternate:
		best = nil
		for _, part := range tree.Sub {
			best = append(best, cues(part)...)
		}
	default:
		repeated := tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat && tree.Min > 0
		if repeated || tree.Op == syntax.OpCapture {
			return cues(tree.Sub[0])
		}
	}
	return best
}

// mayBeEscaped reports whether JSON may spell a character in another way.
func mayBeEscaped(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }

func shortest(texts []string) int {
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// lowerCase also turns the long s into s, since (?i) takes one for the other.
func lowerCase(text string) string {
	return strings.Map(func(c rune) rune { return unicode.ToLower(unicode.ToUpper(c)) }, text)
}
