package fanout

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// CodingFanoutShow implements op.FanoutHandler.
func (Area) CodingFanoutShow(r *env.Reader, args *op.CodingFanoutShowArgs) (*record.FanoutBoard, error) {
	f, err := open(r, args.FanoutID)
	if err != nil {
		return nil, err
	}
	board := &record.FanoutBoard{FanoutID: f.FanoutID, MergeOrder: f.MergePlan.MergeOrder}
	board.Units = map[string]record.BoardUnit{}
	for _, u := range f.Units {
		row := record.BoardUnit{UnitID: u.UnitID, ObservedRunStatus: vocab.UnitRunStatusNotObserved, RunRef: u.RunRef}
		run, journal, err := runs.Get(r, u.RunRef)
		if err == nil {
			row.ObservedRunStatus = unitRunStatus(run.Status)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		row.EventCount = len(journal.Events)
		for i, e := range journal.Events {
			row.LatestObservedEvent = e.Event
			if args.Full || i >= row.EventCount-args.Limit {
				board.Events = append(board.Events, record.BoardEvent{
					UnitID: u.UnitID, Event: e.Event, Status: e.Status, Basis: e.Basis, ObservedAt: e.ObservedAt,
				})
			}
		}
		board.Units[u.UnitID] = row
	}
	return board, nil
}

func unitRunStatus(status vocab.RunStatus) vocab.UnitRunStatus {
	return cmp.Or(map[vocab.RunStatus]vocab.UnitRunStatus{
		vocab.RunStatusPrepared:  vocab.UnitRunStatusPrepared,
		vocab.RunStatusStarted:   vocab.UnitRunStatusStarted,
		vocab.RunStatusCompleted: vocab.UnitRunStatusCompleted,
		vocab.RunStatusBlocked:   vocab.UnitRunStatusBlocked,
		vocab.RunStatusFailed:    vocab.UnitRunStatusFailed,
		vocab.RunStatusCancelled: vocab.UnitRunStatusCancelled,
	}[status], vocab.UnitRunStatusUnknown)
}

// CodingFanoutBrief implements op.FanoutHandler.
func (Area) CodingFanoutBrief(r *env.Reader, args *op.CodingFanoutBriefArgs) (*record.FanoutBrief, error) {
	brief := &record.FanoutBrief{NextAction: "Split a goal into units with `omh coding fanout prepare`."}
	add := func(id string) (*record.FanoutStatus, error) {
		status, err := Area{}.CodingFanoutStatus(r, &op.CodingFanoutStatusArgs{ID: id})
		if err == nil {
			brief.Fanouts = append(brief.Fanouts, record.FanoutLine{FanoutID: id, Summary: status.Summary})
			brief.NextAction = "See the units of one with `omh coding fanout brief " + id + "`."
		}
		return status, err
	}
	if args.FanoutID == "" {
		ids, err := registry.FanoutContracts.Keys(r.Home)
		for _, id := range ids {
			if _, err := add(id); err != nil {
				brief.Warnings = append(brief.Warnings, err.Error())
			}
		}
		return brief, err
	}
	status, err := add(args.FanoutID)
	if err != nil {
		return nil, err
	}
	for _, u := range status.Units {
		brief.Units = append(brief.Units, unitLine(&u, r.Now))
	}
	brief.NextAction = status.NextAction
	return brief, nil
}

func unitLine(u *record.UnitStatus, now time.Time) record.UnitLine {
	const unknown = "unknown"
	line := record.UnitLine{
		UnitID: u.UnitID, Owner: strings.TrimSpace(string(u.Owner) + " " + u.Model), State: string(u.Phase),
		Elapsed: unknown, Tokens: unknown, Cost: unknown,
	}
	if u.Phase == vocab.UnitPhaseEnded {
		line.State = cmp.Or(string(u.Reason), "verified")
		now = u.FinishedAt.Time()
	}
	if u.StartedAt != "" && u.Phase != vocab.UnitPhaseUnknown {
		line.Elapsed = max(0, now.Sub(u.StartedAt.Time())).Round(time.Second).String()
	}
	if used := u.Usage; used != nil {
		if used.InputTokens != nil && used.OutputTokens != nil {
			line.Tokens = strconv.Itoa(*used.InputTokens + *used.OutputTokens)
		}
		if used.CostUSD != nil {
			line.Cost = fmt.Sprintf("$%.4f", *used.CostUSD)
		}
	}
	return line
}
