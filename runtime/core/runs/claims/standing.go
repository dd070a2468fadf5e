package claims

import (
	"errors"
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// ErrOutOfOrder marks an observation that the ladder does not allow yet.
var ErrOutOfOrder = errors.New("cannot be recorded")

// A standing is where one rung stands.
type standing struct {
	*record.LadderRung
	verdict   *record.Observation
	freshness vocab.Freshness
	receipt   *record.EffectReceipt
	required  bool
	passed    bool // on record as passed, like every rung that it needs
	claimed   bool // passed, and no receipt is missing from here down
}

// setback returns how the rung went wrong, or "".
func (s *standing) setback() vocab.ObservationStatus {
	if s.verdict == nil || !isSetback(s.verdict.Status) || s.freshness == vocab.FreshnessStale {
		return ""
	}
	return s.verdict.Status
}

// holds reports whether the rung's own verdict is a pass that is still good.
func (s *standing) holds() bool { return passed(s.verdict) && s.freshness != vocab.FreshnessStale }

// A climb is a target's standing on every rung.
type climb struct {
	Evidence
	*journal
	standings []*standing
}

func (c *climb) at(rung vocab.Rung) *standing {
	return c.standings[slices.IndexFunc(c.standings, func(s *standing) bool { return s.Rung == rung })]
}

func assess(e Evidence) *climb {
	c := &climb{Evidence: e, journal: fold(e.Events)}
	for i := range policy.Ladder {
		s := &standing{LadderRung: &policy.Ladder[i]}
		if s.Measurable {
			s.verdict, s.freshness = c.measurement(s.Rung, e.Fingerprint)
		} else {
			s.verdict = c.verdict(s.Rung)
		}
		switch {
		case !s.Optional || c.demands(s.Rung):
			s.required = true
		case s.verdict != nil:
			s.required = s.verdict.Status != vocab.ObservationStatusNotRequired
		case s.Follows != "":
			s.required = passed(c.at(s.Follows).verdict) && !c.settled
		}
		s.passed = s.holds() && c.unmet(s) == nil
		s.claimed = s.passed && !slices.ContainsFunc(c.needs(s), func(below *standing) bool { return !below.claimed })
		if s.Effect != nil {
			s.claimed = c.receipted(s) && s.claimed
		}
		c.standings = append(c.standings, s)
	}
	return c
}

func (c *climb) demands(rung vocab.Rung) bool {
	return c.handoff != nil && slices.Contains(c.handoff.RequiredGates, rung)
}

// needs lists the rungs that s rests on. An optional rung is passed over unless it is
// required, or is all that s names.
func (c *climb) needs(s *standing) (below []*standing) {
	for _, rung := range s.Requires {
		if b := c.at(rung); b.required || len(s.Requires) == 1 {
			below = append(below, b)
		}
	}
	return below
}

// unmet returns the lowest rung that s needs and that has not passed, or nil.
func (c *climb) unmet(s *standing) *standing {
	for _, below := range c.needs(s) {
		if !below.passed {
			if lower := c.unmet(below); lower != nil {
				return lower
			}
			return below
		}
	}
	return nil
}

// receipted finds the rung's receipt, and reports whether one backs a pass that still counts.
func (c *climb) receipted(s *standing) bool {
	for _, o := range slices.Backward(c.rungs[s.Rung]) {
		receipt := c.receiptOf(EffectID(s.LadderRung, o))
		if receipt != nil && !c.attempt[receipt.EventID] && receipt.ObservedResult == vocab.EffectResultSucceeded {
			continue // it is for an earlier attempt
		}
		if o == s.verdict {
			s.receipt = receipt
		}
		if passed(s.verdict) && passed(o) && receipt != nil && Backs(receipt, s.LadderRung) {
			s.receipt = receipt
			return true
		}
	}
	return false
}

// Admit returns nil if o may follow the evidence so far. Otherwise the error is
// ErrOutOfOrder, and names what must come first.
func Admit(e Evidence, o *record.Observation) error {
	row := RowOf(o.Event)
	if row == nil || row.Measurable && seen(o) || o.Status == vocab.ObservationStatusNotObserved {
		return nil
	}
	c := assess(e)
	s := c.at(row.Rung)
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%s %w: %s", s.Noun, ErrOutOfOrder, fmt.Sprintf(format, args...))
	}
	restated := passed(o) && s.passed && s.Rung != vocab.RungWorkerDispatch
	switch unmet := c.unmet(s); {
	case c.settled && s.Rung != vocab.RungMerge && !restated:
		return refuse("the work is merged; record further work as a new run")
	case o.Status == vocab.ObservationStatusNotRequired:
		if !s.Optional || c.demands(s.Rung) || s.setback() == vocab.ObservationStatusFailed {
			return refuse("this work requires it, so it cannot be waived; record it with `%s`", c.command(s))
		}
	case unmet != nil && !endsWork(o.Event):
		return refuse("%s; %s", c.shortfall(unmet), c.remedy(unmet))
	}
	return nil
}

// Passed reports whether a rung is on record as passed, like every rung that it needs.
func Passed(e Evidence, rung vocab.Rung) bool { return assess(e).at(rung).passed }

// Ended reports whether the executor's latest attempt has a terminal result.
func Ended(e Evidence) bool {
	j := fold(e.Events)
	o := j.verdict(vocab.RungWorkerResult)
	return o != nil && IsVerdict(o.Status) && len(j.workers) == 0
}

// RunStatus returns the status that the journal gives a run, or "" if nothing of it was observed.
func RunStatus(e Evidence) vocab.RunStatus {
	j := fold(e.Events)
	if o := j.verdict(vocab.RungWorkerResult); o != nil && IsVerdict(o.Status) {
		return vocab.RunStatus(Result(o.Status))
	}
	for _, rung := range []vocab.Rung{vocab.RungWorkerDispatch, vocab.RungRuntimeStart} {
		if o := j.verdict(rung); passed(o) {
			return vocab.RunStatusStarted
		} else if o != nil && isSetback(o.Status) {
			return vocab.RunStatus(o.Status)
		}
	}
	return ""
}
