// Package decisions keeps the blocked-work records: what each gate decided about a request,
// allows included, so that "why was this blocked?" has an answer after the turn has ended.
package decisions

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/chain"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Fingerprint digests the shape of a request: which fields are set, how long its lists are,
// and its vocabulary words. No text of the caller's goes in, so guessing cannot invert it.
func Fingerprint(request codec.Record) string {
	return codec.Digest(strings.Join(slices.Sorted(slices.Values(shape("", reflect.ValueOf(request)))), "\n"))
}

func shape(path string, v reflect.Value) (parts []string) {
	v = reflect.Indirect(v)
	switch {
	case !v.IsValid() || v.IsZero():
	case v.Kind() == reflect.Struct:
		for _, f := range codec.Fields(v.Type()) {
			parts = append(parts, shape(path+"."+f.Name, f.Of(v))...)
		}
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, shape(path, v.Index(i))...)
		}
	case v.Type().PkgPath() == reflect.TypeFor[vocab.Basis]().PkgPath():
		parts = append(parts, path+"="+v.String())
	default:
		parts = append(parts, path)
	}
	return parts
}

// Link returns a record's place in its chain: that of its run, or of its shape of request if it has none.
func Link(d *record.BlockedWork) chain.Link {
	subject := cmp.Or(d.RunID, fmt.Sprintf("request-%.24s", d.RequestFingerprint))
	return chain.Link{ID: d.RecordID, Subject: subject, Supersedes: d.SupersedesRecordRef}
}

// Record stores a decision. It needs Source, Outcome and RequestFingerprint, and for a block ReasonCode
// and Recovery; the rest is filled in. The same decision twice in one second is stored once.
func Record(w *env.Writer, d *record.BlockedWork) error {
	d.RecordID = "decision-" + codec.RandomHex(16)
	d.DecidedAt = w.Stamp()
	d.Enforced = !slices.Contains(policy.WatchingSources, string(d.Source))
	d.WorkClaim = policy.OutcomeClaimsRow(d.Outcome).WorkClaim
	if err := codec.Scrub(d); err != nil {
		return fmt.Errorf("the decision was not stored: %w", err)
	}
	ledger, key := registry.BlockedWorkRecords, Link(d).Subject
	return ledger.Decide(w.Store, key, func() ([]*record.BlockedWork, error) {
		recent, faults := ledger.Tail(w.Home, key, 1)
		for _, last := range recent {
			if isRepeat(*d, *last) {
				return nil, nil
			}
			d.SupersedesRecordRef = last.RecordID
		}
		return []*record.BlockedWork{d}, store.Unreadable(faults)
	})
}

func isRepeat(d, last record.BlockedWork) bool {
	d.RecordID, d.SupersedesRecordRef = last.RecordID, last.SupersedesRecordRef
	return d == last
}
