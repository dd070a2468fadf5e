package verdict

import (
	"regexp"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// readOutput takes back the claim of a test command that passed because it ran no test.
func readOutput(result *record.CommandResult, output string) {
	if passed(*result) && result.Kind == vocab.CommandKindTest && holdsSign(output, policy.NoTestSigns) && !holdsSign(output, policy.TestSigns) {
		result.NoTests, result.Whole = true, false
	}
}

func holdsSign(output string, signs []string) bool {
	plain := regexp.MustCompile(`\x1b\[[0-9;]*m|\r`).ReplaceAllString(output, "")
	return regexp.MustCompile("(?m)" + strings.Join(signs, "|")).MatchString(plain)
}

// Untested says why some passes show nothing, when a test command among them ran no test and no other made up for it.
func Untested(passes []record.CommandResult) (reason string) {
	i := slices.IndexFunc(passes, func(r record.CommandResult) bool { return r.NoTests })
	if i < 0 || slices.ContainsFunc(passes, func(r record.CommandResult) bool { return r.Kind == vocab.CommandKindTest && !r.NoTests }) {
		return ""
	}
	return "`" + passes[i].Command + "` ran no test"
}
