package loop

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/agentlog"
	"omh/runtime/kit/env"
)

// LoopQueueObserveCodex implements op.LoopHandler.
func (Area) LoopQueueObserveCodex(w *env.Writer, args *op.LoopQueueObserveCodexArgs) (*record.LoopChange, error) {
	log, err := readCodexLog(&w.Reader, args)
	if err != nil {
		return nil, err
	}
	observation := args.QueueObservation
	observation.Summary = strings.TrimSpace(fmt.Sprintf("%s Codex's log ends as %s. %s", args.Summary, log.Result, log.Cause))
	if args.CodexLogRef != "" {
		observation.EvidenceRef = append(observation.EvidenceRef, args.CodexLogRef)
	}
	return changeItem(w, args.QueueTarget, func(l *record.Loop, item *record.QueueItem) error {
		if attempt, _ := confirmable(item, args.DispatchAttemptID); attempt != nil && attempt.Executor != vocab.ExecutorCodex {
			return fmt.Errorf("%s went to %s, not Codex; use `omh loop queue observe`", attempt.AttemptID, attempt.Executor)
		}
		done := item.Status == vocab.QueueStatusObserved // by another attempt
		if err := observe(l, item, observation); err != nil {
			return err
		}
		if log.Result != vocab.TerminalResultCompleted && !done { // it arrived, but the step is still to be done
			item.Status, item.BlockerReason = vocab.QueueStatusBlocked, cmp.Or(log.Cause, observation.Summary)
		}
		return nil
	})
}

func readCodexLog(r *env.Reader, args *op.LoopQueueObserveCodexArgs) (log agentlog.Summary, err error) {
	if (args.CodexLogJSONL == "") == (args.CodexLogText == "") {
		return log, errors.New("one log is needed; give either --codex-log-jsonl or --codex-log-text")
	}
	source := io.NopCloser(strings.NewReader(args.CodexLogText))
	if args.CodexLogJSONL != "" {
		if source, err = r.Open(args.CodexLogJSONL); err != nil {
			return log, err
		}
	}
	defer source.Close()
	switch log, err = new(agentlog.Reader).ReadAll(source); {
	case err != nil:
	case log.Events == 0:
		err = errors.New("the log holds no Codex event; give the output of `codex exec --json`")
	case log.Result == "":
		err = errors.New("the log has no final event, so Codex may still be at work; observe it when it ends, or use `omh loop queue block`")
	}
	return log, err
}
