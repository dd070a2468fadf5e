package loop_test

import (
	"fmt"
	"testing"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/feature/loop"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func TestAssess(t *testing.T) {
	for text, want := range map[string]vocab.Loopability{
		"Keep going until mypy is clean":                         vocab.LoopabilityLoopable,
		"raise coverage to 90%":                                  vocab.LoopabilityLoopable,
		"테스트가 통과할 때까지 고쳐줘":                                       vocab.LoopabilityLoopable,
		"Fix the typo in the README":                             vocab.LoopabilityDirectTask,
		"make the password form nicer":                           vocab.LoopabilityNeedsReframe,
		"Get us to 10k GitHub stars":                             vocab.LoopabilityNorthStarOnly,
		"Wait until Apple approves it":                           vocab.LoopabilityExternalWaitOnly,
		"Résume les tickets chaque jour":                         vocab.LoopabilityRecurring,
		"Fix the job that runs every night until its tests pass": vocab.LoopabilityLoopable,
		"Make the stars widget's tests pass":                     vocab.LoopabilityLoopable,
		"Raise coverage to 90% and wait for CI each time":        vocab.LoopabilityLoopable,
		"reduce p95 latency to 200ms":                            vocab.LoopabilityLoopable,
		"Fix the typo under the header":                          vocab.LoopabilityDirectTask,
		"check the queue every 5 minutes":                        vocab.LoopabilityRecurring,
		"improve":                                                vocab.LoopabilityNeedsClarification,
	} {
		if got := loop.Assess(text).Loopability; got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestALongLoopStaysSmallAndForgetsNothing(t *testing.T) {
	const steps = policy.LoopHistoryKept + 5
	u := harness.NewUser(t)
	var change record.LoopChange
	u.JSON(&change, "loop", "start", "--loop-id", "l",
		"--goal-summary", "s", "--goal-reframe", "r", "--criterion", "c")
	for i := 1; i <= steps; i++ {
		u.JSON(&change, "loop", "tick", "--loop", "l")
		u.JSON(&change, "loop", "queue", "observe", "--loop", "l",
			"--queue", fmt.Sprint("queue-", i), "--evidence-ref", fmt.Sprint("ci:", i))
	}
	var list record.LoopQueueShown
	u.JSON(&list, "loop", "queue", "list", "--loop", "l", "--include-observed")
	kept, all := len(change.Loop.Runtime.Queue), len(list.LoopQueue.Queue)
	if kept != policy.LoopHistoryKept || all != steps {
		t.Errorf("the loop holds %d items and lists %d", kept, all)
	}
	var shown record.QueueItemShown
	u.JSON(&shown, "loop", "queue", "inspect", "--loop", "l", "--queue", "queue-1")
	if shown.QueueItem.ObservedEvidenceRefs[0] != "ci:1" {
		t.Errorf("the first item: %+v", shown.QueueItem)
	}
}
