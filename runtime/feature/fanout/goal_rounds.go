package fanout

import (
	"cmp"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/store"
)

// runGoalUnit gives a unit its rounds, and explains a failure that they leave.
func (d *dispatch) runGoalUnit(i int) error {
	t, err := d.newTurn(i)
	if err != nil {
		return err
	}
	if err := t.runRounds(); err != nil || t.interrupted() {
		return err
	}
	t.explainFailure()
	return nil
}

// runRounds gives a unit rounds until its work stands, the rounds are used up, or another would not help.
func (t *turn) runRounds() error {
	needsRound, err := t.catchUp()
	for round := 1; needsRound && err == nil; round++ {
		before := t.unit.Commit
		if err := t.reopenForRound(); err != nil || t.unit.Phase != vocab.UnitPhaseWaiting {
			return err
		}
		if err := t.runRound(t.goalPrompt); err != nil || t.interrupted() {
			return err
		}
		switch {
		case before != "" && t.unit.Commit == before && t.unit.Result == vocab.TerminalResultCompleted:
			t.progress(t.terms.UnitID, "That round changed nothing, so it gets no other.")
			return nil
		case round == t.goal.rounds:
			return nil
		}
		needsRound, err = t.canBeMended()
	}
	return err
}

// explainFailure gives the person what they need for a check that no round has mended: its output, and whether
// it fails without the work too.
func (t *turn) explainFailure() {
	work := &t.unit.MeasuredWork
	if work.Reason != vocab.UnitReasonCheckFailed || t.goalHasEnded() {
		return
	}
	if len(t.Units) == 1 { // In a plan, each step has been asked this already.
		if before, _ := t.failedBefore(work); before { // The verdict stands without the answer.
			t.goal.remarks = append(t.goal.remarks, "The checks fail without this work too, on your own commit.")
		}
	}
	if t.checkOutput != "" {
		t.showFailure(t.terms.UnitID, work.Detail, t.checkOutput)
	}
}

// catchUp looks at what an earlier command left of a unit, and reports whether it needs an executor. Work that
// failed is checked again first: a person may have mended it, and the output of checks is not stored.
func (t *turn) catchUp() (needsRound bool, err error) {
	status, err := t.status(&t.w.Reader, true)
	if err != nil {
		return false, err
	}
	switch u := &status.Units[t.index]; {
	case u.Phase == vocab.UnitPhaseWaiting:
		return true, nil
	case u.Result != vocab.TerminalResultCompleted || t.canBuildOn(u): // It is cancelled, or done.
		return false, nil
	case !disk.IsDir(u.Worktree):
		return true, nil
	}
	if t.unit.Reason == vocab.UnitReasonNeedsPackages {
		if err := t.renewPackages(); err != nil {
			return false, err
		}
	}
	t.progress(t.terms.UnitID, "The work so far is checked first, to see what is still wrong.")
	if err := t.measureAgain(); err != nil || t.interrupted() {
		return false, err
	}
	if t.goal.hasNewNote && t.unit.Phase == vocab.UnitPhaseEnded {
		return true, nil
	}
	return t.canBeMended()
}

// canBeMended reports whether the executor can do something about the way in which a round ended.
// A finding goes back only once: the executor may be right, and a person decides that.
func (t *turn) canBeMended() (bool, error) {
	if t.unit.Phase != vocab.UnitPhaseEnded || t.unit.Result != vocab.TerminalResultCompleted {
		return false, nil
	}
	if t.unit.Reason != vocab.UnitReasonNeedsReview {
		return t.unit.Verification == vocab.UnitVerificationFailed ||
			t.unit.Reason == vocab.UnitReasonOutOfScope || t.unit.Reason == vocab.UnitReasonMergeConflict, nil
	}
	rounds, err := roundsOf(&t.w.Reader, t.terms)
	wentBack := slices.ContainsFunc(rounds, func(earlier record.UnitAttempt) bool {
		return earlier.Retries < t.unit.Retries && earlier.Reason == vocab.UnitReasonNeedsReview
	})
	return !wentBack, err
}

// reopenForRound makes the unit wait, unless someone has stopped it or its goal.
func (t *turn) reopenForRound() error {
	if t.unit.Phase == vocab.UnitPhaseWaiting || t.goalHasEnded() {
		return nil
	}
	return t.update(func(u *record.UnitState) error {
		if u.CancelRequestedAt != "" {
			return store.Unchanged
		}
		reopen(u, true)
		return nil
	})
}

// endExecutor makes sure that no executor of a command which died is still in a unit's worktree.
func endExecutor(u *record.UnitState) error {
	if phaseOf(u, false) != vocab.UnitPhaseDetached {
		return nil
	}
	return identityOf(u.Process).End(policy.FanoutStopGrace)
}

// holdsAllWork reports whether the unit builds on every other one.
func (t *turn) holdsAllWork() bool {
	reached := []int{t.index}
	for n := 0; n < len(reached); n++ {
		for _, j := range t.dependencies(reached[n]) {
			if !slices.Contains(reached, j) {
				reached = append(reached, j)
			}
		}
	}
	return len(reached) == len(t.Units)
}

// checkoutName names the folder for the unit's checks. The unit that
// holds all of a goal's work shares that of the final gate.
func (t *turn) checkoutName() string {
	if t.ofGoal() && t.holdsAllWork() {
		return combinedName
	}
	return t.terms.UnitID
}

// mayChangeNothing reports whether finding nothing to do is an answer, as it is for a step such as "run the tests".
func (t *turn) mayChangeNothing() bool {
	namesNoFile := slices.Equal(t.terms.Boundary.FileScope, []string{wholeRepository})
	return t.ofGoal() && len(t.terms.DependsOn) > 0 && namesNoFile
}

// checkGoalUnit takes the verdict on a unit's commit with the project's checks.
func (t *turn) checkGoalUnit(work *record.MeasuredWork) (err error) {
	if t.lastChecked.Commit == work.Commit { // Running them again could only let a flaky test pass.
		copyVerdict(work, &t.lastChecked)
		return nil
	}
	job := t.checkJob()
	if len(work.Conflicts) > 0 { // Its base holds conflict markers.
		job.base = cmp.Or(work.Onto, t.base)
	}
	if t.checkOutput, err = t.checkProject(job, work); err != nil {
		return err
	}
	// A plan may need several steps to mend a failure. The verdict on the combined work still has to pass.
	if work.Reason == vocab.UnitReasonCheckFailed && !t.holdsAllWork() {
		excused, err := t.failedBefore(work)
		if err != nil {
			return err
		}
		if excused {
			work.Verification = vocab.UnitVerificationUnverified
			setReason(work, vocab.UnitReasonFailingBefore, "")
		}
	}
	if work.Reason == vocab.UnitReasonCheckFailed {
		work.Detail = codec.OneLine(work.Detail + " " + t.ignoredSourcesNote())
	}
	t.lastChecked = *work
	if t.holdsAllWork() {
		t.goal.lastUnit = *work
		t.goal.lastUnitBase = job.base
	}
	return nil
}

// failedBefore reports whether some work fails only checks that failed before its unit began, and only as they did.
func (t *turn) failedBefore(work *record.MeasuredWork) (bool, error) {
	if t.atBase == nil {
		t.progress(t.terms.UnitID, "Looking whether the checks failed before it began.")
		t.atBase = &record.MeasuredWork{Commit: t.unit.BaseCommit, Onto: work.Onto}
		if _, err := t.checkProject(t.checkJob(), t.atBase); err != nil {
			return false, err
		}
	}
	failed := slices.DeleteFunc(slices.Clone(work.Checks), func(result record.CommandResult) bool {
		return result.Outcome == vocab.CommandOutcomePassed
	})
	isNew := func(result record.CommandResult) bool {
		return !slices.ContainsFunc(t.atBase.Checks, func(before record.CommandResult) bool {
			return failsNoMore(&result, &before)
		})
	}
	return len(failed) > 0 && !slices.ContainsFunc(failed, isNew), nil
}

// failsNoMore reports whether a failed command fails only in ways in which it failed before.
func failsNoMore(now, before *record.CommandResult) bool {
	isNew := func(test string) bool { return !slices.Contains(before.FailedTests, test) }
	bothNameTests := (len(now.FailedTests) > 0) == (len(before.FailedTests) > 0)
	return now.Command == before.Command && now.Directory == before.Directory && now.Outcome == before.Outcome &&
		bothNameTests && !slices.ContainsFunc(now.FailedTests, isNew)
}
