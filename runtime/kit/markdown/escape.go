package markdown

import "strings"

// Escape returns text as one line that a Markdown page shows as it is written. It can add no link, image, tag,
// heading or mention to the page. Only `code` keeps its meaning.
func Escape(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") { // the backticks do not come in plain pairs
		parts = []string{text}
	}
	var out strings.Builder
	if strings.IndexAny(text, "#-+=") == 0 {
		out.WriteByte('\\')
	}
	for i, part := range parts {
		if i%2 == 1 {
			out.WriteString("`" + part + "`")
			continue
		}
		for _, r := range part {
			if strings.ContainsRune("\\`*_[]<>|~&$", r) {
				out.WriteByte('\\')
			}
			out.WriteRune(r)
			if r == '@' {
				out.WriteString("<!-- -->") // or the code host would notify whoever has that name
			}
		}
	}
	return out.String()
}

// Fence returns text as a block of code that nothing in the text can end.
func Fence(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "text\n" + strings.TrimRight(text, "\n") + "\n" + fence + "\n"
}
