package fanout

import (
	"strings"
	"testing"

	"omh/runtime/kit/codec"
)

func TestACommitMessageKeepsAllOfALongRequest(t *testing.T) {
	for request, subject := range map[string]string{
		"Add a flag, e.g. --csv.": "Add a flag, e.g. --csv",
		"Add a --csv flag. It prints one line for each order, with the prices in cents": "Add a --csv flag",
		strings.Repeat("word ", 20) + "end": strings.Repeat("word ",
			13) + "word…",
	} {
		message := commitMessage(codec.Clip(request, 72), request+"\n\nMore.")
		if firstLine(message) != subject ||
			!strings.Contains(codec.OneLine(message), strings.TrimSuffix(request, ".")) {
			t.Errorf("%q gives %q", request, message)
		}
	}
}
