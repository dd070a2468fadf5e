package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/bundle"
	"omh/runtime/core/turn"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/host/hermes"
	"omh/runtime/host/shell"
	"omh/runtime/kit/env"
)

// terminalResult is what Hermes' terminal tool returns (tools/terminal_tool.py).
type terminalResult struct {
	Output   string `json:"output"`
	ExitCode *int   `json:"exit_code"`
	Error    string `json:"error"`
	// Dir is given by later versions, when the command has changed it.
	Dir string `json:"cwd"`
	// Any of these means that the command is still running, although its exit code reads 0.
	Process  string `json:"session_id"`
	PID      any    `json:"pid"`
	Promoted any    `json:"promoted_from_foreground"`
}

// outcome is nil unless the command has ended by itself.
func (t terminalResult) outcome() *turn.Result {
	if t.ExitCode == nil || t.Error != "" || t.Process != "" || t.PID != nil || t.Promoted != nil {
		return nil
	}
	return &turn.Result{ExitCode: *t.ExitCode, Output: t.Output}
}

// afterCommand judges by the result alone: Hermes' own status reads "ok" for a command that failed, and a call in the
// foreground can move to the background.
func afterCommand(chat *turn.Chat, args *op.HookPostToolCallArgs, reply *record.HookReply) {
	command := commandOf(chat, args.ToolEvent)
	reply.Quiet = quietUnlessCommand(command.Line.Dir)
	var result terminalResult
	if json.Unmarshal([]byte(args.Result), &result) != nil {
		return
	}
	switch ended := result.outcome(); {
	case result.Process != "":
		warn(reply, chat.ContinuesAs(command, result.Process))
	case ended != nil:
		ended.Duration = time.Duration(args.DurationMs * float64(time.Millisecond))
		reading, err := chat.AfterCommand(command, *ended)
		warn(reply, err)
		chat.FollowExports(reading)
		if args.TerminalDir == "" && argumentsOf(args.ToolEvent).Workdir == "" {
			chat.FollowTerminal(command.Line.Text, result.Dir)
		}
	}
}

// afterProcessTool records a background process of which Hermes says that it has ended (tools/process_registry.py).
func afterProcessTool(chat *turn.Chat, args *op.HookPostToolCallArgs) error {
	var process struct {
		Status   string `json:"status"`
		Reason   string `json:"completion_reason"`
		ExitCode *int   `json:"exit_code"`
		Output   string `json:"output"`
		Preview  string `json:"output_preview"`
	}
	_ = json.Unmarshal([]byte(args.Result), &process) // any other result says nothing about a process
	id := argumentsOf(args.ToolEvent).Process
	switch {
	case process.Status == "killed" || process.Status == "exited" && cmp.Or(process.Reason, "exited") != "exited":
		return chat.AfterProcess(id, nil)
	case process.Status == "exited" && process.ExitCode != nil:
		output := cmp.Or(process.Output, process.Preview)
		return chat.AfterProcess(id, &turn.Result{ExitCode: *process.ExitCode, Output: output})
	}
	return nil
}

// HookTransformToolResult implements op.HooksHandler. The note is a key of the result, which must stay JSON.
func (Area) HookTransformToolResult(r *env.Reader, args *op.HookTransformToolResultArgs) (*record.HookReply, error) {
	if !isLocal(r, args.TerminalKind) {
		return &record.HookReply{Quiet: &record.HookQuiet{}}, nil
	}
	dir := cmp.Or(args.TerminalDir, r.Dir)
	reply := &record.HookReply{Quiet: quietUnlessCommand(dir, policy.Name)}
	var result terminalResult
	if json.Unmarshal([]byte(args.Result), &result) != nil || result.ExitCode == nil || result.Error != "" {
		return reply, nil
	}
	line := shell.Line{Text: argumentsOf(args.ToolEvent).Command, Dir: dir, Home: args.TerminalHome}
	note := turn.Uncounted(verdict.Classify(line), result.outcome())
	// The terminal is a login shell, whose PATH need not be the user's.
	if strings.Contains(result.Output, " omh: command not found") {
		binary := shell.Join([]string{bundle.In(r.Home).BinaryPath()})
		note = turn.Tag + " omh is not on this terminal's PATH. Run it as " + binary
	}
	if note == "" {
		return reply, nil
	}
	quoted, err := jsontext.AppendQuote(nil, note)
	reply.Text = strings.TrimSuffix(strings.TrimSpace(args.Result), "}") + `, "omh": ` + string(quoted) + "}"
	return reply, err
}

// commandOf returns the command of a call, with the folder in which it starts. For another tool only that is set.
func commandOf(chat *turn.Chat, event record.ToolEvent) turn.Command {
	arguments := argumentsOf(event)
	line := shell.Line{Text: arguments.Command, Dir: terminalDir(chat, event), Home: event.TerminalHome}
	// A background process starts in a shell of its own, which knows nothing of where the terminal has moved.
	from := line.Dir
	if arguments.Background {
		from = event.HostDir
	} else {
		line.Exported = chat.Exported()
	}
	if arguments.Workdir != "" {
		line.Dir = turn.Call{Dir: from, Home: line.Home}.Absolute(arguments.Workdir)
	}
	return turn.Command{ID: event.ToolCallID, Line: line}
}

// terminalDir returns where the calling session's terminal stands, or "" if that is not known.
func terminalDir(chat *turn.Chat, event record.ToolEvent) string {
	if event.TerminalDir == "" {
		return chat.TerminalDir()
	}
	if event.TaskDir != "" && event.TaskDir != event.TerminalDir && isOtherWorktree(event.TaskDir, event.TerminalDir) {
		return event.TaskDir
	}
	return event.TerminalDir
}

// isOtherWorktree reports whether a task's folder is in a linked worktree that the session's folder is not in. Hermes
// can give a subagent one, while the subagent still reads as part of its parent's session.
func isOtherWorktree(taskDir, sessionDir string) bool {
	task, err := workspace.Locate(taskDir)
	if err != nil {
		return false
	}
	session, _ := workspace.Locate(sessionDir)
	link, err := os.Stat(filepath.Join(task.Root, ".git"))
	return err == nil && !link.IsDir() && task.Root != session.Root
}

// isLocal reports whether commands and edits happen on this machine. A plugin in a process of its own cannot ask
// Hermes, and then the profile's settings say.
func isLocal(r *env.Reader, terminal record.TerminalKind) bool {
	backend := terminal.TerminalBackend
	if backend == "" {
		backend = cmp.Or(config(r).Tools.TerminalBackend, hermes.LocalBackend)
	}
	return strings.EqualFold(strings.TrimSpace(backend), hermes.LocalBackend)
}
