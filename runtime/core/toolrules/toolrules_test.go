package toolrules

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func servers() []string { return []string{"mcp__git_hub__*", "mcp__github__*"} }

func oneRule(tool, pattern string) (Rule, string) {
	rules, problems := parse(fmt.Sprintf(`{"schema_version": "omh_toolcall_rules/v1", "other_tools": ["mem0_add"],
		"rules": [{"name": "a", "tools": [%q], "pattern": "%s", "message": "No."}]}`, tool, pattern), servers)
	return append(rules, Rule{})[0], strings.Join(problems, "; ")
}

func TestAToolIsFoundByTheNamesThatPeopleGiveIt(t *testing.T) {
	for written, tool := range map[string]string{
		"Terminal": "terminal", "Bash": "terminal", "shell": "terminal", "run_command": "terminal",
		"Edit": "patch", "WebFetch": "web_extract", "process": "process_manage",
		"cronjob": "cronjob_manage", "cronjob_manage": "cronjob", "todo": "todo_list", "browser_exec": "browser_exec",
		"browser_*": "browser_click", "omh_todo": "omh_todo", "mem0_*": "mem0_add",
		"mcp__git-hub__*": "mcp__git_hub__merge", "mcp__git*": "mcp__github__merge",
		"mcp__*__merge": "mcp__github__merge", "mcp_github_merge": "mcp__github__merge",
	} {
		if rule, problem := oneRule(written, ""); problem != "" || !rule.Covers(tool) || rule.Covers("memory") {
			t.Errorf("%s does not name just %s: %s", written, tool, problem)
		}
	}
}

func TestARuleThatCouldNeverMatchIsAMistake(t *testing.T) {
	for _, c := range []struct{ tool, pattern, want string }{
		{" terminal", "", "not a tool's name"},
		{"terminal, patch", "", "not a tool's name"},
		{"mcp__.*", "", "not a tool's name"},
		{"termnal", "", "terminal"},
		{"run_my_program", "", "other_tools"},
		{"mcp__githb__*", "", "mcp__github__*"},
		{"mcp__github", "", "mcp__github__*"},
		{"*shell*", "", "no tool"},
		{"terminal", `rm\b`, "backspace"},
		{"terminal", `^[\\pL\\pN]{1,400}$`, "too costly"},
		{"terminal", strings.Repeat("a", 4001), "longer than"},
	} {
		if _, problem := oneRule(c.tool, c.pattern); !strings.Contains(problem, c.want) {
			t.Errorf("%+v: %q", c, problem)
		}
	}
}

func TestListsOfToolsAreBounded(t *testing.T) {
	many := "[" + strings.Repeat(`"patch", `, 128) + `"patch"]`
	rule := `{"name": "a", "pattern": "", "message": "No.", "tools": ` + many + `}`
	for _, body := range []string{`"other_tools": ` + many, `"rules": [` + rule + `]`} {
		_, problems := parse(`{"schema_version": "omh_toolcall_rules/v1", `+body+`}`, servers)
		if !strings.Contains(strings.Join(problems, ""), "128") {
			t.Errorf("%.20s: %q", body, problems)
		}
	}
}

func TestCues(t *testing.T) {
	for pattern, want := range map[string]string{
		`git\\s+push`: "push", `rm -rf|mkfs`: "rm -rf|mkfs", `(?i)\\w*DROP`: "drop", `say \"no\"`: "say ",
		`colou?r`: "colo", `(secret)?x{0,2}`: "", `é`: "", ``: "",
	} {
		rule, problem := oneRule("terminal", pattern)
		if problem != "" || strings.Join(rule.Cues(), "|") != want {
			t.Errorf("%s: %q %s", pattern, rule.Cues(), problem)
		}
	}
}

func TestCostlyRulesLeaveACheapOneInForce(t *testing.T) {
	costly := strings.Repeat(`{"name": "a", "pattern": "^[\\pL\\pN]{1,400}$", "message": "No."}, `, 255)
	cheap := `{"name": "push", "pattern": "push", "message": "No."}`
	rules, problems := parse(`{"schema_version": "omh_toolcall_rules/v1", "rules": [`+costly+cheap+`]}`, servers)
	if len(problems) != 255 || len(rules) != 1 || rules[0].Name != "push" {
		t.Errorf("%d problems, and these rules: %v", len(problems), rules)
	}
}

func TestACallThatCannotBeCheckedInTimeIsBlocked(t *testing.T) {
	rule, _ := oneRule("terminal", `\\w{50}\\d`)
	broken, message := FirstBroken([]Rule{rule}, []string{strings.Repeat("a", 1<<20)}, time.Nanosecond)
	if broken != nil || !strings.Contains(message, "too large") {
		t.Errorf("%v: %q", broken, message)
	}
}
