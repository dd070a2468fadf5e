package agentlog

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

func read(text string, chunk int) (Summary, []vocab.ProgressStage) {
	var stages []vocab.ProgressStage
	r := Reader{OnStage: func(s vocab.ProgressStage) { stages = append(stages, s) }}
	for part := range slices.Chunk([]byte(text), chunk) {
		_, _ = r.Write(part)
	}
	return r.Finish(), stages
}

func TestRecordedCodexStream(t *testing.T) {
	data, err := os.ReadFile("testdata/codex.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	got, stages := read(string(data), len(data))
	want := []vocab.ProgressStage{"executor_dispatched", "repo_exploration", "diff_started", "executor_completed"}
	if !slices.Equal(stages, want) || got.Result != "completed" || got.LastMessage == "" ||
		*got.Usage.InputTokens != 500 || got.Usage.CostUSD != nil || got.Skipped != 0 {
		t.Fatalf("%v %+v", stages, got)
	}
	if bytewise, _ := read(strings.ReplaceAll(string(data), "\n", "\r\n"), 1); !reflect.DeepEqual(bytewise, got) {
		t.Fatalf("read a byte at a time: %+v", bytewise)
	}
}

func TestClaudeStream(t *testing.T) {
	got, stages := read(`{"type":"system","subtype":"init","session_id":"s1"}
{"type":"user","message":{"content":"fix it"}}
{"type":"from_the_future"}
Warning: not JSON
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Edit","input":{}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a"}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"b","name":"Bash","input":{"command":"pytest"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b","is_error":false}]}}
{"type":"result","subtype":"success","total_cost_usd":0.5,"usage":{"input_tokens":5,"cache_read_input_tokens":10}}
`, 7)
	want := []vocab.ProgressStage{
		"executor_dispatched", "diff_started", "tests_started", "tests_passed", "executor_completed",
	}
	if !slices.Equal(stages, want) || got.Skipped != 2 ||
		*got.Usage.InputTokens != 15 || got.Usage.OutputTokens != nil || *got.Usage.CostUSD != 0.5 {
		t.Fatalf("%v %+v", stages, got)
	}
}

func TestEndings(t *testing.T) {
	for text, want := range map[string]vocab.TerminalResult{
		`{"type":"turn.started"}`:                                                        "",
		`{"type":"turn.completed"}` + "\n" + `{"type":"turn.started"}`:                   "",
		`{"type":"error","message":"rate limit"}` + "\n" + `{"type":"turn.completed"}`:   "completed",
		`{"type":"turn.completed","usage":{"input_tokens":"n/a"}}`:                       "completed",
		`{"type":"turn.failed","error":{"message":"boom"}}`:                              "failed",
		`{"type":"turn.failed","error":{"message":"You've hit your usage limit."}}`:      "blocked",
		`{"type":"result","subtype":"success","is_error":true,"result":"Bad key"}`:       "failed",
		`{"type":"result","subtype":"error_max_turns"}`:                                  "failed",
		`{"type":"result","subtype":"success","permission_denials":[{"tool_name":"W"}]}`: "blocked",
	} {
		if got, _ := read(text, 64); got.Result != want || got.Usage.InputTokens != nil {
			t.Errorf("%s: %+v", text, got)
		}
	}
}

func TestLongLinesAreUnderstoodInBoundedMemory(t *testing.T) {
	for pad := range 12 {
		var r Reader
		_, _ = r.Write([]byte(`{"result":"` + strings.Repeat("x", pad)))
		for range 40 {
			_, _ = r.Write([]byte(strings.Repeat(`\u00e9\"\\é`, 4000)))
		}
		if size := cap(r.line.data); size > 4*policy.StreamStringBytes {
			t.Fatalf("holds %d bytes", size)
		}
		_, _ = r.Write([]byte(`","type":"result","subtype":"success"}`))
		if got := r.Finish(); got.Result != "completed" {
			t.Fatalf("pad %d: %+v", pad, got)
		}
	}
	got, _ := read("["+strings.Repeat("1,", policy.StreamLineBytes)+"1]\n"+`{"type":"turn.completed"}`, 4096)
	if got.Skipped != 1 || got.Result != "completed" {
		t.Fatalf("%+v", got)
	}
}

func TestASavedLogMayStartWithAByteOrderMark(t *testing.T) {
	log, err := Read(strings.NewReader("\ufeff"+`{"type":"thread.started","thread_id":"t1"}`), record.StreamPlace{})
	if err != nil || log.SessionRef != "t1" {
		t.Errorf("%+v, %v", log, err)
	}
}

// Claude Code moved this failing `make test` to the background at its timeout, and ended two turns.
func TestARecordedTestInTheBackground(t *testing.T) {
	data, err := os.ReadFile("testdata/claude-background.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	got, stages := read(string(data), len(data))
	if slices.Contains(stages, "tests_passed") || !slices.Contains(stages, "tests_failed") {
		t.Errorf("the stages are %v", stages)
	}
	if *got.Usage.CostUSD != 0.00135 || *got.Usage.InputTokens != 300 || got.LastMessage != "Done." {
		t.Errorf("cost %v, input %v, message %q", *got.Usage.CostUSD, *got.Usage.InputTokens, got.LastMessage)
	}
}

func TestOnlyAnExitStatusOfTheTestsIsATestResult(t *testing.T) {
	for command, want := range map[string]vocab.ProgressStage{
		`/bin/bash -lc 'cd api && go test ./...'`:    "tests_passed",
		`powershell.exe -NoProfile -Command pytest`:  "tests_passed",
		`/bin/bash -lc 'go test ./... | tail -n 20'`: "repo_exploration",
		`/bin/bash -lc 'pytest || true'`:             "repo_exploration",
	} {
		event := `{"type":"item.completed","item":{"type":"command_execution","exit_code":0,"command":%q}}`
		if got, _ := read(fmt.Sprintf(event, command), 64); got.Stage != want {
			t.Errorf("%s: %s", command, got.Stage)
		}
	}
}

func TestTokensAreCountedOnce(t *testing.T) {
	thread := func(id string, total int) string {
		return fmt.Sprintf(`{"type":"thread.started","thread_id":%q}
{"type":"turn.completed","usage":{"input_tokens":%d}}
`, id, total)
	}
	const turn = `{"type":"result","subtype":"success","usage":{"input_tokens":100}`
	for log, want := range map[string]int{
		thread("a", 100) + thread("a", 200):                                     200,
		thread("a", 100) + thread("b", 200):                                     300,
		turn + "}\n" + turn + "}":                                               200,
		turn + `,"modelUsage":{"a":{"inputTokens":100},"b":{"inputTokens":7}}}`: 107,
	} {
		if got, _ := read(log, 64); *got.Usage.InputTokens != want {
			t.Errorf("%s: %d", log, *got.Usage.InputTokens)
		}
	}
}

func TestTheCauseOfAnErrorResultIsRead(t *testing.T) {
	got, _ := read(`{"type":"result","subtype":"error_during_execution","errors":["Usage limit reached"]}`, 64)
	if got.Cause != "Usage limit reached" || got.Result != "blocked" {
		t.Errorf("%+v", got)
	}
}
