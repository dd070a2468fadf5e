package agentlog

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/generated/vocab"
)

func read(text string, chunk int) (Summary, []vocab.ProgressStage) {
	var stages []vocab.ProgressStage
	r := Reader{
		IsTest:  func(command string) bool { return strings.HasPrefix(command, "grep -q") || command == "pytest" },
		OnStage: func(s vocab.ProgressStage) { stages = append(stages, s) },
	}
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
	want := []vocab.ProgressStage{"executor_dispatched", "repo_exploration", "diff_started", "tests_started", "tests_failed", "executor_completed"}
	if !slices.Equal(stages, want) || got.Result != "completed" || *got.Usage.InputTokens != 500 || got.Usage.CostUSD != nil || got.Skipped != 0 {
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
{"type":"result","subtype":"success","total_cost_usd":0.5,"usage":{"input_tokens":5,"cache_read_input_tokens":10}}`, 7)
	want := []vocab.ProgressStage{"executor_dispatched", "diff_started", "tests_started", "tests_passed", "executor_completed"}
	if !slices.Equal(stages, want) || got.Skipped != 2 || *got.Usage.InputTokens != 15 || got.Usage.OutputTokens != nil || *got.Usage.CostUSD != 0.5 {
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
	log, err := new(Reader).ReadAll(strings.NewReader("\ufeff" + `{"type":"thread.started","thread_id":"t1"}`))
	if err != nil || log.SessionRef != "t1" {
		t.Errorf("%+v, %v", log, err)
	}
}
