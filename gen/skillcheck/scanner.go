package skillcheck

import (
	"fmt"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

// A scannerRule is tried only on the lines that hold one of its markers. Trying each
// pattern on each line would take half a minute for a few hundred skills.
type scannerRule struct {
	ir.ScannerRule
	markers []string
}

func prepareScanner(rules []ir.ScannerRule) (prepared []scannerRule) {
	for _, rule := range rules {
		parsed, _ := syntax.Parse(rule.Pattern.String(), syntax.Perl) // it has compiled already
		choices := []*syntax.Regexp{parsed}
		if parsed.Op == syntax.OpAlternate { // then a marker needs to try only its own alternative
			choices = parsed.Sub
		}
		for _, choice := range choices {
			rule.Pattern = regexp.MustCompile(choice.String())
			prepared = append(prepared, scannerRule{rule, markersOf(choice)})
		}
	}
	return prepared
}

// markersOf returns some texts, one of which is in every match of a pattern. The empty text is in any match.
func markersOf(pattern *syntax.Regexp) (markers []string) {
	const mostLetters = 32
	switch pattern.Op {
	case syntax.OpLiteral:
		return []string{string(pattern.Rune)}
	case syntax.OpCapture, syntax.OpPlus:
		return markersOf(pattern.Sub[0])
	case syntax.OpAlternate:
		for _, choice := range pattern.Sub {
			markers = append(markers, markersOf(choice)...)
		}
		return markers
	case syntax.OpConcat:
		markers = []string{""}
		for _, part := range pattern.Sub {
			if others := markersOf(part); shortest(others) > shortest(markers) {
				markers = others
			}
		}
		return markers
	case syntax.OpCharClass:
		for i := 0; i < len(pattern.Rune); i += 2 {
			for r := pattern.Rune[i]; r <= pattern.Rune[i+1]; r++ {
				if len(markers) == mostLetters {
					return []string{""}
				}
				markers = append(markers, string(r))
			}
		}
		return markers
	}
	return []string{""}
}

func shortest(texts []string) int {
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// scan reports the first line of each file that a kind of rule blocks, and counts the others.
func (k *check) scan() {
	ignored := k.scanIgnores()
	for _, file := range k.folder.Files {
		if !slices.Contains(k.rules.ScannedEndings, strings.ToLower(path.Ext(file.Name))) || ignored(file.Name) {
			continue
		}
		text := strings.ToLower(string(file.Data))
		matches := map[string][]match{}
		var kinds []string
		for _, rule := range k.scanner {
			found := rule.matches(text)
			if len(found) > 0 && matches[rule.Doc] == nil {
				kinds = append(kinds, rule.Doc)
			}
			matches[rule.Doc] = append(matches[rule.Doc], found...)
		}
		for _, kind := range kinds {
			k.reportMatches(file.Source, text, kind, matches[kind])
		}
	}
}

// A match is where a rule matched in a file, in bytes.
type match struct{ lineStart, start, end int }

// matches returns one match for each line that the rule blocks.
func (r scannerRule) matches(text string) (found []match) {
	tried := map[int]bool{}
	for _, marker := range r.markers {
		for from := 0; from < len(text); {
			offset := strings.Index(text[from:], marker)
			if offset < 0 {
				break
			}
			lineStart := strings.LastIndexByte(text[:from+offset], '\n') + 1
			line, _, _ := strings.Cut(text[lineStart:], "\n")
			from = lineStart + len(line) + 1
			if tried[lineStart] {
				continue
			}
			tried[lineStart] = true
			if at := r.Pattern.FindStringIndex(line); at != nil {
				found = append(found, match{lineStart, lineStart + at[0], lineStart + at[1]})
			}
		}
	}
	return found
}

func (k *check) reportMatches(source, text, kind string, found []match) {
	slices.SortFunc(found, func(a, b match) int { return a.start - b.start })
	found = slices.CompactFunc(found, func(a, b match) bool { return a.lineStart == b.lineStart })
	first := found[0]
	cause := fmt.Sprintf("Hermes' install scanner blocks %s as %s", codec.Quote(text[first.start:first.end]), kind)
	if len(found) > 1 {
		cause += fmt.Sprintf(", here and on %d more line(s)", len(found)-1)
	}
	line := 1 + strings.Count(text[:first.start], "\n")
	k.add(place{source, line, 1 + first.start - first.lineStart}, Scanner, cause, "reword it")
}

// scanIgnores reads .skillignore, in which a skill lists the files that the scanner passes over.
func (k *check) scanIgnores() func(name string) bool {
	var patterns []string
	if file := k.folder.File(".skillignore"); file != nil {
		patterns = strings.Fields(string(file.Data))
	}
	return func(name string) bool {
		return name != k.folder.Files[0].Name && slices.ContainsFunc(patterns, func(pattern string) bool {
			pattern = strings.Trim(pattern, "/")
			whole, _ := path.Match(pattern, name)
			base, _ := path.Match(pattern, path.Base(name))
			return whole || base || strings.HasPrefix(name, pattern+"/")
		})
	}
}
