package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/env"
	"omh/runtime/settings"
	"omh/runtime/store"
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
	err = newIndex(w.Home, p.ledger(m.Scope)).amend(w.Store, func(rows []row) ([]*record.MemoryCandidate, error) {
		alike := similar(m, rows)
		for _, h := range alike {
			if old, err := h.read(w.Home); err == nil && isLive(h.row, w.Stamp()) && identity(old) == identity(m) {
				m, result.Reason = old, "it is on record already"
				return nil, nil
			}
		}
		m.Safety, result.Captured = screen(m, len(alike) > 0), true
		if result.AutoApproved = mode.AutoApproveSafe && m.Safety.ReviewReasons == nil; result.AutoApproved {
			return []*record.MemoryCandidate{m}, decide(m, vocab.MemoryEventApprove, record.MemoryVerdict{By: string(mode.Mode), At: w.Stamp()})
		}
		return []*record.MemoryCandidate{m}, nil
	})
	if result.Candidate, result.Record = m, handle(m); result.Record == nil {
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
		CandidateID: "cand_" + check.RandomHex(16), Revision: 1, Status: policy.MemoryReview.Initial, CreatedAt: r.Stamp(),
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
	p, err := findProject(r.Dir)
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

func isLive(r *row, now check.Time) bool {
	return r.state == vocab.MemoryStatePendingReview || r.state == vocab.MemoryStateApproved && r.lapse(now) == ""
}

// identity is equal for two memories when capturing the second would add nothing.
func identity(m *record.MemoryCandidate) string {
	days := func(n *int) int { return *cmp.Or(n, new(0)) }
	return fmt.Sprintln(strings.ToLower(m.Summary), m.Content, m.Tags, m.RecordType, m.Scope, m.Observer, m.Observed,
		days(m.TTL.TTLDays), days(m.Staleness.StaleAfterDays))
}

// Approved is a memory that a person has approved elsewhere.
type Approved struct {
	// Capture says what `omh memory capture` would be told. Start from [Defaults].
	Capture op.MemoryCaptureArgs
	// By and At say who approved it and when. Its clocks run from then, or from now if At is empty.
	By string
	At check.Time
}

// Defaults returns the arguments of a capture with nothing but a summary.
func Defaults(summary string) op.MemoryCaptureArgs {
	args := op.MemoryCaptureArgs{Summary: summary}
	check.SetDefaults(&args)
	return args
}

// Import adds approved memories to the project that w.Dir is in, whatever the mode, and
// returns how many were new. It can be repeated: what is on record in any state is passed
// over. One that capture would refuse, such as a secret, is reported in skipped.
func Import(w *env.Writer, memories []Approved) (added int, skipped []error, err error) {
	p, err := claim(w)
	if err != nil {
		return 0, nil, err
	}
	byLedger := map[string][]*record.MemoryCandidate{}
	for i, a := range memories {
		m, err := propose(&w.Reader, &a.Capture)
		if err == nil {
			m.CandidateID, m.Safety = "cand_"+check.Digest(identity(m))[:16], screen(m, false)
			verdict := record.MemoryVerdict{By: cmp.Or(a.By, "import"), At: cmp.Or(a.At, w.Stamp())}
			err = cmp.Or(decide(m, vocab.MemoryEventApprove, verdict), check.Scrub(m))
		}
		if err != nil {
			skipped = append(skipped, fmt.Errorf("memory %d: %w", i+1, err))
			continue
		}
		byLedger[p.ledger(m.Scope)] = append(byLedger[p.ledger(m.Scope)], m)
	}
	for key, fresh := range byLedger {
		err := newIndex(w.Home, key).amend(w.Store, func(rows []row) ([]*record.MemoryCandidate, error) {
			known := map[string]bool{}
			for i := range rows {
				known[rows[i].id] = true
			}
			fresh = slices.DeleteFunc(fresh, func(m *record.MemoryCandidate) bool {
				repeated := known[m.CandidateID]
				known[m.CandidateID] = true
				return repeated
			})
			return fresh, nil
		})
		if err != nil {
			return added, skipped, err
		}
		added += len(fresh)
	}
	return added, skipped, nil
}

// MemoryTool implements op.MemoryHandler. It offers the model no way to approve.
func (a Area) MemoryTool(w *env.Writer, args *op.MemoryToolArgs) (*record.MemoryToolResult, error) {
	var result record.MemoryToolResult
	var err error
	switch args.Action {
	case vocab.MemoryToolActionRecall:
		result.Recall, err = Pack(&w.Reader, args.Text, vocab.ExecutorHermes)
	case vocab.MemoryToolActionStatus:
		result.Status, err = a.MemoryStatus(&w.Reader, nil)
	case vocab.MemoryToolActionCapture:
		capture := Defaults(args.Text)
		capture.Type, capture.Tags, capture.Source, capture.SourceRef = args.Type, args.Tags, "model", w.Session
		result.Capture, err = a.MemoryCapture(w, &capture)
	}
	return &result, err
}
