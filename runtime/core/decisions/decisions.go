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
)

// Fingerprint digests the shape of a request: which fields are set, how long its lists are,
// and its vocabulary words. No text of the caller's goes in, so guessing cannot invert it.
func Fingerprint(request codec.Record) string {
	return codec.Digest(strings.Join(slices.Sorted(slices.Values(shape("", reflect.ValueOf(request)))), "\n"))
}

func shape(path string, v reflect.Value) (parts []string) {
	switch v = reflect.Indirect(v); {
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
	return chain.Link{ID: d.RecordID, Subject: cmp.Or(d.RunID, fmt.Sprintf("request-%.24s", d.RequestFingerprint)), Supersedes: d.SupersedesRecordRef}
}

// Record stores a decision. It needs Source, Outcome and RequestFingerprint, and for a block
// ReasonCode and Recovery; the id, time, enforcement and work claim are filled in. The same
// decision twice in one second is stored once. A failure is also noted in the sidecar.
func Record(w *env.Writer, d *record.BlockedWork) error {
	d.DecidedAt = w.Stamp()
	d.Enforced = slices.Index(vocab.DecisionSourceValues, d.Source) < slices.Index(vocab.DecisionSourceValues, vocab.DecisionSourcePluginHookObservation)
	for _, row := range policy.OutcomeClaims {
		if row.Outcome == d.Outcome {
			d.WorkClaim = row.WorkClaim
		}
	}
	d.RecordID, d.SupersedesRecordRef = "decision-"+codec.RandomHex(16), ""
	subject := Link(d).Subject
	err := codec.Scrub(d)
	if err == nil {
		err = registry.BlockedWorkRecords.ExtendFromRecent(w.Store, subject, 1, func(recent []*record.BlockedWork) ([]*record.BlockedWork, error) {
			for _, head := range recent {
				again := *d
				if again.RecordID, again.SupersedesRecordRef = head.RecordID, head.SupersedesRecordRef; again == *head {
					*d = again
					return nil, nil
				}
				d.SupersedesRecordRef = head.RecordID
			}
			return []*record.BlockedWork{d}, nil
		})
	}
	if err != nil {
		return fmt.Errorf("the decision was not stored: %w", chain.Failed(w.Store, registry.BlockedWorkMintFailures, w.Now, subject, err))
	}
	return nil
}
