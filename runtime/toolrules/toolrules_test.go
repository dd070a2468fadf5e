package toolrules

import (
	"strings"
	"testing"
)

func TestAToolThatCannotExistIsAMistake(t *testing.T) {
	for tool, wrong := range map[string]bool{"Terminal": false, "mcp__git-hub__*": false, " terminal": true, "terminal, patch": true, "mcp__.*": true} {
		_, problems := parse(`{"schema_version": "omh_toolcall_rules/v1", "rules": [{"name": "a", "pattern": "", "message": "No.", "tools": ["` + tool + `"]}]}`)
		if strings.Contains(strings.Join(problems, ""), "not a tool's name") != wrong {
			t.Errorf("%q: %v", tool, problems)
		}
	}
}
