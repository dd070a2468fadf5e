package agentlog

import (
	"strings"

	"omh/generated/vocab"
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
		r.summary.SessionRef = e.ThreadID
		r.begin()
	case "turn.started":
		r.begin()
	case "item.started", "item.updated", "item.completed":
		r.codexItem(e.Item)
	case "turn.completed":
		usage := &r.summary.Usage
		usage.InputTokens = sum(usage.InputTokens, e.Usage.count("input_tokens"))
		usage.CachedInputTokens = sum(usage.CachedInputTokens, e.Usage.count("cached_input_tokens"))
		usage.OutputTokens = sum(usage.OutputTokens, e.Usage.count("output_tokens"))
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
	case item.Type != "command_execution":
	case !r.isTest(unwrap(item.Command)):
		r.see(vocab.ProgressStageRepoExploration)
	case item.ExitCode == nil:
		r.see(vocab.ProgressStageTestsStarted)
	default:
		r.testEnded(*item.ExitCode == 0)
	}
}

// unwrap returns the script of `/bin/bash -lc 'script'`, which is how Codex shows every command.
func unwrap(command string) string {
	words := strings.SplitN(command, " ", 3)
	if len(words) < 3 || !strings.HasSuffix(words[0], "sh") || words[1] != "-c" && words[1] != "-lc" {
		return command
	}
	script := words[2]
	if last := len(script) - 1; last > 0 && script[0] == script[last] && (script[0] == '\'' || script[0] == '"') {
		return script[1:last]
	}
	return script
}
