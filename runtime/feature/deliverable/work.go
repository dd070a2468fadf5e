// Package deliverable runs work cards: the stages of work that is not coding, each with the evidence
// that it needs. The kinds and their stages are in core/steps, and nothing here is about one kind.
package deliverable

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the work commands.
type Area struct{}

// WorkStart implements op.DeliverableHandler.
func (Area) WorkStart(w *env.Writer, args *op.WorkStartArgs) (*record.WorkStatus, error) {
	id := cmp.Or(args.CardID, string(args.Kind)+"-"+codec.RandomHex(6))
	card := &record.WorkCard{CardID: id, Kind: args.Kind, Title: args.Title, CreatedAt: w.Stamp()}
	if err := registry.WorkCards.Create(w.Store, id, card); errors.Is(err, store.ErrExists) {
		return nil, fmt.Errorf("%w; see it with `omh work status %s`, or choose another --id", err, id)
	} else if err != nil {
		return nil, err
	}
	return statusOf(card, nil), nil
}

// WorkObserve implements op.DeliverableHandler.
func (Area) WorkObserve(w *env.Writer, args *op.WorkObserveArgs) (*record.WorkStatus, error) {
	var changed map[string]string
	add := func(card *record.WorkCard) error {
		card.CompletedAt = ""
		if err := observe(&w.Reader, card, args); err != nil {
			return err
		}
		changed = changedFiles(card)
		if err := requireObserved(statusOf(card, changed), args); err != nil {
			return err
		}
		if args.Complete {
			card.CompletedAt = w.Stamp()
		}
		return nil
	}
	card, replayed, err := registry.WorkCards.Update(w.Store, args.CardID, w.Guard, add)
	if err != nil {
		return nil, err
	}
	if replayed {
		changed = changedFiles(card)
	}
	return statusOf(card, changed), nil
}

// WorkStatus implements op.DeliverableHandler.
func (Area) WorkStatus(r *env.Reader, args *op.WorkStatusArgs) (*record.WorkStatus, error) {
	card, err := registry.WorkCards.Get(r.Home, args.CardID)
	if err != nil {
		return nil, err
	}
	changed := changedFiles(card)
	return statusOf(card, changed), env.Verdict(len(changed) == 0)
}

// WorkList implements op.DeliverableHandler.
func (Area) WorkList(r *env.Reader, args *op.WorkListArgs) (*record.WorkList, error) {
	cards, faults := registry.WorkCards.List(r.Home)
	cards = slices.DeleteFunc(cards, func(c *record.WorkCard) bool { return args.Kind != "" && c.Kind != args.Kind })
	slices.SortStableFunc(cards, func(a, b *record.WorkCard) int { return cmp.Compare(b.CreatedAt, a.CreatedAt) })
	list := &record.WorkList{Total: len(cards), Errors: store.Messages(faults)}
	for _, card := range cards[:min(args.Limit, len(cards))] {
		list.Cards = append(list.Cards, statusOf(card, changedFiles(card)).WorkSummary)
	}
	return list, env.Verdict(len(faults) == 0)
}
