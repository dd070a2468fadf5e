package fanout

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/runtime/kit/codec"
)

// commitMessage makes a message of a title, which may have been cut short from a line of the text.
// The subject is that line's first sentence. If the line says more, the body has all of it.
func commitMessage(title, text string) string {
	line := title
	if start, wasCut := strings.CutSuffix(title, "…"); wasCut {
		for candidate := range strings.Lines(text) {
			if _, rest, found := strings.Cut(codec.OneLine(candidate), strings.TrimSpace(start)); found && rest != "" {
				line = strings.TrimSpace(start) + rest
			}
			if line != title && !strings.HasSuffix(line, "…") {
				break
			}
		}
	}
	subject := firstSentence(line)
	if utf8.RuneCountInString(subject) > policy.GoalTitleChars {
		subject = wrap(subject, policy.GoalTitleChars-1)[0] + "…"
	}
	if subject == strings.TrimSuffix(line, ".") {
		return subject
	}
	return codec.Clip(subject, policy.GoalTitleChars) + "\n\n" + strings.Join(wrap(line, policy.GoalTitleChars), "\n")
}

// withoutOrder takes an ending such as ", after steps 1 and 2" from a step's title. It means nothing outside the plan.
func withoutOrder(title string) string {
	const order = `(?i)[\s,;.(]+(after|depends on|needs) (step|task|phase|unit)s? \d(and|step|[\d\s,&).])*$`
	return regexp.MustCompile(order).ReplaceAllString(title, "")
}

// firstSentence ends at a full stop that a capital letter follows, which "e.g. this" lacks.
func firstSentence(line string) string {
	parts := strings.Split(line, ". ")
	for i, part := range parts[1:] {
		if first, _ := utf8.DecodeRuneInString(part); unicode.IsUpper(first) {
			return strings.Join(parts[:i+1], ". ")
		}
	}
	return strings.TrimSuffix(line, ".")
}

// wrap breaks a text between words, into lines of up to width characters.
func wrap(text string, width int) (lines []string) {
	for _, word := range strings.Fields(text) {
		last := len(lines) - 1
		if last >= 0 && utf8.RuneCountInString(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
