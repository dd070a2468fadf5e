//go:build unix

package fanout_test

import (
	"strings"
	"testing"

	"omh/generated/vocab"
)

// unmergeable requires that a fanout is not called verified, and that the next step is about the gate.
func (s status) unmergeable(reason vocab.UnitReason) {
	s.t.Helper()
	if s.Verified || s.FinalGate.Reason != reason || !strings.Contains(s.NextAction, "final gate") {
		s.t.Errorf("verified %v, next %q, gate %+v", s.Verified, s.NextAction, s.FinalGate)
	}
}

func TestAGateThatFailedOrRanNothingIsNoPass(t *testing.T) {
	t.Parallel()
	for reason, files := range map[vocab.UnitReason][]string{
		vocab.UnitReasonCheckFailed: checksFile("check", "has", "missing"),
		vocab.UnitReasonNoChecks:    nil,
	} {
		p := newProject(t, files...)
		p.prepare(honest("a"))
		p.do(1, "dispatch", "--run-verification").is("a", verified).unmergeable(reason)
		p.do(0, "decide", "--unit", "a", "accept").unmergeable(reason)
		p.do(1, "dispatch").unmergeable(reason)
	}
}

func TestAGateIsOutdatedWhenTheUsersBranchMoves(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "lacks", "bad")...)
	p.prepare(honest("a"))
	p.do(0, "dispatch", "--run-verification")
	p.commit("bad", "")
	p.do(0, "decide", "--unit", "a", "accept").unmergeable(vocab.UnitReasonTargetMoved)
	p.do(1, "dispatch").unmergeable(vocab.UnitReasonCheckFailed)
	p.Git("revert", "--no-edit", "HEAD")
	p.Git("merge", "--ff-only", p.do(0, "dispatch").FinalGate.Branch)
	if s := p.do(0, "status"); !s.Verified {
		t.Errorf("merging the work outdated its gate: %+v", s.FinalGate)
	}
}

func TestAGateKeepsTheUsersCommitOnItsBranch(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("true")...)
	p.prepare(honest("a"))
	branch := p.do(0, "dispatch", "--run-verification").FinalGate.Branch
	p.Git("switch", "-q", branch)
	p.commit("mine", "")
	p.Git("switch", "-q", "main")
	p.do(0, "dispatch")
	p.Git("show", branch+"+1:mine")
}

func TestAUnitOfDocumentsBlocksNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "docs/guide.md")...)
	p.prepare(does("docs", "write docs/guide.md").checked(), honest("a").after("docs"))
	p.do(0, "dispatch", "--run-verification").is("docs", "completed unverified no_checks").is("a", verified)
}

func TestAUnitThatWeakensATestNeedsReview(t *testing.T) {
	t.Parallel()
	p := newGoProject(t)
	p.prepare(does("a", "copy sum.go "+p.file("wrong"), "copy sum_test.go "+p.file("skipped")).
		owning(".").checked("go test ./..."))
	s := p.do(1, "dispatch").is("a", "completed needs_review needs_review")
	if findings := s.unit("a").Findings; len(findings) != 1 || findings[0].Test != "TestSum" {
		t.Errorf("the findings are %+v", findings)
	}
}

func TestUnitsShareAFileThatGitCanMerge(t *testing.T) {
	t.Parallel()
	p := newProject(t, append(checksFile("true"), "NEWS", "old\n", ".gitattributes", "NEWS merge=union\n")...)
	p.prepare(honest("a", "write NEWS a").owning("a/", "NEWS"), honest("b", "write NEWS b").owning("b/", "NEWS"))
	branch := p.do(0, "dispatch", "--run-verification").FinalGate.Branch
	if got := strings.Fields(p.Git("show", branch+":NEWS")); len(got) != 3 {
		t.Errorf("NEWS holds %v", got)
	}
}

func TestTheStatusSaysThatCommitsSkipHooksAndSigning(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	p.Git("config", "commit.gpgSign", "true")
	p.prepare(honest("a"))
	p.do(0, "dispatch")
	s := p.do(0, "decide", "--unit", "a", "accept")
	notes := strings.Join(s.Notes, "\n")
	if !strings.Contains(notes, "commit hooks and are not signed") || !strings.Contains(s.NextAction, "--squash") {
		t.Errorf("the notes are %q, and next is %q", notes, s.NextAction)
	}
}
