package toolrules

import (
	"encoding/json"
	"testing"
)

func FuzzNoRuleIsDroppedInSilence(f *testing.F) {
	f.Add(`{"schema_version": "omh_toolcall_rules/v1", "rules": [{"name": "a", "tools": ["mcp_*"], "pattern": "(?i)x$", "message": "No."}, {"name": 1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		rules, problems := parse(text, servers)
		for _, rule := range rules {
			_ = rule.Covers("terminal") && rule.Matches(Strings(text))
		}
		var file struct{ Rules []json.RawMessage }
		if err := json.Unmarshal([]byte(text), &file); len(problems) == 0 && (err != nil || len(rules) != len(file.Rules)) {
			t.Errorf("%d of %d rules are enforced: %v", len(rules), len(file.Rules), err)
		}
	})
}
