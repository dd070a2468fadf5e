package plugin_test

import (
	"fmt"
	"testing"
	"time"

	"omh/tests/harness"
)

// BenchmarkTurn times all of omh's processes for a turn, beside `git status` in the same repository.
func BenchmarkTurn(b *testing.B) {
	for _, files := range []int{100, 100_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) { benchmarkTurn(b, files) })
	}
}

func benchmarkTurn(b *testing.B, files int) {
	u := harness.NewUser(b)
	for i := range files {
		u.Write(fmt.Sprintf("pkg%d/part%d/file%d.py", i/1000, i/20, i), fmt.Sprintln("VALUE =", i))
	}
	u.Write("Makefile", "test:\n\t@true\n")
	u.InitRepo()
	time.Sleep(2 * time.Second) // git reads again each file that is as young as its index
	u.Git("status")

	run := func(input string, args ...string) func() {
		return func() {
			if r := u.Run(input, args...); r.Code != 0 || r.Stderr != "" {
				b.Fatal(r.Stderr)
			}
		}
	}
	hermes := func(hook, arguments string) func() {
		return run(arguments, "call", "omh_hook_"+hook, "--surface=hook", "--session=s")
	}
	claude := func(event, fields string) func() {
		return run(`{"session_id": "c", "hook_event_name": "`+event+`", `+fields+`}`, "host-hook", "claude-code")
	}
	// The model's own work is not timed. It takes at least this long.
	model := func(b *testing.B, work func()) {
		b.StopTimer()
		work()
		time.Sleep(60 * time.Millisecond)
		b.StartTimer()
	}
	edits := 0
	edit := func() {
		edits++
		u.Write("pkg0/part0/file0.py", fmt.Sprintln("EDITS =", edits))
	}
	addAndCommit := func() {
		edits++
		u.Write(fmt.Sprintf("pkg0/new%d.py", edits), "NEW = 1\n")
		u.Git("add", "pkg0")
		u.Git("commit", "-m", "Add a file")
	}

	const (
		terminal = `{"tool_name": "terminal", "args": "{\"command\": \"make test\"}"`
		bash     = `"tool_name": "Bash", "tool_input": {"command": "make test"}`
	)
	var (
		begin      = hermes("pre_llm_call", `{"user_message": "ok, thanks"}`)
		beforeEdit = hermes("pre_tool_call", `{"tool_name": "write_file", "args": "{\"path\": \"Makefile\"}"}`)
		reply      = hermes("transform_llm_output", `{"response_text": "Done."}`)
		testAndEnd = []func(){
			hermes("pre_tool_call", terminal+"}"),
			hermes("post_tool_call", terminal+`, "result": "{\"exit_code\": 0}"}`),
			hermes("pre_verify", `{}`),
			reply,
		}
		prompt = claude("UserPromptSubmit", `"prompt": "ok, thanks"`)
		stop   = claude("Stop", `"last_assistant_message": "Done."`)
	)
	for _, turn := range []struct {
		name   string
		before []func()
		work   func()
		after  []func()
	}{
		{"git status", []func(){func() { u.Git("status", "--porcelain") }}, nil, nil},
		{"Hermes, no tool", []func(){begin}, nil, nil},
		{"Hermes, an edit", []func(){begin, beforeEdit}, edit, []func(){reply}},
		{"Hermes, an edit and a test run", []func(){begin, beforeEdit}, edit, testAndEnd},
		{"Hermes, a commit and a test run", []func(){begin, beforeEdit}, addAndCommit, testAndEnd},
		{"Claude Code, no tool", []func(){prompt, stop}, nil, nil},
		{
			"Claude Code, an edit and a test run",
			[]func(){prompt, claude("PreToolUse", `"tool_name": "Edit", "tool_input": {"file_path": "Makefile"}`)},
			edit,
			[]func(){claude("PreToolUse", bash), claude("PostToolUse", bash+`, "tool_response": {"stdout": ""}`), stop},
		},
	} {
		b.Run(turn.name, func(b *testing.B) {
			once := func() {
				for _, step := range turn.before {
					step()
				}
				if turn.work != nil {
					model(b, turn.work)
				}
				for _, step := range turn.after {
					step()
				}
			}
			once() // The first turn in a repository also makes omh's survey of it.
			for b.Loop() {
				once()
			}
			b.ReportMetric(float64(len(turn.before)+len(turn.after)), "processes")
		})
	}
}
