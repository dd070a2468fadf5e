package splice

import (
	"strconv"
	"strings"
	"unicode"
)

// yamlString spells s so that readers of YAML 1.1 and 1.2 both get s back, in
// block and in flow context. Single quotes keep Windows paths readable.
func yamlString(s string) string {
	_, readsAsString := resolvePlain(s).(string)
	switch {
	case readsAsString && len(s) > 1 && isWord(s) && unicode.IsLetter(rune(s[0])): // y and n are booleans
		return s
	case !strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }):
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	}
	return strconv.Quote(s) // every escape that Go writes is also one in YAML
}

// isWord reports whether s needs no quotes as a key in any format.
func isWord(s string) bool {
	return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == ""
}

func yamlFlow() style { return style{key: yamlString, scalar: yamlString, assign: ": "} }

// yamlBlock spells a list or mapping as lines, indenting nested levels by step.
// It returns nil for a value that belongs on its key's line.
func yamlBlock(value any, step string) []string {
	var lines []string
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			lines = append(lines, "- "+yamlFlow().inline(item))
		}
	case map[string]any:
		for _, key := range sortedKeys(v) {
			if nested := yamlBlock(v[key], step); nested != nil {
				lines = append(append(lines, yamlString(key)+":"), indented(step, nested)...)
			} else {
				lines = append(lines, yamlFlow().member(key, v[key]))
			}
		}
	}
	return lines
}
