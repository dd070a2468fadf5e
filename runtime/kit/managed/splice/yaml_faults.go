package splice

import (
	"bytes"
	"sort"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// This file words what is wrong with a YAML text, and finds the slips that the
// library forgives and PyYAML does not. After one of those Hermes runs on defaults.

const (
	tabIndent = "a tab is used for indentation, where only spaces are allowed"
	badEscape = "a backslash in double quotes starts an escape; double it, or use single quotes"
)

// syntaxError finds the line at fault as the first one by which the text fails
// in the same way. The library's own number is often that of the enclosing
// block, or absent.
func (d *yamlDocument) syntaxError() error {
	failure := func(end int) string {
		// The library words a fault in its first line differently.
		if _, err := yamlDocuments(append([]byte("\n"), d.text[:end]...)); err != nil {
			return err.Error()
		}
		return ""
	}
	whole := failure(len(d.text))
	line := 1 + sort.Search(len(d.lines)-1, func(i int) bool { return failure(d.lines[i+1]) == whole })
	cause := strings.TrimPrefix(whole, "yaml: ")
	if strings.HasPrefix(cause, "line ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	switch {
	case strings.Contains(d.indent(d.lines[line-1]), "\t"):
		cause = tabIndent
	case strings.Contains(cause, "unexpected end of stream"):
		cause = "a quote is opened and never closed"
	case strings.Contains(cause, "cannot start any token"):
		cause = "a value starts with a tab, `, @ or %, which needs quotes"
	case bytes.Contains(d.text[d.lines[max(line-2, 0)]:d.lineEnd(d.lines[line-1])], []byte("\u00a0")):
		cause = "a no-break space on this line or the one above is not a space to YAML"
	case strings.Contains(cause, "unknown anchor"), strings.Contains(cause, "alphabetic or numeric"):
		cause = "a value starts with * or & but names no anchor, so it needs quotes"
	case strings.Contains(cause, "mapping values are not allowed"):
		cause = "a key is indented too far, or a value holds a colon and needs quotes"
	case strings.Contains(cause, "expected ','"):
		cause = "a comma or closing bracket is missing, or a value in brackets holds ? or { and needs quotes"
	case strings.Contains(cause, "escape"), strings.Contains(cause, "hexdecimal"):
		cause = badEscape
	}
	return refuse(line, "not valid YAML: %s", cause)
}

// checkSpelling goes through the values of the block collections, in the order of the text.
func (d *yamlDocument) checkSpelling() error {
	end := 0
	var visit func(n *yaml.Node, isKey bool) error
	visit = func(n *yaml.Node, isKey bool) error {
		if len(n.Content) > 0 && !isFlow(n) {
			for i, child := range n.Content {
				if err := visit(child, n.Kind == yaml.MappingNode && i%2 == 0); err != nil {
					return err
				}
			}
			return nil
		} else if omitted(n) {
			return nil
		}
		gap, start := end, max(end, d.start(n))
		end = max(start, d.end(n))
		if cause := misspelling(n, string(d.text[start:end])); cause != "" && !isKey {
			return refuse(n.Line, "not valid YAML: %s", cause)
		}
		return d.checkGap(gap, start)
	}
	if err := visit(d.root, false); err != nil {
		return err
	}
	return d.checkGap(end, len(d.text))
}

// checkGap looks between two values, where the library overlooks a tab that follows a comment.
func (d *yamlDocument) checkGap(from, to int) error {
	gap := d.text[:to]
	for i := gap.nextLine(gap.until(from, "#")); i < to; i = gap.nextLine(i) {
		if gap.at(gap.skip(i, " ")) == '\t' {
			return refuse(d.lineOf(i), "not valid YAML: %s", tabIndent)
		}
	}
	return nil
}

func misspelling(n *yaml.Node, source string) string {
	switch {
	case n.Style == yaml.DoubleQuotedStyle && strings.Contains(strings.ReplaceAll(source, `\\`, ""), `\'`):
		return badEscape
	case source == "=" || source == "<<":
		return "a lone = or << needs quotes"
	case looksLikeDate(source):
		if _, err := time.Parse("2006-1-2", strings.TrimRight(source[:len(time.DateOnly)], "Tt \t")); err != nil {
			return "a value looks like a date but is none, so it needs quotes"
		}
	}
	return ""
}

func looksLikeDate(source string) bool {
	return len(source) >= len(time.DateOnly) && source[4] == '-' && source[7] == '-' &&
		numberOrDate().MatchString(source)
}
