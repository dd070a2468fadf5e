package verdict

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/env"
)

const checksFail = "the checks do not pass on the present files"

// Prove runs what is missing of the checks and of the earlier tests, as [Run] does. Then it runs the present tests on
// the earlier code, where they must fail if they show the change.
func Prove(w *env.Writer, request Request) (*record.VerifyProof, error) {
	request.Needed = true
	if len(request.Command) > 0 {
		request.Checks = []record.DeclaredCheck{{Name: "test", Command: request.Command}}
		request.Command = nil
	}
	s, err := newSession(w, request)
	if err != nil {
		return nil, err
	}
	defer s.close()
	rv, err := s.verify()
	if err == nil && s.run.OK && s.run.Status.State == vocab.VerifyStateStale && s.scratch == nil {
		// The first run in a fresh clone made files. A second one shows that they are its own.
		rv, err = s.verify()
	}
	if err != nil {
		return nil, err
	}
	proof := &record.VerifyProof{
		State:        s.run.Status.State,
		ChecksPassed: rv != nil && s.run.OK,
		Proof:        vocab.ProofUnknown,
		Status:       s.run.Status,
	}
	switch {
	case !s.now.InGit():
		proof.ChecksPassed = s.run.OK && proof.State == vocab.VerifyStatePartial && !s.run.Status.NoTests
		proof.Cause = "outside git there is no earlier code"
	case !proof.ChecksPassed:
		proof.Cause = checksFail
		err = s.findEarlierFailures(proof)
	case rv.baseErr != nil:
		proof.Cause = rv.baseErr.Error()
	default:
		err = s.prove(rv, proof)
	}
	return proof, err
}

// prove tries each test check that the change can affect, until one fails on the earlier code.
func (s *session) prove(rv *review, proof *record.VerifyProof) error {
	tests := rv.testChecks(rv.present)
	changes, err := s.changesSince(rv.base.Files, tests)
	if err != nil {
		return err
	}
	changes = filter(changes, func(c change) bool { return !c.isIgnored && c.role != testrun.RoleCode })
	code := filter(git.Paths(git.Diff(rv.base.Files, s.now.Files)), func(name string) bool {
		onlyJudges := func(c change) bool { return c.path == name && !c.holdsCode() }
		return !strings.HasSuffix(name, ChecksFile) && !slices.ContainsFunc(changes, onlyJudges)
	})
	switch {
	case len(code) == 0:
		proof.Proof, proof.Cause = vocab.ProofUnproven, "no code has changed since the base"
		return nil
	case len(tests) == 0:
		proof.Cause = "no check runs tests"
		return nil
	}
	if !slices.ContainsFunc(changes, func(c change) bool { return !c.isSettings() }) {
		changes = nil // The tests are the same, and the earlier settings fit the earlier code.
	}
	p := &prover{session: s, base: rv.base.Files, changes: changes, code: code, proof: proof}
	proof.Proof, proof.Cause = vocab.ProofUnproven, "the present tests pass on the earlier code too"
	for _, c := range tests {
		if !slices.ContainsFunc(code, c.scope.holds) {
			continue
		}
		err := p.try(c)
		if cause, isUnusable := errors.AsType[unusableCopy](err); isUnusable {
			proof.Proof, proof.Cause = vocab.ProofUnknown, summary(cause.Error())
		} else if err != nil || proof.Proof == vocab.ProofProven {
			return err
		}
	}
	return nil
}

// A prover runs checks on the earlier code.
type prover struct {
	*session
	base    git.Snapshot
	changes []change
	// code lists the other files that differ from the base.
	code  []string
	proof *record.VerifyProof
}

// try sets the proof to proven if a check fails on the earlier code.
func (p *prover) try(c check) error {
	if !c.compare {
		return unusableCopy("`" + c.invocation.Line + "` must not run in a scratch copy")
	}
	p.say("Running `%s` on the earlier code, in a scratch copy.", c.invocation.Line)
	earlierCode := withEarlierCode(p.now, p.base, p.changes)
	// The changed tests are the likeliest to fail, so they go first where the runner allows.
	tests := filter(p.changes, func(changed change) bool {
		isTest := changed.role == testrun.RoleTest || strings.Contains("/"+changed.path, "/testdata/")
		return isTest && !changed.isDeleted() && within(changed.path, c.folder)
	})
	if argv, narrowed := p.narrow(earlierCode, c, tests); narrowed && argv != nil {
		ended, err := p.failTwice(earlierCode, c, argv)
		if _, isUnusable := errors.AsType[unusableCopy](err); err != nil && !isUnusable {
			return err
		}
		if err == nil && ended.failed() {
			argv, _ = p.narrow(workspace.Mix{Files: p.base}, c, tests)
			return p.conclude(c, ended, argv)
		}
	}
	ended, err := p.failTwice(earlierCode, c, c.Command)
	switch {
	case err != nil:
		return err
	case ended.failed():
		return p.conclude(c, ended, c.Command)
	default:
		return p.confirmUnproven(earlierCode, c, ended)
	}
}

// failTwice runs a check on the earlier code. A failure counts only if it comes again after the present files have
// passed in the copy, as a flaky test or a slow first build proves nothing. Nor does a port that is in use.
func (p *prover) failTwice(earlierCode workspace.Mix, c check, argv []string) (ending, error) {
	ended, err := p.cross(earlierCode, c, argv)
	if err != nil || !ended.failed() {
		return ended, err
	}
	present, err := p.requireSoundCopy(c, argv)
	if err != nil {
		return ended, err
	}
	ended, err = p.cross(earlierCode, c, argv)
	return ended, cmp.Or(err, requireUnhindered(ended, present))
}

// confirmUnproven makes sure that the tests which passed in the copy ran the copy's code.
func (p *prover) confirmUnproven(earlierCode workspace.Mix, c check, ended ending) error {
	hasNewTests := func(changed change) bool { return changed.isInSource() && changed.isAdded() }
	if added := lastMatch(p.changes, hasNewTests); added != nil {
		p.proof.Proof, p.proof.OnlyCompileErrors = vocab.ProofProven, true
		p.proof.Cause = summary("the tests in " + added.path + " cannot be built, as the earlier code lacks that file")
		return nil
	}
	if !slices.ContainsFunc(p.code, isTestedCode) {
		return nil
	}
	return p.requireOwnFiles(earlierCode, c, ended, isTestedCode)
}

// isTestedCode reports whether a file is source that tests may run.
func isTestedCode(name string) bool {
	isSource := workspace.IsSource(name) && !slices.Contains(policy.ToolingExtensions, path.Ext(name))
	return isSource && testrun.RoleOf(name) == testrun.RoleCode || mayHoldTests(name)
}

// findEarlierFailures says which of the tests that fail now failed at the base too.
func (s *session) findEarlierFailures(proof *record.VerifyProof) error {
	base, err := s.now.CommittedBase(s.r, s.Base.Revision)
	if missing, isMissing := errors.AsType[*git.MissingBaseError](err); isMissing {
		proof.Cause += ", and " + missing.Error() + " (" + missing.Advice() + ")"
		return nil
	} else if err != nil || base.Commit == "" {
		return err
	}
	var caused []string
	for _, c := range s.ran {
		inTree := s.endings[c.id]
		if len(inTree.failedTests()) == 0 || !c.compare {
			continue
		}
		names, err := s.failuresAtBase(base.Files, c, inTree)
		if cause, isUnusable := errors.AsType[unusableCopy](err); isUnusable {
			s.say("That shows nothing, as %s.", cause)
			continue
		} else if err != nil {
			return err
		}
		proof.AlreadyFailing = append(proof.AlreadyFailing, names...)
		isNew := func(name string) bool { return !slices.Contains(names, name) }
		caused = append(caused, filter(inTree.failedTests(), isNew)...)
	}
	if len(caused) > 0 {
		proof.Cause += "; not failing before the change: " + firstFew(caused)
	}
	if len(proof.AlreadyFailing) > 0 {
		proof.Cause += "; already failing before the change: " + firstFew(proof.AlreadyFailing)
	}
	return nil
}

// failuresAtBase returns the tests that fail both in the working tree and at the base.
func (s *session) failuresAtBase(base git.Snapshot, c check, inTree ending) ([]string, error) {
	if len(git.Diff(base, s.now.Files)) == 0 {
		return inTree.failedTests(), nil
	}
	s.say("Running `%s` on the base, in a scratch copy, to see what failed before the change.", c.invocation.Line)
	atBase, err := s.cross(workspace.Mix{Files: base}, c, c.Command)
	names := filter(inTree.failedTests(), func(name string) bool { return slices.Contains(atBase.failedTests(), name) })
	if err == nil && len(names) == 0 && atBase.failed() && len(atBase.report.Failures()) == 0 {
		err = unusableCopy("no test gets to run on the base")
	}
	if err != nil || len(names) == 0 {
		return nil, err
	}
	if err := s.requireOwnFiles(workspace.Mix{Files: base}, c, atBase, isTestedCode); err != nil {
		return nil, err
	}
	inCopy, err := s.cross(workspace.Mix{Files: s.now.Files}, c, c.Command)
	if err == nil && !inCopy.isLike(inTree) {
		err = unusableCopy("the scratch copy has failures of its own")
	}
	return names, err
}

// conclude describes a failure of the present tests on the earlier code. It runs the base's own tests with argv,
// which is nil if the base has none of them.
func (p *prover) conclude(c check, ended ending, argv []string) (err error) {
	var before ending
	switch {
	case len(p.changes) == 0:
		before = ended
	case argv != nil:
		if before, err = p.cross(workspace.Mix{Files: p.base}, c, argv); err != nil {
			return err
		}
	}
	proof := p.proof
	proof.Proof = vocab.ProofProven
	proof.FailingOnBase = ended.failedTests()
	proof.OnlyCompileErrors = len(ended.report.Broken) > 0 && len(ended.report.Failures()) == 0
	switch {
	case proof.OnlyCompileErrors:
		proof.Cause = "the present tests fail on the earlier code, but only because they do not compile or import there"
	case len(proof.FailingOnBase) > 0:
		proof.Cause = "on the earlier code, these tests fail: " + firstFew(proof.FailingOnBase)
	default:
		proof.Cause = "the present tests fail on the earlier code"
	}
	if !before.failed() || before.judgement == testrun.Misused {
		return nil
	}
	proof.AlreadyFailing = before.failedTests()
	if len(proof.AlreadyFailing) > 0 {
		proof.Cause += "; already failing before the change: " + firstFew(proof.AlreadyFailing)
	} else {
		proof.Cause += "; the check was failing before the change too"
	}
	return nil
}
