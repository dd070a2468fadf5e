package memory

import (
	"cmp"
	"errors"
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
	s, err := settings.Load(home)
	if err != nil {
		return record.MemoryPolicy{}, err
	}
	on := s.MemoryMode != vocab.MemoryModeOff
	return record.MemoryPolicy{
		Mode: s.MemoryMode, CaptureEnabled: on, RecallEnabled: on,
		ReviewRequired: s.MemoryMode == vocab.MemoryModeReviewFirst, AutoApproveSafe: s.MemoryMode == vocab.MemoryModeAutoSafe,
	}, nil
}

// MemoryCapture implements op.MemoryHandler.
func (Area) MemoryCapture(w *env.Writer, args *op.MemoryCaptureArgs) (*record.MemoryCapture, error) {
	mode, err := loadPolicy(w.Home)
	if err != nil {
		return nil, err
	}
	result := &record.MemoryCapture{Policy: mode}
	if !mode.CaptureEnabled {
		result.Reason, result.NextAction = "project memory is off", "omh setup --memory-mode review-first"
		return result, env.ErrNegative
	}
	if err := readStdin(&w.Reader, args); err != nil {
		return nil, err
	}
	m, err := propose(&w.Reader, args)
	if err != nil {
		return nil, err
	}
	p, err := claim(w)
	if err != nil {
		return nil, err
	}
	p.adopt(m)
	s := shelfOf(w.Home, p)
	err = s.index(isGlobal(m)).amend(w.Store, func() ([]*record.MemoryCandidate, error) {
		wanted := markOf(identity(m))
		same, err := s.choose(func(r *row) bool { return r.identity == wanted && isLive(r, w.Now) })
		if len(same) > 0 {
			m, result.Reason = same[0], "it is on record already"
			return nil, nil
		}
		alike, alikeErr := s.similar(m)
		if err = cmp.Or(err, alikeErr); err != nil {
			return nil, err
		}
		m.Safety, result.Captured = screen(m, len(alike) > 0), true
		if result.AutoApproved = mode.AutoApproveSafe && m.Safety.ReviewReasons == nil; result.AutoApproved {
			err = decide(m, vocab.MemoryEventApprove, record.MemoryVerdict{By: string(mode.Mode), At: w.Stamp()})
		}
		return []*record.MemoryCandidate{m}, err
	})
	if result.Candidate, result.Record = m, recordOf(m); result.Record == nil {
		result.NextAction = "to keep it, the user runs `omh memory approve " + m.CandidateID + "` in " + p.root
	}
	return result, err
}

func readStdin(r *env.Reader, args *op.MemoryCaptureArgs) (err error) {
	switch {
	case !args.Stdin:
	case args.Summary == "":
		args.Summary, err = r.ReadText("-")
	case args.Content == "":
		args.Content, err = r.ReadText("-")
	default:
		err = errors.New("--stdin and --content both give the content; use one")
	}
	return err
}

// propose builds a candidate. It writes nothing, so all that can be refused is refused here.
func propose(r *env.Reader, args *op.MemoryCaptureArgs) (*record.MemoryCandidate, error) {
	m := &record.MemoryCandidate{
		CandidateID: "cand_" + codec.RandomHex(16), Revision: 1, Status: policy.MemoryReview.Initial, CreatedAt: r.Stamp(),
		MemoryText: record.MemoryText{RecordType: args.Type, Summary: args.Summary, Content: args.Content, Tags: args.Tags},
		Source:     args.Source, SourceRef: args.SourceRef, SourceClass: args.SourceClass, DerivedFrom: args.DerivedFrom,
		Observer: args.Observer, Observed: args.Observed, RetentionClass: args.RetentionClass,
		TTL: record.MemoryTTL{TTLDays: args.TTLDays}, Staleness: record.MemoryStaleness{StaleAfterDays: args.StaleAfterDays},
	}
	switch m.RetentionClass {
	case vocab.MemoryRetentionVolatile:
		m.TTL.TTLDays = cmp.Or(m.TTL.TTLDays, new(policy.MemoryVolatileDays))
	case vocab.MemoryRetentionStandard:
		m.Staleness.StaleAfterDays = cmp.Or(m.Staleness.StaleAfterDays, new(policy.MemoryStaleDays))
	case vocab.MemoryRetentionDurable:
	}
	p, err := findProject(r)
	if err == nil {
		m.Scope, err = p.scope(args.MemoryScopeArgs)
	}
	return m, cmp.Or(err, admit(&m.MemoryText))
}

// adopt gives a candidate the project's key, which claiming the project may have changed.
func (p project) adopt(m *record.MemoryCandidate) {
	if m.Scope.Kind == vocab.MemoryScopeKindProject {
		m.Scope, _ = p.scope(record.MemoryScopeArgs{ScopeKind: m.Scope.Kind})
	}
}

func isLive(r *row, now time.Time) bool {
	return r.state() == vocab.MemoryStatePendingReview || r.state() == vocab.MemoryStateApproved && r.lapse(now) == ""
}

// identity is equal for two memories when capturing the second would add nothing.
func identity(m *record.MemoryCandidate) string {
	days := func(n *int) int { return *cmp.Or(n, new(0)) }
	return fmt.Sprintln(strings.ToLower(m.Summary), m.Content, m.Tags, m.RecordType, m.Scope, m.Observer, m.Observed,
		days(m.TTL.TTLDays), days(m.Staleness.StaleAfterDays))
}
