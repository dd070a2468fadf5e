package proc

import (
	"fmt"
	"strings"
)

// batchCommandLine returns the command line with which cmd.exe on Windows runs a batch file and interprets none of
// its arguments. A program that the file passes them on to with %*, as npm's launchers do, reads them unchanged.
func batchCommandLine(script string, args []string) (string, error) {
	words := []string{`"` + escapePercent(script) + `"`}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", fmt.Errorf("%s is a batch file, which cannot take an argument with a line break", script)
		}
		words = append(words, batchArgument(arg))
	}
	// /d skips the user's start-up commands, /v:off leaves ! alone, and /s removes just the outer pair of quotes.
	return `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}

func batchArgument(arg string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:@+"
	if arg != "" && strings.Trim(arg, plain) == "" {
		return arg
	}
	// A quote is written twice, so that cmd.exe stays inside quotes. Backslashes before a quote are doubled.
	parts := strings.Split(arg, `"`)
	for i, part := range parts {
		parts[i] = escapePercent(part) + part[len(strings.TrimRight(part, `\`)):]
	}
	return `"` + strings.Join(parts, `""`) + `"`
}

// escapePercent keeps cmd.exe from reading %NAME% as a variable. A command line has no escape for %, so each is
// followed by an empty substring of the variable cd, which always exists.
func escapePercent(text string) string { return strings.ReplaceAll(text, "%", "%%cd:~,%") }
