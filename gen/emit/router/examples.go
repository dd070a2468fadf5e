package router

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// languages are those that an examples file may open, in the order of reports.
var languages = []string{"en", "ko", "ja", "zh", "es", "fr", "de"}

// An Example is one labelled request.
type Example struct {
	Label string // a skill's name, or match.None
	Lang  string
	Text  string
}

// ParseExamples reads an examples file, in which a line such as [en] opens a language, every other line that is not
// blank is one request, and \n stands for a line break. It reports every fault, each starting with "line N:".
func ParseExamples(label, text string) ([]Example, error) {
	var examples []Example
	var faults []error
	lang, firstLine := "", map[string]int{}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case !utf8.ValidString(line):
			return nil, fmt.Errorf("line %d: the text is not UTF-8; save the file as UTF-8", i+1)
		case len(line) == len("[en]") && line[0] == '[' && line[3] == ']':
			lang = strings.ToLower(line[1:3])
			if !slices.Contains(languages, lang) {
				known := strings.Join(languages, ", ")
				faults = append(faults, fmt.Errorf("line %d: unknown language %s; use one of %s", i+1, line, known))
			}
		case lang == "":
			return nil, fmt.Errorf(
				"line %d: a request comes before any language; put a line such as [en] above it", i+1)
		case firstLine[lang+line] != 0:
			first := firstLine[lang+line]
			faults = append(faults, fmt.Errorf("line %d: the request repeats line %d; remove one", i+1, first))
		default:
			firstLine[lang+line] = i + 1
			examples = append(examples, Example{Label: label, Lang: lang, Text: strings.ReplaceAll(line, `\n`, "\n")})
		}
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return examples, nil
}
