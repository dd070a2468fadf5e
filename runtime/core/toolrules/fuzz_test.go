package toolrules

import (
	"encoding/json"
	"regexp"
	"testing"
	"time"
)

func FuzzNoRuleIsDroppedInSilence(f *testing.F) {
	f.Add(`{"schema_version": "omh_toolcall_rules/v1", "rules": [
		{"name": "a", "tools": ["mcp_*"], "pattern": "(?i)x$", "message": "No."}, {"name": 1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		rules, problems := parse(text, servers)
		FirstBroken(rules, Strings(text), time.Minute)
		var file struct{ Rules []json.RawMessage }
		err := json.Unmarshal([]byte(text), &file)
		if len(problems) == 0 && (err != nil || len(rules) != len(file.Rules)) {
			t.Errorf("%d of %d rules are enforced: %v", len(rules), len(file.Rules), err)
		}
	})
}

func FuzzCuesHideNoMatch(f *testing.F) {
	f.Add(`(?i)task`, "TA\u017f\u212a")
	f.Add(`a(bcd|)e|f+`, "ae")
	f.Add(`(?i)é"X`, `É"x`)
	f.Fuzz(func(t *testing.T, pattern, text string) {
		found, err := new(patternReader).read(pattern)
		if err != nil {
			return
		}
		rule := Rule{cues: found}
		rule.Pattern = pattern
		if got := rule.matches([]string{text}, lowerCase(text)); got != regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("matches says %v, with the cues %q", got, found)
		}
	})
}
