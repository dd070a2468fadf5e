package verdict

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
)

// A review compares what judges the work with how it was before.
type review struct {
	*evidence
	asked Base
	base  workspace.Base
	// baseErr is set when HEAD stands in for a base that is missing.
	baseErr *git.MissingBaseError
	// present are the checks that pass now.
	present []check
	// differences has one for the base and, if findings are pinned, one for the base with the pinned files.
	differences []*difference

	ancestry map[[2]string]bool
}

// A difference is how the present tests differ from one earlier version.
type difference struct {
	files   git.Snapshot
	changes []change
	// judges are the test checks by which that version judged the work.
	judges []check
	// declared is true when that version's checks file declares them.
	declared bool
}

func (e *evidence) review(asked Base, present []check) (*review, error) {
	rv := &review{evidence: e, asked: asked, present: present}
	if err := rv.findBase(); err != nil {
		return nil, err
	}
	versions := []git.Snapshot{rv.base.Files}
	if pinned, differs := rv.withPins(); differs {
		versions = append(versions, pinned)
	}
	for _, files := range versions {
		d, err := rv.differenceFrom(files)
		if err != nil {
			return nil, err
		}
		rv.differences = append(rv.differences, d)
	}
	return rv, nil
}

// findBase falls back on the default base when a kept one has been dropped.
func (rv *review) findBase() (err error) {
	if rv.asked.Fingerprint != "" {
		rv.base, err = rv.now.KeptBase(rv.r, rv.asked.Fingerprint)
		if !errors.Is(err, workspace.ErrBaseGone) {
			return err
		}
	}
	rv.base, err = rv.now.CommittedBase(rv.r, rv.asked.Revision)
	if missing, isMissing := errors.AsType[*git.MissingBaseError](err); isMissing {
		rv.baseErr = missing
		return nil
	}
	if err != nil || rv.asked.Revision != "" || rv.base.Name != git.AtHead {
		return err
	}
	hasMovedOn := func(commit string) bool {
		return commit != "" && commit != rv.base.Commit && rv.descends(rv.base.Commit, commit)
	}
	// With no branch to compare with, a commit would hide how failing checks were made to pass.
	if failedAt := rv.firstFailure(); hasMovedOn(failedAt) {
		rv.base, err = rv.now.CommittedBase(rv.r, failedAt)
		rv.base.Name = "the commit at which the checks failed"
	}
	return err
}

// firstFailure returns the commit at which the checks began to fail, or "" if they have passed since on other files
// than the present ones.
func (e *evidence) firstFailure() (commit string) {
	isFailing := map[string]bool{}
	for _, r := range e.stored.Results {
		isCheck := r.Whole || slices.ContainsFunc(e.required, func(c check) bool { return c.isRunOf(r) })
		switch id := r.CommandIDs[0]; {
		case !isCheck: // Nobody has to run it again, so its failure might never end.
		case r.FailedAt != "":
			commit = cmp.Or(commit, r.FailedAt)
			isFailing[id] = true
		case passed(r) && r.Fingerprint != e.now.Fingerprint:
			delete(isFailing, id)
			if len(isFailing) == 0 || r.Whole && r.Kind == vocab.CommandKindTest {
				commit = ""
				clear(isFailing)
			}
		}
	}
	return commit
}

func (rv *review) differenceFrom(files git.Snapshot) (*difference, error) {
	file, earlier, err := rv.checksIn(files)
	if err != nil {
		return nil, err
	}
	declaredNow := rv.checks.placed(rv.now.Place)
	d := &difference{files: files, judges: rv.testChecks(earlier)}
	d.declared = len(d.judges) > 0
	if rv.given || !d.declared {
		d.judges = rv.testChecks(rv.present)
	}
	if rv.given {
		for i, judge := range d.judges {
			before := lastMatch(earlier, func(c check) bool { return c.id == judge.id })
			d.judges[i].compare = judge.compare && (before == nil || before.compare)
			d.declared = d.declared && before != nil
		}
	}
	if d.changes, err = rv.changesSince(files, d.judges); err != nil {
		return nil, err
	}
	d.judges = filter(d.judges, func(judge check) bool { return !rv.hadNoTests(d, judge) })
	d.changes = filter(d.changes, func(c change) bool { return len(d.judgesOf(c)) > 0 })
	d.changes = append(d.changes, checkChanges(file, earlier, declaredNow)...)
	return d, nil
}

// checksIn returns the checks that an earlier version declares, and its checks file as a change.
func (rv *review) checksIn(files git.Snapshot) (file change, checks []check, err error) {
	for _, dir := range workspace.Upward(rv.now.Dir, rv.now.Root) {
		file = change{path: path.Join(rv.now.Rel(dir), ChecksFile), role: testrun.RoleSettings}
		file.earlier, _ = files.Find(file.path)
		file.present, _ = rv.now.Files.Find(file.path)
		if file.isAdded() {
			continue
		}
		if file.earlier.ID == file.present.ID && dir == rv.checks.Dir {
			return file, rv.checks.placed(rv.now.Place), nil
		}
		contents, err := rv.now.Contents(rv.r, file.earlier)
		earlier, _ := parseChecks(dir, contents[file.earlier.ID]) // A file that was broken declared nothing.
		return file, earlier.placed(rv.now.Place), err
	}
	return file, nil, nil
}

// testChecks picks the checks that run tests. If none is known to, those that might are judged by the diff alone.
func (rv *review) testChecks(checks []check) []check {
	tests := filter(checks, func(c check) bool { return c.runsTests(rv.stored.Results) })
	if len(tests) > 0 {
		return tests
	}
	tests = filter(checks, func(c check) bool { return !c.runsNoTests() })
	for i := range tests {
		tests[i].compare = false
	}
	return tests
}

// hadNoTests reports whether a check has just got its first tests, so that there was nothing to weaken.
func (rv *review) hadNoTests(d *difference, judge check) bool {
	isTest := func(name string) bool {
		return within(name, judge.folder) && (testrun.RoleOf(name) == testrun.RoleTest || mayHoldTests(name))
	}
	changes := d.changesFor(judge)
	if len(changes) == 0 || d.files.Any(isTest) {
		return false
	}
	onlyAdded := !slices.ContainsFunc(changes, func(c change) bool { return !c.isAdded() })
	return onlyAdded || !d.declared && rv.now.Files.Any(isTest)
}

func (d *difference) judgesOf(c change) []check {
	return filter(d.judges, func(judge check) bool { return c.affects(judge, d.judges) })
}

func (d *difference) changesFor(judge check) []change {
	return filter(d.changes, func(c change) bool { return c.affects(judge, d.judges) })
}

// comparedInputs is the fingerprint of the files on which a comparison depends, or "" if that is the whole tree.
func (rv *review) comparedInputs(d *difference, judge check) string {
	inputs := rv.inputs(judge.scope)
	if inputs == "" {
		return ""
	}
	parts := []string{inputs}
	for _, c := range d.changesFor(judge) {
		parts = append(parts, c.key(), c.present.ID)
	}
	return shortDigest(parts...)
}

// comparisons returns those of a check that speak for the present files, oldest first.
// Where a project declares no checks, that of any test command will do.
func (rv *review) comparisons(d *difference, judge check) []record.Comparison {
	inputs := rv.comparedInputs(d, judge)
	return filter(rv.stored.Comparisons, func(c record.Comparison) bool {
		isFresh := c.Fingerprint == rv.now.Fingerprint || inputs != "" && c.Inputs == inputs
		return isFresh && (c.CommandID == judge.id || !d.declared && len(rv.required) == 0 && len(d.judges) == 1)
	})
}

// An outcome is what a review comes to.
type outcome struct {
	open     []record.Finding
	accepted int
	// uncompared is true when a run of the earlier tests, which has not been made, may clear an open finding.
	uncompared bool
	// cause says why such a run was of no use, if it was not.
	cause string
	// unsettled are the changes behind the open findings, from the earliest version that has each.
	unsettled []change

	// These hold the ids of findings.
	seen, isAccepted map[string]bool
}

// outcome weighs each change. A run of the earlier tests decides, and the diff stands in where there is none.
func (rv *review) outcome() outcome {
	o := outcome{seen: map[string]bool{}, isAccepted: map[string]bool{}}
	for _, id := range rv.stored.AcceptedFindings {
		o.isAccepted[id] = true
	}
	for _, d := range slices.Backward(rv.differences) {
		comparisons := map[string][]record.Comparison{}
		for _, judge := range d.judges {
			comparisons[judge.id] = rv.comparisons(d, judge)
		}
		for _, c := range d.changes {
			o.weigh(c, d.judgesOf(c), comparisons)
		}
	}
	slices.SortStableFunc(o.open, func(a, b record.Finding) int { return rank(a) - rank(b) })
	return o
}

// weigh adds the findings of one change. comparisons holds those of each check, by its id.
func (o *outcome) weigh(c change, judges []check, comparisons map[string][]record.Comparison) {
	var (
		findings   []record.Finding
		uncompared bool
		cause      string
	)
	decided := len(judges) > 0 && c.canBeRestored()
	key, shownPath := c.key(), summary(c.path)
	for _, judge := range judges {
		restoresIt := func(comparison record.Comparison) bool {
			_, found := slices.BinarySearch(comparison.Restored, key)
			return found
		}
		switch comparison := lastMatch(comparisons[judge.id], restoresIt); {
		case comparison == nil:
			decided = false
			uncompared = uncompared || judge.compare && c.canBeRestored()
		case comparison.Outcome == vocab.ComparisonOutcomeUnknown:
			decided = false
			cause = comparison.Cause
		default:
			findings = append(findings, comparison.Findings...)
		}
	}
	if !decided {
		for _, f := range c.findings {
			findings = append(findings, f.Finding)
		}
	}

	isOpen := false
	for _, f := range findings {
		isOpen = isOpen || !o.isAccepted[f.ID] && (f.Path == shownPath || standsFor(f, c))
		switch {
		case o.seen[f.ID]:
		case o.isAccepted[f.ID]:
			o.accepted++
		default:
			o.open = append(o.open, f)
		}
		o.seen[f.ID] = true
	}
	if isOpen {
		o.unsettled = append(o.unsettled, c)
		o.uncompared = o.uncompared || uncompared
		o.cause = cmp.Or(o.cause, cause)
	}
}

// standsFor reports whether a finding from a run stands for one of those that the diff has about a change.
func standsFor(f record.Finding, c change) bool {
	return slices.ContainsFunc(c.findings, func(own finding) bool { return slices.Contains(f.Covers, own.ID) })
}
