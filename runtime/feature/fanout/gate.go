package fanout

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/verdict"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
)

// runGate merges the wanted work with the user's branch, and takes the verdict on the result with the project's
// checks. Unless it is told to repeat, it leaves a verdict that still holds. If a check failed, it returns
// what the checks printed.
func (d *dispatch) runGate(repeat bool) (output string, err error) {
	status, err := d.status(&d.w.Reader, true)
	if err != nil {
		return "", err
	}
	if gate := status.FinalGate; !repeat && gate != nil && isSettled(gate) {
		return "", nil
	}
	gate := unmeasured()
	output, err = d.checkCombined(&gate, status)
	if d.interrupted() {
		return "", nil
	}
	if err != nil {
		b := blockageOf(err)
		isMishap := b.reason == vocab.UnitReasonNotStarted || b.reason == vocab.UnitReasonNotMeasured
		if isMishap && d.ofGoal() { // It says nothing about the work, and the same command can try again.
			return "", err
		}
		conclude(&gate, vocab.TerminalResultBlocked, b.reason, b.detail)
	}
	return output, d.change(d.w, func(s *record.FanoutState) error {
		s.FinalGate = &gate
		return nil
	})
}

// isSettled reports whether work has a verdict that an executor cannot improve.
func isSettled(work *record.MeasuredWork) bool {
	return work.Verification == vocab.UnitVerificationPassed ||
		work.Reason == vocab.UnitReasonNeedsReview || work.Reason == vocab.UnitReasonNoChecks
}

func (d *dispatch) checkCombined(gate *record.MeasuredWork, status *record.FanoutStatus) (string, error) {
	wanted, lacking := d.wantedWork(status)
	if lacking != "" {
		return "", &blockage{vocab.UnitReasonDependencyNotVerified, "It needs " + lacking + "."}
	}
	combined, err := d.combineAll(wanted)
	if err != nil {
		return "", err
	}
	gate.BuiltOn = wanted
	gate.Onto = combined.Onto
	gate.Conflicts = combined.Conflicts
	if len(gate.Conflicts) > 0 {
		return "", &blockage{vocab.UnitReasonMergeConflict, "It conflicts in " + listed(gate.Conflicts) + "."}
	}
	if err := d.moveCombinedBranch(combined.Commit); err != nil {
		return "", err
	}
	gate.Result = vocab.TerminalResultCompleted
	gate.Branch = d.combinedBranch()
	gate.Commit = combined.Commit
	if d.goal.reuseVerdict(gate) {
		return "", nil
	}
	job := checkJob{checkout: combinedName, base: gate.Onto}
	if len(d.Units) > 1 {
		job.subject = "all units"
	}
	output, err := d.checkProject(job, gate)
	if err != nil {
		return "", &blockage{vocab.UnitReasonNotMeasured, err.Error()}
	}
	return output, nil
}

// moveCombinedBranch first sets the branch aside if it would lose a commit that the user made on it.
func (d *dispatch) moveCombinedBranch(commit string) error {
	ctx, branch := d.w.Context, d.combinedBranch()
	tip := targetTip(ctx, d.repo, branch)
	if tip != "" && !d.repo.IsOwnCommit(ctx, tip) && !d.repo.Descends(ctx, commit, tip) {
		kept, err := d.repo.SetBranchAside(ctx, branch)
		if err != nil {
			return err
		}
		d.say("Your commits on " + branch + " are kept on " + kept + ".")
	}
	return d.repo.SetBranch(ctx, branch, commit)
}

// checkProject is runChecks with the project's own checks.
func (d *dispatch) checkProject(job checkJob, work *record.MeasuredWork) (output string, err error) {
	// Where the work has left the checks file alone, the verdict reads that itself, with all its settings.
	ours, err := d.repo.ReadFile(d.w.Context, cmp.Or(work.Onto, d.base), verdict.ChecksFile)
	if err == nil {
		theirs, _ := d.repo.ReadFile(d.w.Context, work.Commit, verdict.ChecksFile)
		if bytes.Equal(ours, theirs) {
			return d.runChecks(job, work)
		}
	}
	if job.checks, err = d.projectChecks(work.Onto); err != nil {
		return "", err
	}
	return d.runChecks(job, work)
}

// projectChecks come from the user's side, so that no unit can replace them. They are those that the user's
// commit declares (onto, or else the base), and without any, those that the user's checkout declares or shows.
func (d *dispatch) projectChecks(onto string) ([]record.DeclaredCheck, error) {
	checks, err := declaredChecks(d.w.Context, d.repo, cmp.Or(onto, d.base))
	if err != nil || checks != nil {
		return checks, err
	}
	dir := d.repo.Root
	if here, err := git.Discover(d.w.Dir); err == nil && here.Root == dir {
		dir = d.w.Dir // It may be in a part of the repository that has checks of its own.
	}
	found, err := verdict.FindChecks(dir)
	if err != nil || len(found.List) == 0 {
		return nil, err
	}
	part, err := filepath.Rel(d.repo.Root, disk.Resolve(found.Dir))
	if err != nil || part == "." {
		return found.List, err
	}
	for _, check := range found.List {
		check.Dir = path.Join(filepath.ToSlash(part), check.Dir)
		check.Paths = nil
		checks = append(checks, check)
	}
	return checks, nil
}

// combineAll is combine with the commits that the user made on the combined branch.
func (d *dispatch) combineAll(commits []string) (record.MeasuredWork, error) {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return record.MeasuredWork{}, err
	}
	return d.combine(slices.Concat(s.UserCommits, commits))
}

// combine puts the changes of some units onto the user's branch as it is now. No branch moves.
func (d *dispatch) combine(commits []string) (combined record.MeasuredWork, err error) {
	ctx := d.w.Context
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return combined, err
	}
	combined.Onto = cmp.Or(targetTip(ctx, d.repo, d.target), d.base)
	bases := []string{d.base}
	for _, u := range s.Units {
		if u.Onto != "" && slices.Contains(commits, u.Commit) {
			bases = append(bases, u.Onto)
		}
	}
	// The last units go first. They hold those that they depend on, with any conflicts resolved.
	commits = slices.Clone(commits)
	slices.Reverse(commits)
	combined.Commit, combined.Conflicts, err = d.repo.Rebase(ctx, combined.Onto, bases, commits...)
	return combined, err
}
