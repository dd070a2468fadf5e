package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// findItem looks in the loop and then in its archive. Without an id it returns the latest item.
func findItem(home store.Reader, l *record.Loop, id string) (item *record.QueueItem, archived bool, err error) {
	for i, item := range slices.Backward(l.Runtime.Queue) {
		if item.QueueID == id || id == "" {
			return &l.Runtime.Queue[i], false, nil
		}
	}
	if id == "" {
		return nil, false, fmt.Errorf("loop %s has no step yet; queue one with `omh loop tick --loop %[1]s`", l.LoopID)
	}
	past, faults := registry.LoopArchives.Mentioning(home, l.LoopID, id)
	for _, p := range past {
		if p.QueueItem != nil && p.QueueItem.QueueID == id {
			return p.QueueItem, true, nil
		}
	}
	return nil, false, cmp.Or(store.Unreadable(faults),
		fmt.Errorf("loop %s has no queue item %s; `omh loop queue list --loop %[1]s` shows the open ones", l.LoopID, codec.Quote(id)))
}

func loadItem(r *env.Reader, loopID, queueID string) (*record.Loop, *record.QueueItem, error) {
	l, err := registry.Loops.Get(r.Home, loopID)
	if err != nil {
		return nil, nil, err
	}
	current(r, l)
	item, _, err := findItem(r.Home, l, queueID)
	return l, item, err
}

// LoopQueueList implements op.LoopHandler.
func (Area) LoopQueueList(r *env.Reader, args *op.LoopQueueListArgs) (*record.LoopQueueShown, error) {
	l, err := registry.Loops.Get(r.Home, args.Loop)
	if err != nil {
		return nil, err
	}
	list := record.LoopQueue{LoopID: l.LoopID}
	seen := map[string]bool{} // a crash between the two writes leaves an item in both files
	for _, item := range l.Runtime.Queue {
		seen[item.QueueID] = true
		list.UnresolvedDispatchAttemptIDs = append(list.UnresolvedDispatchAttemptIDs, item.UnresolvedDispatchAttemptIDs...)
		if item.Status == vocab.QueueStatusPreparedNotObserved {
			list.PendingQueueCount++
		}
		if args.IncludeObserved || item.Status != vocab.QueueStatusObserved || len(item.UnresolvedDispatchAttemptIDs) > 0 {
			list.Queue = append(list.Queue, item)
		}
	}
	if args.IncludeObserved {
		var old []record.QueueItem
		err = store.Unreadable(registry.LoopArchives.Scan(r.Home, l.LoopID, func(p *record.LoopPast) {
			if item := p.QueueItem; item != nil && !seen[item.QueueID] {
				old, seen[item.QueueID] = append(old, *item), true
			}
		}))
		list.Queue = append(old, list.Queue...)
	}
	return &record.LoopQueueShown{LoopQueue: list}, err
}

// LoopQueueInspect implements op.LoopHandler.
func (Area) LoopQueueInspect(r *env.Reader, args *op.LoopQueueInspectArgs) (*record.QueueItemShown, error) {
	l, item, err := loadItem(r, args.Loop, args.Queue)
	if err != nil {
		return nil, err
	}
	return &record.QueueItemShown{LoopID: l.LoopID, QueueItem: *item}, nil
}

// LoopQueueHandoff implements op.LoopHandler.
func (Area) LoopQueueHandoff(r *env.Reader, args *op.LoopQueueHandoffArgs) (*record.QueueHandoffShown, error) {
	l, item, err := loadItem(r, args.Loop, args.Queue)
	if err != nil {
		return nil, err
	}
	if item.Status != vocab.QueueStatusPreparedNotObserved {
		return nil, errClosed(l, item)
	}
	if err := requireLive(l, item); err != nil {
		return nil, err
	}
	return &record.QueueHandoffShown{QueueHandoff: record.QueueHandoff{
		LoopID: l.LoopID, QueueID: item.QueueID, PlannedAction: item.PlannedAction, HandoffText: handoffText(l, item),
		ActiveDispatchAttemptID: item.ActiveDispatchAttemptID, DispatchAttemptCount: item.DispatchAttemptCount,
		UnresolvedDispatchAttemptIDs: item.UnresolvedDispatchAttemptIDs,
	}}, nil
}

func handoffText(l *record.Loop, item *record.QueueItem) string {
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			text.WriteString(label + ": " + value + "\n")
		}
	}
	line("Already sent, outcome unknown", strings.Join(item.UnresolvedDispatchAttemptIDs, ", "))
	line("Aim", l.Goal.Summary)
	line("This loop", l.Goal.Reframe)
	for _, c := range l.SuccessCriteria {
		line("Done when", c.Summary)
	}
	if n := len(l.Cycles); n > 0 {
		line("Gap to close", l.Cycles[n-1].InternalActionableGap)
	}
	line("Your step", policy.LoopSteps[stepIndex(item.PlannedAction)].Instruction)
	line("Arrangement", item.WorkflowPattern.Meaning())
	line("Role", item.SubagentRole)
	line("Worktree base", item.WorktreeBase)
	line("Branch", item.WorktreeBranch)
	line("Connector", strings.TrimSpace(item.Connector+" "+item.ConnectorAction))
	line("Note", item.Note)
	line("Not allowed", strings.Trim(fmt.Sprint(l.AuthorityEnvelope.BlockedActions), "[]"))
	line("Report", "what you did, and where its evidence is")
	return text.String()
}

// LoopQueueNarrate implements op.LoopHandler.
func (Area) LoopQueueNarrate(r *env.Reader, args *op.LoopQueueNarrateArgs) (*record.LoopNarrationShown, error) {
	l, item, err := loadItem(r, args.Loop, args.Queue)
	if err != nil {
		return nil, err
	}
	progress := "It is queued and has not been sent to anyone."
	switch n := len(item.DispatchAttempts); {
	case item.Status == vocab.QueueStatusObserved:
		progress = "Its result was reported: " + cmp.Or(item.Summary, strings.Join(item.ObservedEvidenceRefs, ", "))
	case item.Status == vocab.QueueStatusBlocked:
		progress = "It was set aside: " + item.BlockerReason
	case n > 0:
		progress = fmt.Sprintf("It was sent to %s, and no result has been seen.", item.DispatchAttempts[n-1].Executor)
	}
	if warning := dispatchWarning(item); warning != "" {
		progress += " (" + warning + ")"
	}
	return &record.LoopNarrationShown{Narration: record.LoopNarration{
		LoopID: l.LoopID, QueueID: item.QueueID, CycleState: item.Status, ProgressSummary: progress, NextMessage: l.NextAction.Meaning(),
		Headline: fmt.Sprintf("The %s step of: %s", item.Phase, l.Goal.Reframe), UnresolvedDispatchAttempts: item.UnresolvedDispatchAttemptIDs,
	}}, nil
}
