package memory

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// A Decision is what a person says about one memory.
type Decision struct {
	Target     record.MemoryTarget
	Event      vocab.MemoryEvent
	By, Reason string
	// With an approval, Replace retires the memories that this one contradicts, and KeepBoth says that they
	// hold as well. With neither, they stay and are shown as in conflict.
	Replace, KeepBoth bool
}

// Decide stores a decision.
func (l *Library) Decide(w *env.Writer, d Decision) (*record.MemoryDecision, error) {
	m, err := l.find(d.Target.CandidateID)
	if err != nil {
		return nil, err
	}
	result := &record.MemoryDecision{Decision: vocab.MemoryOutcomeRejected}
	err = l.index(isGlobal(m)).amend(w.Store, func() (changed []*note, err error) {
		m, err = l.find(d.Target.CandidateID) // again, as it is under the lock
		if err != nil {
			return nil, err
		}
		if seen := d.Target.CandidateRevision; seen != "" && seen != reviewRevision(m) {
			return nil, fmt.Errorf("%s is no longer at the revision that you reviewed; "+
				"look again with `omh memory review --candidate %[1]s`", m.CandidateID)
		}
		if err := decide(m, d.Event, record.MemoryVerdict{By: d.By, At: w.Stamp(), Reason: d.Reason}); err != nil {
			return nil, err
		}
		if d.Event == vocab.MemoryEventApprove {
			result.Decision = vocab.MemoryOutcomeApprovedManual
			changed, err = l.settleConflicts(w, m, d, result)
		}
		return append(changed, m), err
	})
	if err != nil {
		return nil, err
	}
	result.Candidate = *m
	result.Record = recordOf(m)
	result.Review = *m.Review
	if len(result.Conflicts) > 0 {
		result.NextAction = fmt.Sprintf("keep only this one with `omh memory approve %s --replace`, "+
			"or say that all hold with --keep-both", m.RecordID)
	}
	return result, nil
}

// settleConflicts does with the memories that m contradicts what the decision says, and returns those that it changed.
func (l *Library) settleConflicts(w *env.Writer, m *note, d Decision, result *record.MemoryDecision) ([]*note, error) {
	conflicts, err := l.conflictsOf(m, w.Now)
	if err != nil {
		return nil, err
	}
	m.Contradicts, m.ContradictedBy = nil, nil
	isThis := func(id string) bool { return id == m.RecordID }
	for _, other := range conflicts {
		other.Contradicts = slices.DeleteFunc(other.Contradicts, isThis)
		other.ContradictedBy = slices.DeleteFunc(other.ContradictedBy, isThis)
		switch {
		case d.Replace:
			verdict := record.MemoryVerdict{By: d.By, At: w.Stamp(), Reason: "replaced by " + m.RecordID}
			if err := decide(other, vocab.MemoryEventRetire, verdict); err != nil {
				return nil, err
			}
			result.Replaced = append(result.Replaced, briefly(other))
		case d.KeepBoth:
			m.KeptBeside = append(m.KeptBeside, other.RecordID)
		default:
			m.Contradicts = append(m.Contradicts, other.RecordID)
			other.ContradictedBy = append(other.ContradictedBy, m.RecordID)
			result.Conflicts = append(result.Conflicts, briefly(other))
		}
	}
	return conflicts, nil
}

func briefly(m *note) record.SimilarMemory {
	return record.SimilarMemory{ID: shownID(m), Status: m.Status, Summary: m.Summary}
}

// decide applies a decision to a memory. Approval and rejection start its clocks.
func decide(m *note, event vocab.MemoryEvent, verdict record.MemoryVerdict) error {
	next, err := policy.MemoryReview.Next(m.Status, event)
	if err != nil {
		return err
	}
	m.Status = next
	m.Review = &verdict
	m.Revision++
	after := func(days *int) codec.Time {
		if days == nil {
			return ""
		}
		return codec.At(verdict.At.Time().AddDate(0, 0, *days))
	}
	if event != vocab.MemoryEventRetire {
		m.TTL.ExpiresAt = after(m.TTL.TTLDays)
		m.Staleness.StaleAfter = after(m.Staleness.StaleAfterDays)
	}
	if event == vocab.MemoryEventApprove {
		m.RecordID = strings.Replace(m.CandidateID, "cand_", "mem_", 1)
		m.ApprovedAt = verdict.At
	}
	return nil
}

// recordOf returns nil for a memory that is not approved.
func recordOf(m *note) *record.MemoryRecord {
	if m.Status != vocab.MemoryStateApproved {
		return nil
	}
	return &record.MemoryRecord{
		RecordID: m.RecordID, CandidateID: m.CandidateID, Revision: m.Revision, MemoryText: m.MemoryText,
		Scope: m.Scope, Source: m.Source, SourceClass: m.SourceClass,
		ApprovedAt: m.ApprovedAt, TTL: m.TTL, Staleness: m.Staleness,
	}
}

const revisionPrefix = "rev_"

// reviewRevision changes with anything about a memory, an edit to its file included.
func reviewRevision(m *note) string {
	data, _ := codec.Encode(m) // it was decoded a moment ago
	return revisionPrefix + codec.Digest(data)[:32]
}
