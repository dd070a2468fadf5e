package verdict

import (
	"strings"
	"testing"
)

func TestSplitLine(t *testing.T) {
	for line, want := range map[string]string{
		`go test ./...`: "go|test|./...", `A=1 B= sh -c 'a && b' "c d" e\ f`: "env|A=1|B=|sh|-c|a && b|c d|e f",
		`a && b`: "", `a | b`: "", `a; b`: "", `a > f`: "", `! a`: "", `a &`: "", `a $X`: "", `a *.py`: "", `A=1`: "", `a 'b`: "", ` `: "",
	} {
		if words, err := SplitLine(line); strings.Join(words, "|") != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", line, words, err)
		}
	}
}
