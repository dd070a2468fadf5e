package card

import (
	"strings"

	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

const (
	fence = "```"
	// spacer cannot be seen, and parts the characters that a platform would read together.
	spacer = "\u200b"
)

// defuse makes text fit for a code block. Some platforms notify a mention even there.
func defuse(text string) string {
	text = strings.Trim(codec.Printable(text), "\n")
	if strings.TrimSpace(text) == "" {
		return ""
	}
	var safe strings.Builder
	var last rune
	for _, r := range text {
		if last == '@' || last == '`' && r == '`' || last == '<' && (r == '!' || r == '#') {
			safe.WriteString(spacer)
		}
		safe.WriteRune(r)
		last = r
	}
	return safe.String()
}

// escaper returns what a platform needs done to each character of prose, or of a code block.
func escaper(source vocab.Source, quoted bool) func(string) string {
	switch {
	case source == vocab.SourceSlack:
		return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	case source == vocab.SourceTelegram && !quoted:
		return strings.NewReplacer("[", `\[`, "_", `\_`, "*", `\*`).Replace
	}
	return func(text string) string { return text }
}

func bold(source vocab.Source, text string) string {
	switch source { //nolint:exhaustive // The rest read common Markdown.
	case vocab.SourceSlack:
		return "*" + text + "*"
	case vocab.SourceTelegram:
		return "*" + strings.ReplaceAll(text, `\`, "") + "*" // nothing is escaped inside an entity
	}
	return "**" + text + "**"
}

func (b block) wrap(text string) string {
	if b.quoted {
		return fence + "\n" + text + "\n" + fence
	}
	return text
}
