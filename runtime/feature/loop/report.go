package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// findItem looks in the loop and then in its archive. Without an id it returns the latest item.
func (l *loop) findItem(home store.Reader, id string) (item *record.QueueItem, archived bool, err error) {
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
	if err := store.Unreadable(faults); err != nil {
		return nil, false, err
	}
	return nil, false, fmt.Errorf(
		"loop %s has no queue item %s; `omh loop queue list --loop %[1]s` shows the open ones",
		l.LoopID, codec.Quote(id))
}

func loadItem(r *env.Reader, loopID, queueID string) (*loop, *record.QueueItem, error) {
	l, err := load(r, loopID)
	if err != nil {
		return nil, nil, err
	}
	item, _, err := l.findItem(r.Home, queueID)
	return l, item, err
}

// LoopQueueList implements op.LoopHandler.
func (Area) LoopQueueList(r *env.Reader, args *op.LoopQueueListArgs) (*record.LoopQueueShown, error) {
	l, err := load(r, args.Loop)
	if err != nil {
		return nil, err
	}
	list := record.LoopQueue{LoopID: l.LoopID}
	if args.IncludeObserved {
		if list.Queue, err = l.archivedItems(r.Home); err != nil {
			return nil, err
		}
	}
	for _, item := range l.Runtime.Queue {
		unresolved := item.UnresolvedDispatchAttemptIDs
		list.UnresolvedDispatchAttemptIDs = append(list.UnresolvedDispatchAttemptIDs, unresolved...)
		if isOpen(&item) {
			list.PendingQueueCount++
		}
		if args.IncludeObserved || item.Status != vocab.QueueStatusObserved || len(unresolved) > 0 {
			list.Queue = append(list.Queue, item)
		}
	}
	return &record.LoopQueueShown{LoopQueue: list}, nil
}

// archivedItems gives each item once, although a crash between two writes can leave one in both files.
func (l *loop) archivedItems(home store.Reader) (items []record.QueueItem, err error) {
	seen := map[string]bool{}
	for _, item := range l.Runtime.Queue {
		seen[item.QueueID] = true
	}
	faults := registry.LoopArchives.Scan(home, l.LoopID, func(p *record.LoopPast) {
		if item := p.QueueItem; item != nil && !seen[item.QueueID] {
			seen[item.QueueID] = true
			items = append(items, *item)
		}
	})
	return items, store.Unreadable(faults)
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
	if !isOpen(item) {
		return nil, l.errClosed(item)
	}
	if err := l.requireLive(item); err != nil {
		return nil, err
	}
	return &record.QueueHandoffShown{QueueHandoff: record.QueueHandoff{
		LoopID:                       l.LoopID,
		QueueID:                      item.QueueID,
		PlannedAction:                item.PlannedAction,
		HandoffText:                  l.handoffText(item),
		ActiveDispatchAttemptID:      item.ActiveDispatchAttemptID,
		DispatchAttemptCount:         item.DispatchAttemptCount,
		UnresolvedDispatchAttemptIDs: item.UnresolvedDispatchAttemptIDs,
	}}, nil
}

func (l *loop) handoffText(item *record.QueueItem) string {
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
		line("Results so far", strings.Join(l.Cycles[n-1].ObservedArtifacts, ", "))
	}
	line("Your step", stepOf(item).Instruction)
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
	progress := narrate(item)
	if warning := dispatchWarning(item); warning != "" {
		progress += " (" + warning + ")"
	}
	return &record.LoopNarrationShown{Narration: record.LoopNarration{
		LoopID:                     l.LoopID,
		QueueID:                    item.QueueID,
		CycleState:                 item.Status,
		Headline:                   fmt.Sprintf("The %s step of: %s", item.Phase, l.Goal.Reframe),
		ProgressSummary:            progress,
		NextMessage:                l.NextAction.Meaning(),
		UnresolvedDispatchAttempts: item.UnresolvedDispatchAttemptIDs,
	}}, nil
}

func narrate(item *record.QueueItem) string {
	switch sent := item.DispatchAttempts; {
	case item.Status == vocab.QueueStatusObserved:
		return "Its result was reported: " + cmp.Or(item.Summary, strings.Join(item.ObservedEvidenceRefs, ", "))
	case item.Status == vocab.QueueStatusBlocked:
		return "It was set aside: " + item.BlockerReason
	case len(sent) > 0:
		return fmt.Sprintf("It was sent to %s, and no result has been seen.", sent[len(sent)-1].Executor)
	}
	return "It is queued and has not been sent to anyone."
}
