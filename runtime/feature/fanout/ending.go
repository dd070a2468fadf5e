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

func (e *ending) record(u *record.UnitState) error {
	u.Phase, u.Process = vocab.UnitPhaseChecking, nil
	u.SessionRef, u.SkippedEvents = e.said.SessionRef, e.said.Skipped
	if e.said.Usage != (record.ExecutorUsage{}) {
		u.Usage = &e.said.Usage
	}
	if e.Outcome == proc.Exited {
		u.ExitCode = &e.ExitCode
	}
	if u.Result, u.Reason = e.judge(u.CancelRequestedAt != ""); u.Reason != "" {
		lines := strings.Split(strings.TrimSpace(e.Stderr.String()), "\n")
		u.Detail = strings.ToValidUTF8(cmp.Or(e.said.Cause, lines[len(lines)-1]), "?")
	}
	return nil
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
