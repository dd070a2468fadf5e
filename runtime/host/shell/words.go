package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word returns a word's value or, where that depends on an expansion, its source, which no table lists.
func (sh *reader) word(w *syntax.Word) string {
	if value, ok := sh.literal(w); ok {
		return value
	}
	return sh.line.Text[w.Pos().Offset():w.End().Offset()]
}

// literal returns the value of a word that the shell would only unquote.
func (sh *reader) literal(w *syntax.Word) (string, bool) {
	var value strings.Builder
	for i, part := range w.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if rest, tilde := strings.CutPrefix(text, "~"); tilde && i == 0 {
				if sh.line.Home == "" || rest != "" && rest[0] != '/' {
					return "", false
				}
				value.WriteString(sh.line.Home)
				text = rest
			}
			if strings.ContainsAny(text, "*?[{") {
				return "", false
			}
			value.WriteString(unescape(text, func(byte) bool { return true }))
		case *syntax.SglQuoted:
			if part.Dollar {
				return "", false
			}
			value.WriteString(part.Value)
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				text, ok := inner.(*syntax.Lit)
				if !ok {
					return "", false
				}
				value.WriteString(unescape(text.Value, escapableInQuotes))
			}
		default:
			return "", false
		}
	}
	return value.String(), true
}

func escapableInQuotes(c byte) bool { return strings.IndexByte("$`\"\\", c) >= 0 }

// unescape drops each backslash that stands before a character that it can escape.
func unescape(text string, escapable func(byte) bool) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && escapable(text[i+1]) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// variables returns assignments as NAME=value.
func (sh *reader) variables(assigns []*syntax.Assign) []string {
	var variables []string
	for _, a := range assigns {
		if a.Name != nil && a.Value != nil {
			variables = append(variables, a.Name.Value+"="+sh.word(a.Value))
		}
	}
	return variables
}

// runsCommand reports whether a word holds $(...) or <(...).
func runsCommand(w *syntax.Word) (found bool) {
	syntax.Walk(w, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			found = true
		}
		return !found
	})
	return found
}

func (sh *reader) words(args []*syntax.Word) []string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = sh.word(arg)
	}
	return words
}
