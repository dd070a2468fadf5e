package audit

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A viewer puts stored records into a result.
type viewer struct {
	*env.Reader
	limit  int
	redact bool
}

// Show returns all that is stored about a run, with the last records of each ledger, or all when limit is 0.
func Show(r *env.Reader, id string, limit int) (*record.RunDetail, error) {
	return viewer{Reader: r, limit: limit}.run(runs.NewGetter(r), id)
}

// clean readies a stored record to be shown. It was scrubbed when it was stored, but may have been edited since.
func (v viewer) clean(r codec.Record) codec.Record {
	if v.redact {
		codec.Conceal(r)
	} else {
		_ = codec.Scrub(r) // it was valid when it was read
	}
	return r
}

// faults passes messages on. Redacted, they keep only the file, since a cause can quote what is in it.
func (v viewer) faults(messages ...string) []string {
	if !v.redact {
		return messages
	}
	hidden := make([]string, len(messages))
	for i, message := range messages {
		hidden[i] = codec.Redacted
		if rest, inHome := strings.CutPrefix(message, v.Home.Root); inHome {
			file, _, _ := strings.Cut(rest[1:], ": ")
			hidden[i] = file + " cannot be read"
		}
	}
	return hidden
}

func (v viewer) run(get runs.Getter, id string) (*record.RunDetail, error) {
	run, evidence, err := get(id)
	if err != nil {
		return nil, err
	}
	detail := v.detail(evidence, registry.Runs.Layout, id)
	detail.Run = run
	v.clean(run)
	return detail, nil
}

func (v viewer) detail(e claims.Evidence, main store.Layout, id string) *record.RunDetail {
	// Which reviewer said what, and of which tree, is lost with the names, so the status comes first.
	status, receipts := claims.Status(e), claims.Receipts(e)
	detail := &record.RunDetail{Lifecycle: &status.RunLifecycle, Errors: v.faults(e.Warnings...)}
	for _, o := range last(e.Events, v.limit) {
		v.clean(o)
		detail.JournalEvents = append(detail.JournalEvents, *o)
		line := record.RunLogLine{Timestamp: o.ObservedAt, Event: o.Event, Level: vocab.LogLevelInfo}
		line.Message = claims.Describe(o)
		if claims.IsVerdict(o.Status) && o.Status != vocab.ObservationStatusObserved {
			line.Level = vocab.LogLevelWarning
		}
		detail.Events = append(detail.Events, line)
	}
	shown, total := len(detail.Events), len(e.Events)
	detail.History = record.HistoryCount{Shown: shown, Omitted: total - shown, Total: total}
	for _, receipt := range last(receipts, v.limit) {
		v.clean(receipt)
		detail.ExternalEffectReceipts = append(detail.ExternalEffectReceipts, *receipt)
	}
	if !v.redact { // these repeat the journal's free text
		detail.RunSubjects = subjects(e, status)
	}
	if e.Progress != nil {
		detail.Records = map[string][]codec.Document{"executor_progress": {codec.Embed(v.clean(e.Progress))}}
	}
	for _, family := range Beside(main) {
		v.attach(detail, family, id)
	}
	return detail
}

func subjects(e claims.Evidence, status *record.DelegatedStatus) (s record.RunSubjects) {
	for _, o := range e.Events {
		switch o.Event { //nolint:exhaustive // The other events belong to no subject.
		case vocab.JournalEventWrapperReported, vocab.JournalEventExecutorDispatchObserved:
			s.Wrapper = &status.Wrapper
		case vocab.JournalEventDelegationReported, vocab.JournalEventExecutorResultObserved:
			s.Delegation = claims.Delegation(status)
		case vocab.JournalEventReviewResultObserved:
			s.Review = &status.Review
		case vocab.JournalEventCIResultObserved:
			s.CI = &status.CI
		case vocab.JournalEventMergeGateObserved:
			s.Merge = &status.Merge
		}
	}
	return s
}

// attach adds another area's file: under its own name if the result has such a key, and else under "records".
func (v viewer) attach(detail *record.RunDetail, family store.Family, id string) {
	ours := []store.Family{registry.Runs, registry.RunEvents}
	if slices.Contains(ours, family) {
		return
	}
	file := v.file(family, id, nil)
	detail.Errors = append(detail.Errors, file.Errors...)
	if len(file.Records) == 0 {
		return
	}
	_, name, _ := strings.Cut(family.Where().Pattern, "*/")
	name = strings.TrimSuffix(name, path.Ext(name))
	key := codec.Lookup(reflect.ValueOf(detail), name)
	if key.IsValid() && key.Type() == reflect.TypeFor[codec.Document]() {
		key.Set(reflect.ValueOf(file.Records[0]))
		return
	}
	if detail.Records == nil {
		detail.Records = map[string][]codec.Document{}
	}
	detail.Records[name] = file.Records
}

// file returns the last records of one file, of those that are wanted.
func (v viewer) file(family store.Family, key string, wanted func(codec.Record) bool) *record.StoredFile {
	file := &record.StoredFile{Path: strings.Replace(family.Where().Pattern, "*", key, 1)}
	faults := family.Visit(v.Home, key, func(r codec.Record) {
		if wanted == nil || wanted(r) {
			file.Records = last(append(file.Records, codec.Embed(v.clean(r))), v.limit)
		}
	})
	file.Errors = v.faults(store.Messages(faults)...)
	return file
}
