package verdict

import (
	"reflect"
	"slices"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/env"
)

// A base moves: with a commit on the default branch, with a push, and with each new chat. So that an open finding does
// not vanish then, the earlier version of its file is pinned to the working tree. A review compares with the pinned
// files too, until the finding is cleared, accepted or undone.

// KeepAsBase keeps a version so that its fingerprint can serve as a [Base], whatever is edited or committed later.
func KeepAsBase(w *env.Writer, now *workspace.Version) error {
	checks, _ := checksAt(now.Place) // a broken file declares nothing here; the status reports it
	var scripts []string
	for _, c := range checks.placed(now.Place) {
		scripts = append(scripts, scriptsOf(c, presentText(now))...)
	}
	return now.KeepAsBase(w, func(path string) bool { return mayJudge(path) || slices.Contains(scripts, path) })
}

// Remember pins the files that have open findings against a base, whether or not the checks pass yet.
// It returns those findings.
func Remember(w *env.Writer, now *workspace.Version, base Base) ([]record.Finding, error) {
	review, err := reviewEarly(&w.Reader, now, base)
	if review == nil {
		return nil, err
	}
	return abridge(review.outcome().open), review.pin(w)
}

// EarlyFindings returns what will need review in the working tree around dir, once the checks pass.
func EarlyFindings(r *env.Reader, dir string, base Base) ([]record.Finding, error) {
	now, err := workspace.Read(r, dir)
	if err != nil {
		return nil, err
	}
	review, err := reviewEarly(r, now, base)
	if review == nil {
		return nil, err
	}
	return abridge(review.outcome().open), nil
}

// reviewEarly returns no review outside git, and none with an error.
func reviewEarly(r *env.Reader, now *workspace.Version, base Base) (*review, error) {
	if !now.InGit() {
		return nil, nil
	}
	e, err := load(r, now.Place)
	if err != nil {
		return nil, err
	}
	return e.at(now).reviewEarly(base)
}

// reviewEarly compares the tests with the base, although the checks may not have passed.
func (e *evidence) reviewEarly(base Base) (*review, error) {
	_, checks := e.stateOfChecks()
	if len(checks) == 0 {
		checks = detectChecks(e.now.Place).placed(e.now.Place)
	}
	return e.review(base, checks)
}

// pin stores a pin for each change that is still open, and drops those that are settled.
func (rv *review) pin(w *env.Writer) error {
	unsettled := rv.outcome().unsettled
	if rv.asked.Revision != "" || len(unsettled) == 0 && len(rv.stored.Pins) == 0 {
		return nil
	}
	head, err := rv.now.Head(rv.r)
	if err != nil {
		return err
	}
	pins := filter(rv.stored.Pins, func(pin record.PinnedFile) bool { return rv.leavesAlone(pin, head) })
	pinned := map[string]bool{}
	for _, c := range unsettled {
		if !pinned[c.path] && !c.isIgnored && utf8.ValidString(c.path) {
			pinned[c.path] = true
			pins = append(pins, newPin(c, head))
		}
	}
	if reflect.DeepEqual(pins, rv.stored.Pins) {
		return nil
	}
	return rv.update(w, func(stored *record.TreeResults) error {
		stored.Pins = newest(pins, policy.KeptAcceptances)
		return nil
	})
}

// leavesAlone reports whether a pin is none of this review's business: it is for another branch, or for a file that
// other checks judge.
func (rv *review) leavesAlone(pin record.PinnedFile, head git.Head) bool {
	if !rv.applies(pin, head) {
		return pin.Branch != summary(head.Branch)
	}
	wasWeighed := slices.ContainsFunc(rv.differences, func(d *difference) bool {
		return slices.ContainsFunc(d.changes, func(c change) bool { return c.path == pin.Path })
	})
	present, _ := rv.now.Files.Find(pin.Path)
	return !wasWeighed && present.ID != pin.Object
}

func newPin(c change, head git.Head) record.PinnedFile {
	pin := record.PinnedFile{
		Path:   c.path,
		Mode:   c.earlier.Mode,
		Object: c.earlier.ID,
		SeenAs: c.present.ID,
		Branch: summary(head.Branch),
		Commit: head.Commit,
	}
	for _, f := range c.findings {
		if f.test == "" {
			pin.Tests = nil
			break
		}
		pin.Tests = append(pin.Tests, f.Test)
	}
	return pin
}

// withPins returns the base with the pinned files in it, and reports whether that is another version.
func (rv *review) withPins() (files git.Snapshot, differs bool) {
	if rv.asked.Revision != "" || len(rv.stored.Pins) == 0 {
		return files, false
	}
	head, err := rv.now.Head(rv.r)
	if err != nil {
		return files, false
	}
	var (
		paths   []string
		earlier []git.File
	)
	for _, pin := range rv.stored.Pins {
		inBase, _ := rv.base.Files.Find(pin.Path)
		if inBase.ID == pin.Object || slices.Contains(paths, pin.Path) || !rv.applies(pin, head) {
			continue
		}
		paths = append(paths, pin.Path)
		if pin.Object != "" {
			earlier = append(earlier, git.File{Path: pin.Path, Mode: pin.Mode, ID: pin.Object})
		}
	}
	return rv.base.Files.Taking(git.Snapshot{}.With(earlier...), paths), len(paths) > 0
}

// applies reports whether the present file still holds the change that was pinned. It does not on a branch that
// never had it, nor after the change was undone and the file has moved on.
func (rv *review) applies(pin record.PinnedFile, head git.Head) bool {
	present, _ := rv.now.Files.Find(pin.Path)
	isAsSeen := present.ID == pin.SeenAs
	if pin.Commit != head.Commit && pin.Commit != "" {
		onSameBranch := pin.Branch != "" && pin.Branch == summary(head.Branch)
		wentBack := onSameBranch && rv.descends(pin.Commit, head.Commit)
		carriedOver := onSameBranch || (isAsSeen || len(pin.Tests) > 0) && rv.descends(head.Commit, pin.Commit)
		if wentBack || !carriedOver {
			return false
		}
	}
	return isAsSeen || len(pin.Tests) == 0 || rv.stillDiffers(pin, present)
}

// descends remembers its answers, as the pins of a tree mostly share a commit.
func (rv *review) descends(commit, ancestor string) bool {
	if rv.ancestry == nil {
		rv.ancestry = map[[2]string]bool{}
	}
	pair := [2]string{commit, ancestor}
	if _, known := rv.ancestry[pair]; !known {
		rv.ancestry[pair] = rv.now.Descends(rv.r, commit, ancestor)
	}
	return rv.ancestry[pair]
}

// stillDiffers reports whether one of the pinned tests is not as it was.
func (rv *review) stillDiffers(pin record.PinnedFile, present git.File) bool {
	changes := []change{{
		path:    pin.Path,
		role:    testrun.RoleTest,
		earlier: git.File{Path: pin.Path, Mode: pin.Mode, ID: pin.Object},
		present: present,
	}}
	if rv.readTexts(changes) != nil {
		return true
	}
	findings, parsed := testFindings(changes[0])
	return !parsed || slices.ContainsFunc(findings, func(f finding) bool { return slices.Contains(pin.Tests, f.Test) })
}
