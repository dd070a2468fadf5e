package proc

import (
	"strings"
	"testing"
)

func TestBatchArgumentsStayInsideQuotes(t *testing.T) {
	for arg, want := range map[string]string{
		"--json":                  "--json",
		"":                        `""`,
		`approval_policy="never"`: `"approval_policy=""never"""`,
		`a" & calc & "b`:          `"a"" & calc & ""b"`,
		`C:\my dir\`:              `"C:\my dir\\"`,
		`roots=["C:\\x\\"]`:       `"roots=[""C:\\x\\\\""]"`,
		"%PATH%":                  `"%%cd:~,%PATH%%cd:~,%"`,
		"a|b^c!":                  `"a|b^c!"`,
	} {
		got, err := batchCommandLine(`C:\npm\codex.cmd`, []string{arg})
		if err != nil || !strings.HasSuffix(got, `/c ""C:\npm\codex.cmd" `+want+`"`) {
			t.Errorf("%s: got %s, %v", arg, got, err)
		}
	}
	if line, err := batchCommandLine("a.cmd", []string{"a\nb"}); err == nil {
		t.Errorf("a line break was passed: %s", line)
	}
}
