package memory

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

func loadPolicy(home store.Reader) (record.MemoryPolicy, error) {
	chosen, err := settings.Load(home)
	if err != nil {
		return record.MemoryPolicy{}, err
	}
	mode := chosen.MemoryMode
	return record.MemoryPolicy{
		Mode:            mode,
		CaptureEnabled:  mode != vocab.MemoryModeOff,
		RecallEnabled:   mode != vocab.MemoryModeOff,
		ReviewRequired:  mode == vocab.MemoryModeReviewFirst,
		AutoApproveSafe: mode == vocab.MemoryModeAutoSafe,
	}, nil
}

// Defaults returns the arguments of a capture with nothing but a summary.
func Defaults(summary string) op.MemoryCaptureArgs {
	args := op.MemoryCaptureArgs{Summary: summary}
	codec.SetDefaults(&args)
	return args
}

// Capture proposes a memory for the project that w.Dir is in. When memory is off, the error is env.ErrNegative.
func Capture(w *env.Writer, args *op.MemoryCaptureArgs) (*record.MemoryCapture, error) {
	mode, err := loadPolicy(w.Home)
	if err != nil {
		return nil, err
	}
	result := &record.MemoryCapture{Policy: mode}
	if !mode.CaptureEnabled {
		result.Reason = "project memory is off"
		result.NextAction = "omh setup --memory-mode review-first"
		return result, env.ErrNegative
	}
	l, err := Open(&w.Reader)
	if err != nil {
		return nil, err
	}
	m, err := l.propose(&w.Reader, args)
	if err != nil {
		return nil, err
	}
	l, err = openForWriting(w)
	if err != nil {
		return nil, err
	}
	if m.Scope.Kind == vocab.MemoryScopeKindProject {
		m.Scope.Ref = l.Identity() // the project may just have got its key
	}
	m.Files = l.filesNamed(w.Dir, m)
	err = l.index(isGlobal(m)).amend(w.Store, func() ([]*note, error) { return l.add(w, m, result) })
	if err != nil {
		return nil, err
	}
	result.Record = recordOf(result.Candidate)
	if result.Record == nil {
		result.ApprovalCode = codeOf(result.Candidate)
		result.NextAction = fmt.Sprintf(
			"to keep it, the user types `/omh approve %s` in Hermes, or runs `omh memory approve %s` in %s",
			result.ApprovalCode, result.Candidate.CandidateID, l.root)
	}
	return result, nil
}

// add returns what to append for a proposed memory, and says so in result. It runs under the ledger's lock.
func (l *Library) add(w *env.Writer, m *note, result *record.MemoryCapture) ([]*note, error) {
	wanted := hashOf(identity(m))
	same, err := l.choose(func(r *row) bool { return r.identity == wanted && isLive(r, w.Now) })
	if err != nil {
		return nil, err
	}
	if len(same) > 0 {
		result.Candidate = same[0]
		result.Reason = "it is on record already"
		return nil, nil
	}
	alike, err := l.nearDuplicates(m)
	if err != nil {
		return nil, err
	}
	opposed, err := l.conflictsOf(m, w.Now)
	if err != nil {
		return nil, err
	}
	m.Safety = screen(m, len(alike)+len(opposed) > 0)
	result.Candidate = m
	result.Captured = true
	result.AutoApproved = result.Policy.AutoApproveSafe && m.Safety.ReviewReasons == nil
	if result.AutoApproved {
		err = decide(m, vocab.MemoryEventApprove, record.MemoryVerdict{By: string(result.Policy.Mode), At: w.Stamp()})
	}
	return []*note{m}, err
}

// propose builds a candidate. It writes nothing, so all that can be refused is refused here.
func (l *Library) propose(r *env.Reader, args *op.MemoryCaptureArgs) (*note, error) {
	scope, err := l.scope(args.MemoryScopeArgs)
	if err != nil {
		return nil, err
	}
	m := &note{
		CandidateID: "cand_" + codec.RandomHex(16),
		Revision:    1,
		Status:      policy.MemoryReview.Initial,
		CreatedAt:   r.Stamp(),
		MemoryText: record.MemoryText{
			RecordType: args.Type, Summary: args.Summary, Content: args.Content, Tags: args.Tags,
		},
		Scope:          scope,
		Source:         args.Source,
		SourceRef:      args.SourceRef,
		SourceClass:    args.SourceClass,
		DerivedFrom:    args.DerivedFrom,
		Observer:       args.Observer,
		Observed:       args.Observed,
		RetentionClass: args.RetentionClass,
		TTL:            record.MemoryTTL{TTLDays: args.TTLDays},
		Staleness:      record.MemoryStaleness{StaleAfterDays: args.StaleAfterDays},
	}
	switch m.RetentionClass {
	case vocab.MemoryRetentionVolatile:
		m.TTL.TTLDays = cmp.Or(m.TTL.TTLDays, new(policy.MemoryVolatileDays))
	case vocab.MemoryRetentionStandard:
		m.Staleness.StaleAfterDays = cmp.Or(m.Staleness.StaleAfterDays, new(policy.MemoryStaleDays))
	case vocab.MemoryRetentionDurable:
	}
	return m, admit(&m.MemoryText)
}

func isLive(r *row, now time.Time) bool {
	isCurrent := r.state() == vocab.MemoryStateApproved && r.outOfDate(now) == ""
	return isCurrent || r.state() == vocab.MemoryStatePendingReview
}

// identity is equal for two memories when capturing the second would add nothing.
func identity(m *note) string {
	days := func(n *int) int { return *cmp.Or(n, new(0)) }
	return fmt.Sprintln(strings.ToLower(m.Summary), m.Content, m.Tags, m.RecordType, m.Scope, m.Observer, m.Observed,
		days(m.TTL.TTLDays), days(m.Staleness.StaleAfterDays))
}
