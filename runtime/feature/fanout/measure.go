package fanout

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/view"
)

// saveWork commits the work of an executor that has ended, and records its result.
func (t *turn) saveWork(ended *ending) error {
	s, err := t.read(&t.w.Reader) // Only now is it known whether a cancel was asked for.
	if err != nil {
		return err
	}
	t.unit = s.Units[t.index]
	u := &t.unit.UnitAttempt
	u.Phase = vocab.UnitPhaseChecking
	ended.describe(u)
	switch err := t.commitWork(); {
	case u.Reason != "":
		t.warn(err) // Work that failed anyway stays uncommitted in its worktree.
		t.finishRound()
	case err != nil:
		setReason(&u.MeasuredWork, vocab.UnitReasonNotMeasured, err.Error())
	}
	return recordResult(t.writer(), t.terms, u)
}

// measureAgain commits and checks a unit's worktree as it is now, without an executor.
func (t *turn) measureAgain() error {
	u := &t.unit.UnitAttempt
	u.Phase = vocab.UnitPhaseChecking
	u.Verification = vocab.UnitVerificationUnverified
	u.Checks = nil
	u.Findings = nil
	if u.Result == vocab.TerminalResultCompleted {
		setReason(&u.MeasuredWork, "", "")
	}
	err := t.commitWork()
	switch {
	case u.Reason != "":
		t.warn(err)
		t.finishRound()
		return recordVerification(t.writer(), t.terms, u, nil)
	case err != nil:
		return t.notMeasured(err)
	}
	return t.verify()
}

// verify runs the checks on a unit's commit, and records the verdict. If it is
// cut short, the unit stays as it is for the next dispatch.
func (t *turn) verify() error {
	u := &t.unit.UnitAttempt
	committed, err := workspace.Read(&t.w.Reader, t.worktree().Path)
	if err != nil {
		return t.notMeasured(err)
	}
	work := u.MeasuredWork
	if err := t.checkUnit(&work); err != nil {
		return t.notMeasured(err)
	}
	u.MeasuredWork = work
	t.finishRound()
	return recordVerification(t.writer(), t.terms, u,
		&record.TreeMark{Root: committed.Root, Fingerprint: committed.Fingerprint})
}

func (t *turn) notMeasured(cause error) error {
	if t.interrupted() {
		return nil
	}
	setReason(&t.unit.MeasuredWork, vocab.UnitReasonNotMeasured, cause.Error())
	t.progress(t.terms.UnitID, explain(&t.unit.MeasuredWork))
	return recordVerification(t.writer(), t.terms, &t.unit.UnitAttempt, nil)
}

func (t *turn) finishRound() {
	u := &t.unit.UnitAttempt
	end(u, t.now())
	t.progress(u.UnitID, cmp.Or(explain(&u.MeasuredWork), u.Verification.Meaning()))
}

func (t *turn) checkJob() checkJob {
	return checkJob{
		subject:  t.terms.UnitID,
		checkout: t.checkoutName(),
		worktree: t.worktree().Path,
		base:     t.unit.BaseCommit,
		quiet:    t.ofGoal(), // The executor reads it first.
	}
}

func (t *turn) checkUnit(work *record.MeasuredWork) (err error) {
	if t.ofGoal() {
		return t.checkGoalUnit(work)
	}
	job := t.checkJob()
	for _, line := range t.terms.IntegrationChecks {
		words, _ := shell.Split(line) // Checked at prepare; no words make a check that fails.
		job.checks = append(job.checks, record.DeclaredCheck{Name: record.Key.Clean(line), Command: words})
	}
	if len(job.checks) == 0 {
		work.Reason = vocab.UnitReasonNoChecks
		return nil
	}
	t.checkOutput, err = t.runChecks(job, work)
	return err
}

// commitWork commits a unit's worktree and compares the commit with its scope. It gives a reason to work that
// must not be checked: what left its scope may have changed what the checks do.
func (t *turn) commitWork() error {
	u := &t.unit.UnitAttempt
	worktree := t.worktree()
	if !disk.IsDir(worktree.Path) {
		conclude(&u.MeasuredWork, vocab.TerminalResultFailed, vocab.UnitReasonEmptyDiff, "Its worktree is gone.")
		return nil
	}
	extras, err := t.extras()
	if err != nil {
		return err
	}
	ctx := t.uninterrupted()
	message := fmt.Sprintf("%s\n\nUnit %s of %s, by %s.", firstLine(t.terms.Title), u.UnitID, t.FanoutID, t.terms.Owner)
	if u.Commit, err = t.repo.CommitWorktree(ctx, worktree, message, extras.all()...); err != nil {
		return err
	}
	changes, err := t.repo.ChangedFiles(ctx, u.BaseCommit, u.Commit)
	if err != nil {
		return err
	}
	changed := pathsOf(changes)
	inSubmodules, err := worktree.SubmoduleEdits(ctx) // No commit of this repository can hold them.
	if err != nil {
		return err
	}
	strays := slices.Concat(inSubmodules, t.uncommittable(worktree, changes), t.forbidden(changed))
	u.ChangedFiles, u.ChangedCount = firstPaths(changed), len(changed)
	u.OutOfScope, u.OutOfScopeCount = firstPaths(strays), len(strays)
	marked := withConflictMarkers(worktree.Path, u.Conflicts)
	switch {
	case u.Reason != "":
	case len(strays) > 0:
		setReason(&u.MeasuredWork, vocab.UnitReasonOutOfScope, listed(strays)+".")
	case len(marked) > 0:
		detail := "Conflict markers are left in " + listed(marked) + "."
		setReason(&u.MeasuredWork, vocab.UnitReasonMergeConflict, detail)
	case len(changed) > 0 || len(u.Conflicts) > 0:
	case t.mayChangeNothing():
		u.Reason = vocab.UnitReasonNothingToChange
	default:
		conclude(&u.MeasuredWork, vocab.TerminalResultFailed, vocab.UnitReasonEmptyDiff, t.ignoredSourcesNote())
	}
	return nil
}

// forbidden returns the changed paths that are not the unit's to change. A plan seldom names every file that
// a step needs, so a goal's unit is kept only from the files of the units that run beside it.
func (t *turn) forbidden(changed []string) []string {
	outside := OutOfScope(t.terms.Boundary.FileScope, changed)
	if !t.ofGoal() {
		return outside
	}
	return slices.DeleteFunc(outside, func(path string) bool { return !inScope(t.terms.Boundary.DoNotTouch, path) })
}

// uncommittable returns the changes that a commit cannot carry. Of a new repository, or of a link into the
// worktree, it holds a pointer and not the files. ".git" stands for a worktree that has left its history.
func (t *turn) uncommittable(worktree git.Worktree, changes []git.Change) (paths []string) {
	seen, err := git.Discover(worktree.Path)
	intact := err == nil && seen.GitDir == worktree.GitDir
	if !intact || !t.repo.Descends(t.uninterrupted(), t.unit.Commit, t.unit.BaseCommit) {
		paths = append(paths, ".git")
	}
	for _, change := range changes {
		path := filepath.Join(worktree.Path, change.Path)
		target, _ := os.Readlink(path)
		switch {
		case filepath.IsAbs(target) && disk.Within(target, worktree.Path):
			paths = append(paths, target)
		case target == "" && change.Kind == git.Added && disk.Taken(filepath.Join(path, ".git")):
			paths = append(paths, change.Path+"/.git")
		}
	}
	return paths
}

// ignoredSourcesNote names the source files that a unit wrote under an ignore rule, if there are any.
func (t *turn) ignoredSourcesNote() string {
	sources, err := t.worktree().IgnoredSources(t.uninterrupted())
	if err != nil || len(sources) == 0 {
		return ""
	}
	return "Git ignores " + listed(sources) + ", so no commit holds that."
}

func withConflictMarkers(dir string, files []string) (marked []string) {
	for _, name := range files {
		data, _ := disk.Head(filepath.Join(dir, name), policy.LentFileBytes)
		data = append([]byte("\n"), data...)
		if bytes.Contains(data, []byte("\n<<<<<<< ")) || bytes.Contains(data, []byte("\n>>>>>>> ")) {
			marked = append(marked, name)
		}
	}
	return marked
}

func pathsOf(changes []git.Change) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

func firstPaths(paths []string) (shown []string) {
	for _, path := range paths[:min(len(paths), policy.FanoutPathsKept)] {
		shown = append(shown, workspace.Text(path))
	}
	return shown
}

// listed names the first few of some paths for a sentence, and counts the rest.
func listed(paths []string) string { return workspace.Text(view.Some(paths)) }

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
