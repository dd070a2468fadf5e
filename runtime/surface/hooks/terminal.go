package hooks

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"omh/generated/op"
	"omh/generated/record"
	"omh/runtime/core/verdict"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// terminalCall holds the arguments of Hermes' terminal tool that say what ran, and where.
type terminalCall struct {
	Command string `json:"command"`
	Workdir string `json:"workdir"`
}

// terminalResult is what that tool returns (tools/terminal_tool.py).
type terminalResult struct {
	Output   string `json:"output"`
	ExitCode *int   `json:"exit_code"`
	Error    string `json:"error"`
	// Any of these means that the command is still running, although its exit code reads 0.
	PID       any `json:"pid"`
	ProcessID any `json:"session_id"`
	Promoted  any `json:"promoted_from_foreground"`
}

func (t terminalResult) ended() bool {
	return t.ExitCode != nil && t.Error == "" && t.PID == nil && t.ProcessID == nil && t.Promoted == nil
}

// HookPostToolCall implements op.HooksHandler. It judges by the result alone: Hermes' own
// status reads "ok" for a command that failed, and a foreground call can move to the background.
// The plugin also calls it before the command, so that an edit made meanwhile can be told.
func (Area) HookPostToolCall(w *env.Writer, args *op.HookPostToolCallArgs) (reply *record.HookReply, err error) {
	var call terminalCall
	var result terminalResult
	if !isLocal(args.TerminalKind) {
		return &record.HookReply{Quiet: &record.HookQuiet{}}, nil
	}
	if json.Unmarshal([]byte(args.Args), &call) != nil {
		return &record.HookReply{}, nil
	}
	dir := cmp.Or(call.Workdir, args.TerminalDir)
	if !filepath.IsAbs(dir) { // Hermes reads it against a shell that all sessions share
		dir = ""
	}
	reply = &record.HookReply{}
	if words, files, err := verdict.Cues(dir); err == nil {
		reply.Quiet = &record.HookQuiet{Unless: words, Files: files}
	}
	line := verdict.ShellLine{Text: call.Command, Dir: dir, Home: terminalHome(w.HermesHome)}
	memo, digest := memoOf(args.Remembered), codec.Digest(dir+"\x00"+call.Command)
	switch {
	case args.Result == "":
		memo.CallDigest, reply.Memo = digest, memo
		memo.BeganOn, err = verdict.Anticipate(w, line)
	case json.Unmarshal([]byte(args.Result), &result) == nil && result.ended():
		o := verdict.Observation{ShellLine: line, ExitCode: *result.ExitCode, Duration: time.Duration(args.DurationMs * float64(time.Millisecond)), Output: result.Output}
		if memo.CallDigest == digest {
			o.Before, memo.CallDigest, reply.Memo = memo.BeganOn, "", memo
		}
		err = verdict.Observe(w, o)
	}
	return reply, err
}

func isLocal(terminal record.TerminalKind) bool {
	return strings.EqualFold(strings.TrimSpace(terminal.TerminalBackend), "local")
}

// terminalHome returns what ~ means in the terminal, or "" where Hermes may have given it a home of its own.
func terminalHome(hermesHome string) string {
	if disk.Exists(filepath.Join(hermesHome, "home")) {
		return ""
	}
	return hermes.ProcessEnv().UserHome()
}
