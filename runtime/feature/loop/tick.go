package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// LoopTick implements op.LoopHandler.
func (Area) LoopTick(w *env.Writer, args *op.LoopTickArgs) (*record.LoopChange, error) {
	if _, err := parseCadence(args.Cadence); err != nil {
		return nil, err
	}
	result, err := tick(w, args.Loop, args.QueueHints)
	if err != nil {
		return nil, err
	}
	return result, env.Verdict(result.Note == "")
}

// LoopRunOnce implements op.LoopHandler.
func (Area) LoopRunOnce(w *env.Writer, args *op.LoopRunOnceArgs) (*record.LoopChange, error) {
	hints := record.QueueHints{Trigger: vocab.LoopTriggerAutomation, WorkflowPattern: vocab.WorkflowPatternSingleStep}
	return tick(w, args.Loop, hints)
}

// tick queues the next step. A loop has one open step at most, which is why no timer can repeat a dispatch whose
// outcome is unknown.
func tick(w *env.Writer, id string, hints record.QueueHints) (*record.LoopChange, error) {
	var note string
	result, err := change(w, id, func(l *loop) error {
		if last := l.lastItem(); last != nil {
			hints.Cadence = cmp.Or(hints.Cadence, last.Cadence)
		}
		if reason := l.whyNotDue(hints, w.Now); reason != "" {
			note = "Nothing was queued. " + reason
			return store.Unchanged
		}
		step := l.nextStep()
		l.Runtime.HeartbeatCount++
		l.Runtime.Queue = append(l.Runtime.Queue, record.QueueItem{
			QueueID:       fmt.Sprintf("queue-%d", l.Runtime.HeartbeatCount),
			Status:        vocab.QueueStatusPreparedNotObserved,
			PlannedAction: step.Action,
			Phase:         step.Phase,
			QueueHints:    hints,
			CreatedAt:     w.Stamp(),
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	result.Note = note
	return result, nil
}

func (l *loop) lastItem() *record.QueueItem {
	if len(l.Runtime.Queue) == 0 {
		return nil
	}
	return &l.Runtime.Queue[len(l.Runtime.Queue)-1]
}

// whyNotDue returns "" if a step may be queued now. The cadence holds back timers and programs, never a person.
func (l *loop) whyNotDue(hints record.QueueHints, now time.Time) string {
	if n := len(l.Cycles); n > 0 && l.NextAction == vocab.LoopNextActionRecordFeedback {
		if awaited := l.Cycles[n-1].ExternalWait; awaited != "" {
			return "The loop waits for: " + awaited
		}
	}
	if l.NextAction != vocab.LoopNextActionContinueLoop {
		return l.NextAction.Meaning()
	}
	cadence, _ := parseCadence(hints.Cadence) // one that is on record and is no length of time sets no pace
	byTimer := hints.Trigger == vocab.LoopTriggerScheduled || hints.Trigger == vocab.LoopTriggerAutomation
	// A timer with the same period fires a little early at times, and must not miss a whole turn for that.
	window := cadence - cadence/10
	if last := l.lastItem(); last != nil && byTimer && cadence > 0 && last.CreatedAt.Fresh(now, window) {
		return fmt.Sprintf("The next step is due at %s.", codec.At(last.CreatedAt.Time().Add(cadence)))
	}
	return ""
}

// parseCadence returns 0 for a cadence that sets no pace.
func parseCadence(text string) (time.Duration, error) {
	const day = 24 * time.Hour
	word := strings.ToLower(text)
	named := map[string]time.Duration{"": 0, "manual": 0, "hourly": time.Hour, "daily": day, "weekly": 7 * day}
	if cadence, found := named[word]; found {
		return cadence, nil
	}
	number, inDays := strings.CutSuffix(word, "d")
	if days, err := strconv.ParseUint(number, 10, 16); err == nil && inDays {
		return time.Duration(days) * day, nil
	}
	if cadence, err := time.ParseDuration(word); err == nil && cadence >= 0 {
		return cadence, nil
	}
	return 0, fmt.Errorf("--cadence %s is no length of time; write it as 30m, 2h, 1d or daily", codec.Quote(text))
}

// nextStep is the rule for the next step: the first that the loop is allowed, after the last one that was done.
// It returns nil when the loop is allowed none.
func (l *loop) nextStep() *record.LoopStep {
	start := 0
	if last := l.lastItem(); last != nil {
		start = stepIndex(last.PlannedAction)
		if last.Status == vocab.QueueStatusObserved {
			start++
		}
	}
	for i := range policy.LoopSteps {
		if step := &policy.LoopSteps[(start+i)%len(policy.LoopSteps)]; l.allows(step.Action) {
			return step
		}
	}
	return nil
}

func stepIndex(action vocab.AuthorityAction) int {
	return max(0, slices.IndexFunc(policy.LoopSteps, func(s record.LoopStep) bool { return s.Action == action }))
}

func stepOf(item *record.QueueItem) *record.LoopStep {
	return &policy.LoopSteps[stepIndex(item.PlannedAction)]
}
