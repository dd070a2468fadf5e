package plugin_test

import (
	"fmt"
	"testing"
	"time"

	"omh/tests/harness"
)

// BenchmarkTurn times omh's processes for a turn in a repository of 20,000 files, beside `git status` there.
func BenchmarkTurn(b *testing.B) {
	const files = 20_000
	u := harness.NewUser(b)
	for i := range files {
		u.Write(fmt.Sprintf("pkg%d/file%d.py", i/100, i), fmt.Sprintln("VALUE =", i))
	}
	u.Write("Makefile", "test:\n\t@true\n")
	u.InitRepo()
	time.Sleep(2 * time.Second) // git reads again each file that is as young as its index
	u.Git("status")

	hook := func(name, arguments string) {
		if r := u.Run(arguments, "call", "omh_hook_"+name, "--surface=hook", "--session=s"); r.Code != 0 {
			b.Fatal(r.Stderr)
		}
	}
	edits := 0
	begin := func() { hook("pre_llm_call", `{"user_message": "ok, thanks"}`) }
	edit := func() {
		edits++
		hook("pre_tool_call", `{"tool_name": "write_file", "args": "{\"path\": \"pkg0/file0.py\"}"}`)
		u.Write("pkg0/file0.py", fmt.Sprintln("EDITS =", edits))
	}
	test := func() {
		const call = `{"tool_name": "terminal", "args": "{\"command\": \"make test\"}"`
		hook("pre_tool_call", call+"}")
		hook("post_tool_call", call+`, "result": "{\"exit_code\": 0}"}`)
	}
	stop := func() { hook("pre_verify", `{}`) }
	reply := func() { hook("transform_llm_output", `{"response_text": "Done."}`) }

	for _, c := range []struct {
		name  string
		steps []func()
	}{
		{"git status", []func(){func() { u.Git("status", "--porcelain") }}},
		{"no tool", []func(){begin}},
		{"an edit", []func(){begin, edit, reply}},
		{"a test run alone", []func(){test}},
		{"an edit and a test run", []func(){begin, edit, test, stop, reply}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				for _, step := range c.steps {
					step()
				}
			}
		})
	}
}
