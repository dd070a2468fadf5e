package router

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"omh/runtime/kit/match"
)

// How the chats and the examples are turned into what the model learns from.
const (
	plainCopies      = 3 // of each chat turn
	surroundedCopies = 9 // of each chat turn, with other text around it
	surroundOneIn    = 6 // of the English examples is also learned with other text around it
	taskOneIn        = 6 // of the skills' examples is also learned as a task
	smallOneIn       = 3 // of the examples that need no workflow is also learned as a small turn
)

// turnLabels are the kinds of turn, in the order of the model's last labels.
var turnLabels = []string{match.TurnTask, match.TurnSmall, match.TurnReply}

// A Turn is one labelled message of a chat.
type Turn struct {
	Kind   string   // one of turnLabels
	Skills []string // those that fit, the best first; or match.None
	Text   string
}

// Asides are the sentences that people write around a request.
type Asides struct {
	Before, After []string
	Facts         []string // say how something works; they may stand on either side, or alone as a reply
}

// readSections passes each line of a file to visit, with the words of the [heading] above it. In a line, \n stands for
// a line break. Each fault starts with "line N:".
func readSections(text string, visit func(heading []string, line string) error) error {
	var heading []string
	var faults []error
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		words, isHeading := headingOf(line)
		switch {
		case isHeading:
			heading = words
		case line == "" || heading == nil && line[0] == '#':
		case heading == nil:
			return fmt.Errorf("line %d: the text comes before any heading; put one above it", i+1)
		default:
			if err := visit(heading, strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(line)); err != nil {
				faults = append(faults, fmt.Errorf("line %d: %w", i+1, err))
			}
		}
	}
	return errors.Join(faults...)
}

// headingOf returns the words of a line such as "[task debug]". Text such as "[Image #1]" is not a heading.
func headingOf(line string) (words []string, ok bool) {
	inner, opened := strings.CutPrefix(line, "[")
	inner, closed := strings.CutSuffix(inner, "]")
	words = strings.Fields(inner)
	return words, opened && closed && len(words) > 0 && inner == strings.ToLower(inner)
}

// ParseChats reads turns under headings such as "[task implement frontend]", "[small none]" and "[reply]".
func ParseChats(text string) ([]Turn, error) {
	var turns []Turn
	err := readSections(text, func(heading []string, line string) error {
		turn := Turn{Kind: "turn:" + heading[0], Skills: heading[1:], Text: line}
		if !slices.Contains(turnLabels, turn.Kind) {
			return fmt.Errorf("its heading starts with %q; start it with task, small or reply", heading[0])
		}
		if len(turn.Skills) == 0 {
			turn.Skills = []string{match.None}
		}
		turns = append(turns, turn)
		return nil
	})
	return turns, err
}

// ParseAsides reads sentences under the headings "[before]", "[after]" and "[facts]".
func ParseAsides(text string) (Asides, error) {
	var asides Asides
	err := readSections(text, func(heading []string, line string) error {
		switch heading[0] {
		case "before":
			asides.Before = append(asides.Before, line)
		case "after":
			asides.After = append(asides.After, line)
		case "facts":
			asides.Facts = append(asides.Facts, line)
		default:
			return fmt.Errorf("its heading is %q; use before, after or facts", heading[0])
		}
		return nil
	})
	return asides, err
}

// surround buries a text among at most the given numbers of asides.
func (a Asides) surround(text string, before, after int, dice *rand.Rand) string {
	if len(a.Before) == 0 || len(a.After) == 0 {
		return text
	}
	pick := func(lines []string, factOneIn int) string {
		if len(a.Facts) > 0 && dice.IntN(factOneIn) == 0 {
			lines = a.Facts
		}
		return lines[dice.IntN(len(lines))]
	}
	var parts []string
	for range dice.IntN(before + 1) {
		parts = append(parts, pick(a.Before, 2))
	}
	parts = append(parts, text)
	for range dice.IntN(after + 1) {
		parts = append(parts, pick(a.After, 3))
	}
	var joined strings.Builder
	for i, part := range parts {
		joined.WriteString(part)
		switch {
		case i == len(parts)-1:
		case dice.IntN(4) == 0 || strings.Contains(part+parts[i+1], "\n"):
			joined.WriteString("\n\n")
		case strings.ContainsAny(part[len(part)-1:], ".,:!?"):
			joined.WriteString(" ")
		default:
			joined.WriteString(". ")
		}
	}
	return joined.String()
}

// variantsOf returns the copies of a turn that are learned. A task is buried among asides. A small turn or a reply
// mostly follows a reply, as in "looks good. commit it", and sometimes an aside, so that length alone makes no task.
func variantsOf(turn Turn, asides Asides, replies []string, dice *rand.Rand) []string {
	texts := slices.Repeat([]string{turn.Text}, plainCopies)
	for i := range surroundedCopies {
		switch {
		case turn.Kind == match.TurnTask:
			most := 1 + i/2
			texts = append(texts, asides.surround(turn.Text, most, most, dice))
		case i < 2 && len(replies) > 0:
			texts = append(texts, replies[dice.IntN(len(replies))]+[]string{", ", ". "}[i]+turn.Text)
		case i < 4:
			texts = append(texts, asides.surround(turn.Text, 2, i-2, dice))
		}
	}
	return texts
}
