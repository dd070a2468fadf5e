package agentlog

import (
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/shell"
)

type codexEvent struct {
	ThreadID string `json:"thread_id"`
	Message  string `json:"message"`
	Error    struct {
		Message string `json:"message"`
	} `json:"error"`
	Usage figures   `json:"usage"`
	Item  codexItem `json:"item"`
}

type codexItem struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Command  string `json:"command"`
	Status   string `json:"status"`
	ExitCode *int   `json:"exit_code"`
}

func (r *Reader) readCodex(kind string, data []byte) bool {
	var e codexEvent
	if kind != "error" && !strings.Contains(kind, ".") || !decode(data, &e) {
		return false
	}
	switch kind {
	case "thread.started":
		r.enterSession(e.ThreadID)
		r.begin()
	case "turn.started":
		r.begin()
	case "item.started", "item.updated", "item.completed":
		r.codexItem(e.Item)
	case "turn.completed":
		r.sessionUsed(record.ExecutorUsage{
			InputTokens:       e.Usage.count("input_tokens"),
			CachedInputTokens: e.Usage.count("cached_input_tokens"),
			OutputTokens:      e.Usage.count("output_tokens"),
		})
		r.completed()
	case "turn.failed":
		r.trouble(e.Error.Message)
		r.stopped()
	case "error":
		r.trouble(e.Message)
	default:
		return false
	}
	return true
}

func (r *Reader) codexItem(item codexItem) {
	switch {
	case item.Status == "declined":
		r.summary.Denials++
	case item.Type == "file_change" && item.Status == "completed":
		r.edited()
	case item.Type == "agent_message":
		r.said(item.Text)
	case item.Type != "command_execution":
	case !isTest(unwrap(item.Command)):
		r.see(vocab.ProgressStageRepoExploration)
	case item.ExitCode == nil:
		r.see(vocab.ProgressStageTestsStarted)
	default:
		r.testEnded(*item.ExitCode == 0)
	}
}

// unwrap returns the script of `/bin/bash -lc 'script'`, which is how Codex shows every command.
// On Windows it shows `powershell.exe -Command 'script'`.
func unwrap(command string) string {
	words, err := shell.Split(command)
	last := len(words) - 1
	if err != nil || last < 2 || !slices.Contains([]string{"-c", "-lc", "-Command"}, words[last-1]) {
		return command
	}
	program := strings.TrimSuffix(words[0], ".exe")
	if strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell") {
		return words[last]
	}
	return command
}
