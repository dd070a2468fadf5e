package fanout

import (
	"omh/generated/record"
	"omh/generated/vocab"
)

// gateName stands for the final gate where a unit's id would. No id holds a space.
const gateName = "final gate"

// runGate merges the wanted work on a scratch branch, and runs the base commit's checks on it.
func (d *dispatch) runGate() error {
	status, err := d.status(&d.w.Reader, true)
	if err != nil {
		return err
	}
	gate := unmeasured()
	if err := d.checkMerged(&gate, status); err != nil {
		b := blockageOf(err)
		conclude(&gate, vocab.TerminalResultBlocked, b.reason, b.detail)
	}
	return d.change(d.w, func(s *record.FanoutState) error {
		s.FinalGate = &gate
		return nil
	})
}

func (d *dispatch) checkMerged(gate *record.MeasuredWork, status *record.FanoutStatus) (err error) {
	var lacking string
	if gate.BuiltOn, lacking = wantedWork(status); lacking != "" {
		return &blockage{vocab.UnitReasonDependencyNotVerified, "It needs " + lacking + "."}
	}
	checks, err := projectChecks(d.w.Context, d.repo, d.base)
	if err != nil {
		return err
	}
	merged := branchOf(d.FanoutContract, "+all")
	if gate.Commit, err = d.repo.Merge(d.w.Context, merged, d.base, gate.BuiltOn...); err != nil {
		return err
	}
	gate.Result, gate.Branch = vocab.TerminalResultCompleted, merged
	if err := d.runChecks(gateName, gate, checks, nil); err != nil {
		return &blockage{vocab.UnitReasonNotMeasured, err.Error()}
	}
	return nil
}
