package fanout

import (
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// CodingFanoutDecide implements op.FanoutHandler.
func (Area) CodingFanoutDecide(w *env.Writer, args *op.CodingFanoutDecideArgs) (*record.FanoutStatus, error) {
	f, err := open(&w.Reader, args.FanoutID)
	if err != nil {
		return nil, err
	}
	if err := f.refuseGoal(); err != nil {
		return nil, err
	}
	named, err := f.indexes(args.Unit)
	if err != nil {
		return nil, err
	}
	i := named[0]
	err = f.change(w, func(s *record.FanoutState) error {
		u := f.assess(&w.Reader, s, f.held()).Units[i]
		if err := f.checkDecision(&u, args); err != nil {
			return err
		}
		s.Units[i].Decided = &record.BoundDecision{
			Decision:   args.Decision,
			ResultHash: u.ResultHash,
			DecidedAt:  w.Stamp(),
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f.status(&w.Reader, f.held())
}

func (f *fanout) checkDecision(u *record.UnitStatus, args *op.CodingFanoutDecideArgs) error {
	switch {
	case u.ResultHash == "":
		return fmt.Errorf("unit %s is %s and has no result to decide; dispatch it, wait for it or cancel it",
			u.UnitID, u.Phase)
	case args.ResultHash != "" && args.ResultHash != u.ResultHash:
		return fmt.Errorf("the result of unit %s has changed; read %s and decide again",
			u.UnitID, f.command("status", ""))
	case args.Decision != vocab.UnitDecisionAccept:
		return nil
	case u.ChangedCount == 0:
		return fmt.Errorf("unit %s has no committed work to accept; reject or defer it, or try it again", u.UnitID)
	case u.Reason == vocab.UnitReasonDependencyChanged:
		return fmt.Errorf("unit %s would bring in work that has since been rejected or replaced; "+
			"try it again, or reject or defer it", u.UnitID)
	case u.Reason == vocab.UnitReasonBranchMoved:
		return fmt.Errorf("%s has moved from the commit that omh measured; "+
			"move it back to %.12s, or defer the unit and merge it yourself", u.Branch, u.Commit)
	}
	return nil
}
