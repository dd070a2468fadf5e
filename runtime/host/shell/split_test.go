package shell

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"omh/runtime/kit/codec"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string]string{
		`go test ./...`: "go|test|./...", `A=1 B= sh -c 'a && b' "c d" e\ f`: "env|A=1|B=|sh|-c|a && b|c d|e f",
		`a && b`: "", `a | b`: "", `a; b`: "", `a > f`: "", `! a`: "", `a &`: "", `a $X`: "",
		`a *.py`: "", `A=1`: "", `a 'b`: "", ` `: "",
	} {
		if words, err := Split(line); strings.Join(words, "|") != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", line, words, err)
		}
	}
}

func TestACommandLineKeepsNoPassword(t *testing.T) {
	for _, line := range []string{
		"curl -s -u admin:hunter2 localhost", "mysql -uroot -phunter2 db", "deploy --password hunter2",
	} {
		if got := Join(strings.Fields(line)); strings.Contains(got, "hunter2") {
			t.Error(got)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`A=1 B= pytest -k "a and b" 'c'\ d`)
	f.Fuzz(func(t *testing.T, text string) {
		words, err := Split(text)
		if err != nil || !utf8.ValidString(text) || codec.Printable(text) != text {
			return
		}
		line := Join(append([]string{"run"}, words...))
		again, err := Split(line)
		if !strings.Contains(line, codec.Redacted) && (err != nil || !slices.Equal(again[1:], words)) {
			t.Errorf("%q is shown as %s, which reads as %q: %v", words, line, again, err)
		}
	})
}

func TestGitBashPathsNameADrive(t *testing.T) {
	for path, want := range map[string]string{
		"/c/Users/x y/app": `C:\Users\x y\app`, "/D": `D:\`, "/d/": `D:\`,
		"/tmp/x": "/tmp/x", "c/x": "c/x", "/1/x": "/1/x", `C:\x`: `C:\x`, "": "", "/": "/",
	} {
		if got := fromGitBash(path); got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
}
