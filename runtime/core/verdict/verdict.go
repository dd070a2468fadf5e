// Package verdict says whether a working tree is verified. The command line, hooks, goals, runs and fanouts all
// ask it, and none reads an exit status by itself.
//
// A verdict has two parts. The results of the checks give a state (state.go). When they pass, the files that judge
// the work are compared with the base (changes.go), and what may have weakened them is a finding (review.go).
// [Judge] decides from what is on record and runs nothing. [Run] adds to that record: it runs the checks, and then
// the earlier tests in a scratch copy (compare.go).
package verdict

import (
	"fmt"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/kit/env"
)

// A Base names the version where the work began. The zero value is the default base: the merge base with the
// default branch; on that branch its upstream, else HEAD.
type Base struct {
	// Revision is a commit or a branch. Findings that are pinned to the tree play no part then.
	Revision string
	// Fingerprint is that of a version that [KeepAsBase] kept.
	Fingerprint string
}

// Status is the verdict on the working tree around dir, against the default base.
func Status(r *env.Reader, dir string) (*record.VerifyStatus, error) {
	return StatusAgainst(r, dir, Base{})
}

// StatusAgainst is the verdict on the working tree around dir. It reads the tree only if some result is on record.
func StatusAgainst(r *env.Reader, dir string, base Base) (*record.VerifyStatus, error) {
	e, err := loadForStatus(r, dir, base)
	if err != nil {
		return nil, err
	}
	return e.judgeAgainst(base)
}

// FullStatus is like [StatusAgainst], but it has findings also while the checks are stale, partial or failed.
func FullStatus(r *env.Reader, dir string, base Base) (*record.VerifyStatus, error) {
	e, err := loadForStatus(r, dir, base)
	if err != nil {
		return nil, err
	}
	status, err := e.judgeAgainst(base)
	if err != nil || status.Base != nil || status.State == vocab.VerifyStateNone || !e.now.InGit() {
		return status, err
	}
	review, err := e.reviewEarly(base)
	if err != nil {
		return nil, err
	}
	if open := review.outcome().open; len(open) > 0 {
		status.Findings = abridge(open)
		status.Reason += "; also, " + open[0].Summary + andMore(len(open)-1)
	}
	return status, nil
}

func loadForStatus(r *env.Reader, dir string, base Base) (*evidence, error) {
	place, err := workspace.Locate(r.Abs(dir))
	if err != nil {
		return nil, err
	}
	e, err := load(r, place)
	if err != nil {
		return nil, err
	}
	if len(e.stored.Results) > 0 || base.Revision != "" {
		now, err := place.Read(r)
		if err != nil {
			return nil, err
		}
		e.at(now)
	}
	return e, nil
}

// Judge is the verdict on a version that has been read.
func Judge(r *env.Reader, now *workspace.Version, base Base) (*record.VerifyStatus, error) {
	e, err := load(r, now.Place)
	if err != nil {
		return nil, err
	}
	return e.at(now).judgeAgainst(base)
}

func (e *evidence) judgeAgainst(base Base) (*record.VerifyStatus, error) {
	if err := checkBase(e.r, e.now.Place, base); err != nil {
		return nil, err
	}
	status, _, err := e.judge(base)
	return status, err
}

// bareAdvice is for a bare repository, which holds history and no files.
const bareAdvice = "Run omh in a checkout, which `git clone` or `git worktree add` makes."

func errBare(place workspace.Place) error {
	return fmt.Errorf("%s is a bare repository, with no files to check. %s", place.Dir, bareAdvice)
}

func isBare(place workspace.Place) bool { return !place.InGit() && git.IsBare(place.Dir) }

// checkBase refuses a revision that cannot be a base.
func checkBase(r *env.Reader, place workspace.Place, base Base) error {
	if base.Revision != "" && isBare(place) {
		return errBare(place)
	}
	return place.CheckRevision(r, base.Revision)
}

// judge is the one verdict function. It also returns the review behind the findings, or nil if the checks do not
// pass.
func (e *evidence) judge(base Base) (*record.VerifyStatus, *review, error) {
	status, passing := e.stateOfChecks()
	if status.State != vocab.VerifyStateVerified {
		return status, nil, nil
	}
	review, err := e.review(base, passing)
	if err != nil {
		return nil, nil, err
	}
	review.conclude(status)
	return status, review, nil
}

// conclude adds what the review found to the status of checks that pass.
func (rv *review) conclude(s *record.VerifyStatus) {
	outcome := rv.outcome()
	s.Base = &record.VerifyBase{Name: rv.base.Name, Commit: rv.base.Commit}
	s.Findings = abridge(outcome.open)
	if outcome.accepted > 0 {
		s.Accepted = &outcome.accepted
		s.Reason += "; a person accepted " + count(outcome.accepted, "change") + " to the tests"
	}
	option := ""
	if rv.asked.Revision != "" {
		option = " --base " + shell.Join([]string{rv.asked.Revision})
	}
	switch {
	case len(outcome.open) > 0:
		s.State = vocab.VerifyStateNeedsReview
		s.Reason = "the checks pass, but " + outcome.open[0].Summary + andMore(len(outcome.open)-1)
		s.NextAction = "If that is meant, a person runs `omh verify accept" + option + "`. If not, undo it."
		if outcome.uncompared {
			s.NextAction = "Run `omh verify run" + option + "`, which tries the earlier tests on this code. " +
				"Or, if the change is meant, a person runs `omh verify accept" + option + "`."
		}
		if outcome.cause != "" {
			s.Reason += "; the earlier tests could not be run, as " + outcome.cause
		}
	case rv.baseErr != nil:
		s.State, s.Basis = vocab.VerifyStatePartial, ""
		s.Reason += ", but " + rv.baseErr.Error() + ", so omh cannot tell whether a test was weakened"
		s.NextAction = "To get the base, " + rv.baseErr.Advice() + ". Or name it with --base."
	}
	if untracked := rv.untracked(); len(untracked) > 0 {
		s.Untracked = untracked[:min(len(untracked), policy.ChangedFilesShown)]
		s.Reason += "; the pass may rest on the untracked " + untracked[0] + andMore(len(untracked)-1)
	}
}

// untracked lists the source and data files on which a check depends, and which a commit could leave out.
func (rv *review) untracked() (paths []string) {
	for _, path := range rv.now.Untracked() {
		for _, c := range rv.present {
			if c.scope.holds(path) && within(path, c.project) {
				paths = append(paths, summary(path))
				break
			}
		}
	}
	return paths
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n)
}

// firstFew joins the first names of a list, and counts the rest.
func firstFew(names []string) string {
	const shown = 3
	return strings.Join(names[:min(len(names), shown)], ", ") + andMore(len(names)-shown)
}
