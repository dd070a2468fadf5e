package fanout

import (
	"cmp"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/agentlog"
	"omh/runtime/kit/proc"
)

// An ending is how an executor's process ended, and what it said.
type ending struct {
	proc.Result
	said agentlog.Summary
}

// describe fills in an attempt's result.
func (e *ending) describe(u *record.UnitAttempt) {
	u.SessionRef = e.said.SessionRef
	u.SkippedEvents = e.said.Skipped
	u.LastMessage = e.said.LastMessage
	if e.said.Usage != (record.ExecutorUsage{}) {
		u.Usage = &e.said.Usage
	}
	if e.Outcome == proc.Exited {
		u.ExitCode = &e.ExitCode
	}
	u.Result, u.Reason = e.judge(u.CancelRequestedAt != "")
	if u.Reason != "" {
		u.Detail = strings.ToValidUTF8(cmp.Or(e.said.Cause, complaint(e.Stderr.String())), "?")
	}
}

// complaint picks the line of an executor's standard error that says why it stopped. One that
// refuses an argument says so first, and then prints its usage.
func complaint(stderr string) (last string) {
	for line := range strings.Lines(strings.TrimSpace(stderr)) {
		if strings.HasPrefix(line, "error: ") {
			return line
		}
		last = line
	}
	return last
}

// judge lets an end that the executor reached by itself win over a request to cancel.
func (e *ending) judge(cancelRequested bool) (vocab.TerminalResult, vocab.UnitReason) {
	const firstSignalStatus = 128
	signalled := e.Outcome == proc.Cancelled || e.ExitCode > firstSignalStatus
	finished := e.said.Result == vocab.TerminalResultCompleted
	switch {
	case e.Outcome == proc.TimedOut:
		return vocab.TerminalResultFailed, vocab.UnitReasonTimedOut
	case finished && (e.OK() || e.Outcome == proc.Cancelled || cancelRequested && signalled):
		return vocab.TerminalResultCompleted, ""
	case cancelRequested && (signalled || e.said.Result == ""):
		return vocab.TerminalResultCancelled, vocab.UnitReasonCancelRequested
	case e.Outcome == proc.Cancelled:
		return vocab.TerminalResultCancelled, vocab.UnitReasonInterrupted
	case e.said.Result == "":
		return vocab.TerminalResultFailed, vocab.UnitReasonNoFinalEvent
	case e.said.Result == vocab.TerminalResultBlocked:
		return vocab.TerminalResultBlocked, vocab.UnitReasonExecutorBlocked
	default:
		return vocab.TerminalResultFailed, vocab.UnitReasonExecutorFailed
	}
}
