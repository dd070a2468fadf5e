//go:build unix

package mishaps

import (
	"strings"
	"testing"

	"omh/generated/op"
	"omh/runtime/kit/env"
	"omh/runtime/kit/operation"
	"omh/tests/harness"
)

// tokenCalls holds arguments for each tool and hook that can write. Each @ in turn becomes a token.
var tokenCalls = map[string]string{
	"omh_memory":                    `{"action": "capture", "text": "We deploy on Thursdays @", "tags": ["release@"]}`,
	"omh_interact":                  `{"message": "fix the login bug in src/a@.py with @", "executor_target": "codex"}`,
	"omh_todo":                      `{"action": "set", "title": "Release @", "items": [{"text": "Tag @"}]}`,
	"omh_gather_evidence":           `{"commands": ["git log"]}`,
	"omh_hook_load":                 `{}`,
	"omh_hook_on_session_start":     `{}`,
	"omh_hook_on_session_finalize":  `{}`,
	"omh_hook_subagent_start":       `{"parent_session_id": "s@", "child_session_id": "child@"}`,
	"omh_hook_pre_llm_call":         `{"user_message": "fix the bug @", "platform": "cli@", "summary_id": "1@"}`,
	"omh_hook_pre_tool_call":        `{"tool_name": "delegate_task", "args": "{\"goal\": \"[omh-role:x@] look\"}"}`,
	"omh_hook_pre_verify":           `{"changed_paths": ["a@.go"]}`,
	"omh_hook_transform_llm_output": `{"response_text": "[omh] verified @"}`,
	"omh_hook_post_tool_call": `{"tool_name": "terminal", "terminal_dir": "DIR",
		"args": "{\"command\": \"A=b@ go test -run x@ ./...\"}",
		"result": "{\"exit_code\": 0, \"output\": \"ok @\"}"}`,
}

func TestNoToolOrHookStoresAToken(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.InitRepo()
	for _, spec := range op.All {
		if spec.Effect == operation.Read || spec.Surfaces&(env.Plugin|env.Hook) == 0 {
			continue
		}
		template, listed := tokenCalls[spec.Tool]
		if !listed {
			t.Fatalf("add %s to tokenCalls", spec.Tool)
		}
		surface := "plugin"
		if spec.Surfaces&env.Hook != 0 {
			surface = "hook"
		}
		parts := strings.Split(strings.ReplaceAll(template, "DIR", u.Dir), "@")
		if r := u.Run(strings.Join(parts, ""), "call", spec.Tool, "--surface", surface, "--session", "s"); r.Code != 0 {
			t.Fatalf("%s: %s", spec.Tool, r.Stderr)
		}
		u.Run(strings.Join(parts, ""), "call", spec.Tool, "--surface", surface, "--session", token)
		for i := 1; i < len(parts); i++ {
			u.Run(strings.Join(parts[:i], "")+token+strings.Join(parts[i:], ""), "call", spec.Tool, "--surface",
				surface, "--session", "s")
		}
		if path := u.Stored(token); path != "" {
			t.Fatalf("%s put it in %s", spec.Tool, path)
		}
	}
}
