package verdict

import (
	"errors"
	"path"
	"slices"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/env"
)

// Prove runs what is missing of the checks and of the earlier tests, as [Run] does. Then it runs the present tests on
// the earlier code, where they must fail if they show the change.
func Prove(w *env.Writer, request Request) (*record.VerifyProof, error) {
	request.Needed = true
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
		proof.Cause = "the checks do not pass on the present files"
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
	code := filter(git.Paths(git.Diff(rv.base.Files, s.now.Files)), func(name string) bool {
		onlyJudges := func(c change) bool { return c.path == name && !c.holdsCode() }
		return path.Base(name) != path.Base(ChecksFile) && !slices.ContainsFunc(changes, onlyJudges)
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
	ended, err := p.cross(earlierCode, c, c.Command)
	if err != nil {
		return err
	}
	if !ended.failed() {
		return p.confirmUnproven(earlierCode, c)
	}
	if _, err := p.requireSoundCopy(c, c.Command); err != nil {
		return err
	}
	if ended.timedOut { // The first build in the copy may have been slow.
		if ended, err = p.cross(earlierCode, c, c.Command); err != nil || !ended.failed() {
			return err
		}
	}
	before := ended
	if len(p.changes) > 0 {
		if before, err = p.cross(workspace.Mix{Files: p.base}, c, c.Command); err != nil {
			return err
		}
	}
	p.conclude(ended, before)
	return nil
}

// confirmUnproven makes sure that the tests which passed in the copy ran the copy's code.
func (p *prover) confirmUnproven(earlierCode workspace.Mix, c check) error {
	hasNewTests := func(changed change) bool { return changed.isInSource() && changed.isAdded() }
	if added := lastMatch(p.changes, hasNewTests); added != nil {
		p.proof.Proof, p.proof.OnlyCompileErrors = vocab.ProofProven, true
		p.proof.Cause = summary("the tests in " + added.path + " cannot be built on the earlier code, which lacks that file")
		return nil
	}
	languages := map[string]bool{}
	for _, name := range p.code {
		if isCode(name) && within(name, c.folder) {
			languages[path.Ext(name)] = true
		}
	}
	return p.requireOwnFiles(earlierCode, c, c.Command, func(name string) bool {
		return languages[path.Ext(name)] && isCode(name)
	})
}

// conclude describes a failure of the present tests on the earlier code. before is how the base's own tests end.
func (p *prover) conclude(ended, before ending) {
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
		return
	}
	proof.AlreadyFailing = before.failedTests()
	if len(proof.AlreadyFailing) > 0 {
		proof.Cause += "; already failing before the change: " + firstFew(proof.AlreadyFailing)
	} else {
		proof.Cause += "; the check was failing before the change too"
	}
}
