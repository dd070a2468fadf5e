package audit

import (
	"cmp"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A loader reads the records under one key of a ledger.
type loader[T any] func(home store.Reader, key string) ([]*T, []*store.Fault)

// withReceipts reads the events of a run that have a receipt, and passes quickly over the rest.
func withReceipts(home store.Reader, run string) ([]*record.Observation, []*store.Fault) {
	return registry.RunEvents.Mentioning(home, run, "receipt_id")
}

// each passes visit the records of a ledger, one key at a time: under the given key, or under all.
func each[T any](
	home store.Reader, ledger store.Layout, load loader[T],
	key string, health *record.LedgerHealth, visit func([]*T),
) {
	keys := []string{key}
	if key == "" {
		var err error
		if keys, err = ledger.Keys(home); err != nil {
			health.StoreErrors = append(health.StoreErrors, err.Error())
		}
	}
	type read struct {
		values []*T
		faults []*store.Fault
	}
	readOne := func(key string) read {
		values, faults := load(home, key)
		return read{values, faults}
	}
	for _, one := range store.Each(keys, readOne) {
		health.StoreErrors = last(append(health.StoreErrors, store.Messages(one.faults)...), policy.ListedFaults)
		visit(one.values)
	}
	health.StoreOK = len(health.StoreErrors) == 0
}

// latest returns the last rows by time. Rows of the same second keep their order.
func latest[T any](rows []T, limit int, at func(T) codec.Time) []T {
	slices.SortStableFunc(rows, func(a, b T) int { return cmp.Compare(at(a), at(b)) })
	return last(rows, limit)
}

// Receipts lists the receipts of one run, or of all.
func Receipts(r *env.Reader, run string, limit int) (*record.ReceiptList, error) {
	list := &record.ReceiptList{RunID: run}
	if run != "" {
		status, err := runs.Status(r, run)
		if err != nil {
			return nil, err
		}
		list.ExternalEffects = &status.ExternalEffects
	}
	health := &list.LedgerHealth
	each(r.Home, registry.RunEvents.Layout, withReceipts, run, health, func(journal []*record.Observation) {
		for _, receipt := range claims.Receipts(claims.Evidence{Events: journal}) {
			list.Receipts = append(list.Receipts, *receipt)
		}
	})
	list.ReceiptCount = len(list.Receipts)
	list.Receipts = latest(list.Receipts, limit, func(r record.EffectReceipt) codec.Time { return r.ObservedAt })
	return list, nil
}

// Approvals lists the answers given for one run or chat session, or for all.
func Approvals(r *env.Reader, work string, limit int) *record.ApprovalList {
	list := &record.ApprovalList{RunID: work, ExpiresAfterSeconds: int(policy.ApprovalLifetime.Seconds())}
	var key string
	if work != "" {
		key = approvals.Key(work)
	}
	ledger := registry.ApprovalReceipts
	each(r.Home, ledger.Layout, ledger.All, key, &list.LedgerHealth, func(receipts []*record.ApprovalReceipt) {
		for _, receipt := range receipts {
			refusal := approvals.Lapse(receipts, receipt, r.Now)
			list.Receipts = append(list.Receipts, record.ApprovalRow{
				ReceiptID: receipt.ReceiptID, ApprovalTerms: receipt.ApprovalTerms,
				Decision: receipt.Decision, DecidedAt: receipt.DecidedAt,
				Live: refusal == "", Refusal: refusal,
			})
		}
	})
	list.ReceiptCount = len(list.Receipts)
	list.Receipts = latest(list.Receipts, limit, func(r record.ApprovalRow) codec.Time { return r.DecidedAt })
	return list
}

// Decisions lists the decisions about one run, or all, each with its explanation.
func Decisions(home store.Reader, run string, onlyBlocked bool, limit int) *record.DecisionHistory {
	history := &record.DecisionHistory{RunID: run}
	ledger := registry.BlockedWorkRecords
	each(home, ledger.Layout, ledger.All, run, &history.LedgerHealth, func(decided []*record.BlockedWork) {
		for i, d := range decided {
			history.DecisionCount++
			if d.Outcome == vocab.DecisionOutcomeBlocked {
				history.BlockedCount++
			} else if onlyBlocked {
				continue
			}
			history.Entries = append(history.Entries, record.DecisionRow{
				RecordID: d.RecordID, DecidedAt: d.DecidedAt, RunID: d.RunID, Source: d.Source, Enforced: d.Enforced,
				Outcome: d.Outcome, WorkClaim: d.WorkClaim, ReasonCode: d.ReasonCode, Recovery: d.Recovery,
				Superseded: i < len(decided)-1, Explanation: explain(d),
			})
		}
	})
	history.Entries = latest(history.Entries, limit, func(d record.DecisionRow) codec.Time { return d.DecidedAt })
	return history
}

func explain(d *record.BlockedWork) string {
	source, _, _ := strings.Cut(strings.TrimSuffix(d.Source.Meaning(), "."), ",")
	if d.ReasonCode == "" {
		return source + ": " + d.Outcome.Meaning()
	}
	text := source + ": " + strings.ReplaceAll(d.ReasonCode, "_", " ")
	if correction := vocab.PreflightReason(d.ReasonCode).Meaning(); correction != "" {
		return text + "; " + correction + "."
	}
	return strings.TrimSpace(text + ". " + d.Recovery.Meaning())
}
