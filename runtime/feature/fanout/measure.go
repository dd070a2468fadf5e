package fanout

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/proc"
)

// measureUnit commits and checks the work of an executor that has ended. All of it can be
// repeated, so a unit whose measuring was cut short stays as it is for the next dispatch.
func (d *dispatch) measureUnit(i int, u *record.UnitState) error {
	found := u.UnitAttempt
	found.Checks = nil
	if found.Reason == vocab.UnitReasonNotMeasured {
		found.Reason, found.Detail = "", ""
	}
	err := d.inspect(&found, &d.Units[i], worktreeOf(u.Worktrees[len(u.Worktrees)-1]))
	var committed *record.TreeMark
	if err == nil && found.Reason == "" {
		committed, err = d.checkUnit(i, u, &found.MeasuredWork)
	}
	if err != nil && d.w.Context.Err() != nil {
		return nil
	}
	if err != nil && found.Reason == "" {
		return d.update(i, u, func(u *record.UnitState) error {
			u.Reason, u.Detail = vocab.UnitReasonNotMeasured, err.Error()
			return nil
		})
	}
	d.warn(err) // Work that failed anyway stays uncommitted in its worktree.
	d.warn(journalEnd(d.w, &d.Units[i], &found, committed))
	d.progress(u.UnitID, string(found.Result)+". "+cmp.Or(explain(&found.MeasuredWork), found.Verification.Meaning()))
	return d.update(i, u, func(u *record.UnitState) error {
		found.CancelRequestedAt = u.CancelRequestedAt
		u.UnitAttempt = found
		end(u, d.now())
		return nil
	})
}

// checkUnit runs a unit's checks, and returns its worktree as it stood before them.
func (d *dispatch) checkUnit(i int, u *record.UnitState, work *record.MeasuredWork) (*record.TreeMark, error) {
	before, err := workspace.Read(&d.w.Reader, u.Worktree)
	if err != nil {
		return nil, err
	}
	err = d.runChecks(u.UnitID, work, unitChecks(&d.Units[i]), func(id proc.Identity) error {
		return d.update(i, u, func(u *record.UnitState) error {
			u.Process = &record.StartedProcess{PID: id.PID, Start: id.Start}
			return nil
		})
	})
	return &record.TreeMark{Root: before.Root, Fingerprint: before.Fingerprint}, err
}

func worktreeOf(w record.UnitWorktree) git.Worktree {
	return git.Worktree{Path: w.Path, GitDir: w.GitDir, Branch: w.Branch}
}

// inspect commits a unit's work and compares it with its scope. Checks do not run on work that
// left its scope, since that may have changed what they do.
func (d *dispatch) inspect(u *record.UnitAttempt, terms *record.FanoutUnit, worktree git.Worktree) (err error) {
	if !disk.IsDir(worktree.Path) {
		conclude(&u.MeasuredWork, vocab.TerminalResultFailed, vocab.UnitReasonEmptyDiff, "Its worktree is gone.")
		return nil
	}
	ctx := d.uninterrupted()
	subject, _, _ := strings.Cut(terms.Title, "\n")
	if u.Commit, err = d.repo.CommitWorktree(ctx, worktree, fmt.Sprintf("%s\n\nUnit %s of %s, by %s.", subject, u.UnitID, d.FanoutID, terms.Owner)); err != nil {
		return err
	}
	changes, err := d.repo.ChangedFiles(ctx, u.BaseCommit, u.Commit)
	if err != nil {
		return err
	}
	var paths, strays []string
	for _, change := range changes {
		paths = append(paths, change.Path)
		// Of a new repository, or of a link into the worktree, the commit holds a pointer and not the files.
		path := filepath.Join(worktree.Path, change.Path)
		if target, _ := os.Readlink(path); filepath.IsAbs(target) && disk.Within(target, worktree.Path) {
			strays = append(strays, target)
		} else if target == "" && change.Kind == git.Added && disk.Taken(filepath.Join(path, ".git")) {
			strays = append(strays, change.Path+"/.git")
		}
	}
	strays = append(strays, OutOfScope(terms.Boundary.FileScope, paths)...)
	if seen, err := git.Discover(worktree.Path); err != nil || seen.GitDir != worktree.GitDir || !d.repo.Descends(ctx, u.Commit, u.BaseCommit) {
		strays = slices.Insert(strays, 0, ".git")
	}
	u.ChangedFiles, u.ChangedCount = firstPaths(paths), len(paths)
	u.OutOfScope, u.OutOfScopeCount = firstPaths(strays), len(strays)
	switch {
	case u.Reason != "":
	case len(strays) > 0:
		u.Reason, u.Detail = vocab.UnitReasonOutOfScope, fmt.Sprintf("%d in all, first %s.", len(strays), u.OutOfScope[0])
	case len(paths) == 0:
		conclude(&u.MeasuredWork, vocab.TerminalResultFailed, vocab.UnitReasonEmptyDiff, "")
	}
	return nil
}

func firstPaths(paths []string) (shown []string) {
	for _, path := range paths[:min(len(paths), policy.FanoutPathsKept)] {
		shown = append(shown, workspace.Text(path))
	}
	return shown
}

func unitChecks(terms *record.FanoutUnit) (checks []record.DeclaredCheck) {
	for _, line := range terms.IntegrationChecks {
		words, _ := shell.Split(line) // Checked at prepare; no words make a check that fails.
		checks = append(checks, record.DeclaredCheck{Command: words})
	}
	return checks
}

// runChecks runs checks in a sandbox until one fails, and gives the work its verification. They get a
// fresh checkout, so that nothing that the unit left out of its commit helps them to pass, and what they write is no unit's work.
func (d *dispatch) runChecks(subject string, work *record.MeasuredWork, checks []record.DeclaredCheck, started func(proc.Identity) error) error {
	if len(checks) == 0 {
		work.Reason = vocab.UnitReasonNoChecks
		return nil
	}
	dir := d.checkoutPath(subject)
	defer func() { d.warn(d.repo.DiscardCheckout(d.uninterrupted(), dir)) }()
	if err := d.repo.Checkout(d.w.Context, dir, work.Commit); err != nil {
		return err
	}
	c, err := d.newCell(dir, nil)
	if err != nil {
		return err
	}
	defer c.close()
	work.CheckConfinement = c.receipt
	for _, declared := range checks {
		d.progress(subject, "Checking: "+shell.Join(declared.Command))
		var output tail
		command := verdict.Declared(declared, dir)
		command.Wrapper, command.Env, command.Grace = c.launcher, c.env, policy.FanoutStopGrace
		command.Stdout, command.Stderr, command.Timeout = &output, &output, min(cmp.Or(command.Timeout, d.timeout), d.timeout)
		command.Started = started
		result, err := verdict.Measure(d.w, command)
		if err != nil {
			return err
		}
		work.Checks = append(work.Checks, *result)
		switch {
		case result.Outcome != vocab.CommandOutcomePassed:
			work.Reason, work.Detail = vocab.UnitReasonCheckFailed, fmt.Sprintf("`%s` %s.", result.Command, strings.ReplaceAll(string(result.Outcome), "_", " "))
			d.say(fmt.Sprintf("%s: %s The end of its output:\n%s", subject, work.Detail, output))
		case len(result.Disturbed) > 0:
			work.Reason, work.Detail = vocab.UnitReasonCheckChangedFiles, fmt.Sprintf("`%s` changed %s.", result.Command, result.Disturbed[0].Path)
		default:
			continue
		}
		work.Verification = vocab.UnitVerificationFailed
		return nil
	}
	if reason := verdict.Untested(work.Checks); reason != "" {
		work.Reason, work.Detail = vocab.UnitReasonNoChecks, reason+"."
		return nil
	}
	work.Verification = vocab.UnitVerificationPassed
	return nil
}

func (f *fanout) checkoutPath(subject string) string {
	return filepath.Join(f.dir, "checkouts", strings.ReplaceAll(subject, " ", "+"))
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-policy.FanoutOutputBytes):]
	return len(p), nil
}
