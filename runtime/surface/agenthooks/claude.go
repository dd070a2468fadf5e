package agenthooks

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/core/turn"
	"omh/runtime/kit/disk"
)

// bashResult reads how a command of Claude Code ended. It gives the id of the background task for one that
// goes on, and nothing for one whose exit status is not known.
func (h hook) bashResult() (result *turn.Result, task string) {
	duration := time.Duration(h.DurationMs * float64(time.Millisecond))
	if h.Name == vocab.HostEventPostToolUseFailure {
		first, output, _ := strings.Cut(h.Error, "\n")
		code, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code "))
		if err != nil || code == 0 || h.Interrupt {
			return nil, ""
		}
		return &turn.Result{ExitCode: code, Output: output, Duration: duration}, ""
	}

	var response struct {
		Stdout      *string `json:"stdout"`
		Stderr      string  `json:"stderr"`
		Interrupted bool    `json:"interrupted"`
		Task        string  `json:"backgroundTaskId"`
		// Excuse is set for a status other than 0 that Claude Code takes for no failure, such as that of grep.
		Excuse string `json:"returnCodeInterpretation"`
		// WholeOutput is the file with all of an output that was too long to pass on.
		WholeOutput string `json:"persistedOutputPath"`
	}
	err := json.Unmarshal(h.Response, &response)
	if err != nil || response.Stdout == nil || response.Task != "" || response.Interrupted || response.Excuse != "" {
		return nil, response.Task
	}
	output := *response.Stdout + "\n" + response.Stderr
	if response.WholeOutput != "" {
		output = endOfFile(response.WholeOutput)
	}
	return &turn.Result{Output: output, Duration: duration}, ""
}

// taskNotice opens the message by which Claude Code says that a background task has ended.
const taskNotice = "<task-notification>"

// endTasks passes on how the tasks of such a message ended.
func endTasks(chat *turn.Chat, message string) (err error) {
	for _, notice := range strings.Split(message, taskNotice)[1:] {
		var result *turn.Result
		status := element(notice, "status")
		// The summary quotes the command, and then ends with its exit code.
		summary := strings.TrimSuffix(element(notice, "summary"), ")")
		words := strings.TrimRightFunc(summary, unicode.IsDigit)
		code, noCode := strconv.Atoi(summary[len(words):])
		if noCode == nil && strings.HasSuffix(words, "exit code ") && (status == "completed") == (code == 0) {
			result = &turn.Result{ExitCode: code, Output: endOfFile(element(notice, "output-file"))}
		}
		err = errors.Join(err, chat.AfterProcess(element(notice, "task-id"), result))
	}
	return err
}

func element(notice, name string) string {
	_, rest, _ := strings.Cut(notice, "<"+name+">")
	content, _, _ := strings.Cut(rest, "</"+name+">")
	return content
}

// endOfFile returns the last part of a command's output, which is where a test runner counts its tests.
func endOfFile(path string) string {
	file, err := disk.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-policy.HostOutputBytes, io.SeekEnd) // fails for a shorter file, which is read whole
	data, _ := io.ReadAll(io.LimitReader(file, policy.HostOutputBytes))
	return string(data)
}
