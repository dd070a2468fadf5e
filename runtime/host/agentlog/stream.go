// Package agentlog reads the JSON event streams of Codex (`codex exec --json`) and Claude Code
// (`claude -p --output-format stream-json`). It keeps only a summary, in
// memory that does not depend on the length of the stream or of any line in it.
package agentlog

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/shell"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
)

// A Summary is what a stream has shown so far. All of it is the executor's own account.
type Summary struct {
	// Stage is empty until an event says what the executor is doing.
	Stage vocab.ProgressStage
	// Result is empty until a final event. A stream that ends without one has failed.
	Result vocab.TerminalResult
	// Cause is the executor's last error, on one line and without secrets.
	Cause string
	// LastMessage is the start of what it said last, without secrets.
	LastMessage string
	SessionRef  string
	Usage       record.ExecutorUsage
	record.StreamPlace
	// Limited says that a usage or rate limit stopped it.
	Limited bool
	// Denials counts the tool calls that the executor's own permissions refused.
	Denials int
	// Events counts the lines that were understood, and Skipped the others.
	Events, Skipped int
}

// A Reader summarises the stream that is written to it, whichever executor it comes from.
// The zero value is ready. It is not safe for concurrent use.
type Reader struct {
	// OnStage, if set, is called each time that the stage changes.
	OnStage func(vocab.ProgressStage)

	summary Summary
	line    line
	// Together, these are the summary's usage.
	session, earlierSessions record.ExecutorUsage
}

// ErrUnknownFormat means that a log has lines, and that none of them is an executor's event.
var ErrUnknownFormat = errors.New("the log holds no event that omh knows; " +
	"give the output of `codex exec --json` or of `claude -p --output-format stream-json --verbose`")

// Read summarises a saved log, or the part of one that follows a place. It returns
// the summary also together with [ErrUnknownFormat].
func Read(log io.Reader, after record.StreamPlace) (Summary, error) {
	var r Reader
	r.summary.Edited = after.Edited
	r.summary.AwaitedCalls = slices.Clone(after.AwaitedCalls)
	_, err := io.Copy(&r, codec.TextReader(log))
	summary := r.Finish()
	if err == nil && summary.Events == 0 && summary.Skipped > 0 {
		err = ErrUnknownFormat
	}
	return summary, err
}

// Write implements io.Writer. It never fails.
func (r *Reader) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		part, after, ended := bytes.Cut(rest, []byte{'\n'})
		r.line.add(part)
		if ended {
			r.endLine()
		}
		rest = after
	}
	return len(p), nil
}

// Finish reads a last line that had no line feed, and returns the summary.
func (r *Reader) Finish() Summary {
	r.endLine()
	return r.summary
}

func (r *Reader) endLine() {
	data, whole := r.line.take()
	data = bytes.TrimSpace(data)
	switch {
	case len(data) == 0:
	case whole && r.read(data):
		r.summary.Events++
	default:
		r.summary.Skipped++
	}
}

func (r *Reader) read(data []byte) bool {
	var head struct {
		Type string `json:"type"`
	}
	return decode(data, &head) && (r.readCodex(head.Type, data) || r.readClaude(head.Type, data))
}

func decode(data []byte, into any) bool {
	return json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) == nil
}

// Advance returns the stage after seeing another. Starting and reading are news only until
// the work has gone further, since an executor keeps reading while it edits and tests.
func Advance(current, seen vocab.ProgressStage) vocab.ProgressStage {
	opening := []vocab.ProgressStage{
		"",
		vocab.ProgressStageExecutorDispatched,
		vocab.ProgressStageRunningNoDiffObserved,
		vocab.ProgressStageRepoExploration,
	}
	if rank := slices.Index(opening, seen); rank >= 0 && !slices.Contains(opening[:rank], current) {
		return current
	}
	return seen
}

func (r *Reader) see(stage vocab.ProgressStage) {
	r.enter(Advance(r.summary.Stage, stage))
}

func (r *Reader) enter(stage vocab.ProgressStage) {
	if stage == r.summary.Stage {
		return
	}
	r.summary.Stage = stage
	if r.OnStage != nil {
		r.OnStage(stage)
	}
}

// begin starts a turn. In a resumed session it takes back the end of the turn before.
func (r *Reader) begin() {
	if r.summary.Result != "" {
		r.setResult("")
		r.enter(vocab.ProgressStageExecutorDispatched)
	}
	r.see(vocab.ProgressStageExecutorDispatched)
}

// setResult also takes back the trouble that came before.
func (r *Reader) setResult(result vocab.TerminalResult) {
	r.summary.Result = result
	r.summary.Cause = ""
	r.summary.Limited = false
}

// isTest reports whether a command line can succeed only if a test command in it did.
func isTest(command string) bool {
	return slices.ContainsFunc(shell.Line{Text: command}.Read().Steps, func(step shell.Step) bool {
		return step.Decisive && len(step.Words) > 0 && testrun.Recognise(step.Words).IsTest()
	})
}

func (r *Reader) said(message string) {
	if text := strings.TrimSpace(message); text != "" {
		r.summary.LastMessage = record.Note.Clean(strings.ToValidUTF8(text, ""))
	}
}

func (r *Reader) testEnded(passed bool) {
	if passed {
		r.see(vocab.ProgressStageTestsPassed)
	} else {
		r.see(vocab.ProgressStageTestsFailed)
	}
}

func (r *Reader) edited() {
	r.summary.Edited = true
	r.see(vocab.ProgressStageDiffStarted)
}

// trouble notes an error, which ends nothing by itself: executors retry.
func (r *Reader) trouble(message string) {
	r.summary.Cause = codec.Clip(codec.OneLine(codec.Redact(message)), 300)
	lower := strings.ToLower(message)
	for _, cue := range policy.UsageLimitCues {
		r.summary.Limited = r.summary.Limited || strings.Contains(lower, cue)
	}
}

func (r *Reader) completed() {
	r.setResult(vocab.TerminalResultCompleted)
	r.see(vocab.ProgressStageExecutorCompleted)
}

// stopped ends a turn that did not complete. A limit or a denial is in the way of the work, not a fault of it.
func (r *Reader) stopped() {
	if r.summary.Limited || r.summary.Denials > 0 {
		r.summary.Result = vocab.TerminalResultBlocked
		r.see(vocab.ProgressStageExecutorBlocked)
		return
	}
	r.summary.Result = vocab.TerminalResultFailed
	r.see(vocab.ProgressStageExecutorFailed)
}
