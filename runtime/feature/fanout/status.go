package fanout

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
	"omh/runtime/kit/proc"
)

// CodingFanoutStatus implements op.FanoutHandler.
func (Area) CodingFanoutStatus(r *env.Reader, args *op.CodingFanoutStatusArgs) (*record.FanoutStatus, error) {
	f, err := open(r, cmp.Or(args.ID, args.FanoutID))
	if err != nil {
		return nil, err
	}
	return f.status(r, f.held())
}

func (f *fanout) status(r *env.Reader, dispatching bool) (*record.FanoutStatus, error) {
	s, err := f.read(r)
	if err != nil {
		return nil, err
	}
	return f.assess(r, s, dispatching), nil
}

// assess says what the state means, given the processes and branches that exist now.
func (f *fanout) assess(r *env.Reader, s *record.FanoutState, dispatching bool) *record.FanoutStatus {
	status := &record.FanoutStatus{FanoutID: f.FanoutID, Dispatching: dispatching, BaseCommit: s.BaseCommit}
	repo, _ := git.Discover(s.Repository) // Of a repository that is gone, no branch has moved.
	for i, terms := range f.Units {
		stored := &s.Units[i]
		u := record.UnitStatus{UnitAttempt: stored.UnitAttempt}
		u.Owner = terms.Owner
		u.Model = terms.Model
		u.RunRef = terms.RunRef
		u.Phase = phaseOf(stored, dispatching)
		tip := u.Commit
		if u.Phase == vocab.UnitPhaseEnded && u.Commit != "" {
			tip = cmp.Or(targetTip(r.Context, repo, u.Branch), tip) // A branch that was deleted has not moved.
			needed, lacking := f.inputs(status, i)
			switch {
			case tip != u.Commit:
				outdate(&u.MeasuredWork, vocab.UnitReasonBranchMoved)
			case f.ofGoal(): // The verdict on all the work decides.
			case lacking != "" || !slices.Equal(needed, u.BuiltOn):
				outdate(&u.MeasuredWork, vocab.UnitReasonDependencyChanged)
			}
		}
		u.Verified = isVerified(&u.UnitAttempt)
		u.ResultHash = resultHash(&u, tip)
		switch decided := stored.Decided; {
		case decided == nil:
		case decided.ResultHash == u.ResultHash:
			u.Decision = decided.Decision
		default:
			u.DecisionLapsed = true
		}
		status.Units = append(status.Units, u)
	}
	if s.FinalGate != nil {
		status.FinalGate = f.assessGate(r.Context, repo, s, status)
	}
	f.summarise(s, status)
	return status
}

func isVerified(u *record.UnitAttempt) bool {
	return u.Phase == vocab.UnitPhaseEnded && u.Verification == vocab.UnitVerificationPassed
}

// resultHash is what a decision binds to, or "" while there is nothing to decide.
func resultHash(u *record.UnitStatus, tip string) string {
	if u.Phase != vocab.UnitPhaseEnded && u.Phase != vocab.UnitPhaseUnknown && u.Reason != vocab.UnitReasonNotMeasured {
		return ""
	}
	return codec.Digest(fmt.Sprintln(u.RunRef, u.Attempt, u.Phase, u.Result, u.Verification, u.Reason, u.Commit, tip))
}

func (f *fanout) assessGate(
	ctx context.Context, repo git.Repo, s *record.FanoutState, status *record.FanoutStatus,
) *record.MeasuredWork {
	gate := *s.FinalGate
	if gate.BuiltOn == nil {
		return &gate
	}
	wanted, lacking := f.wantedWork(status)
	target := targetTip(ctx, repo, s.TargetBranch)
	switch {
	case lacking != "" || !slices.Equal(wanted, gate.BuiltOn):
		outdate(&gate, vocab.UnitReasonDependencyChanged)
	case cmp.Or(targetTip(ctx, repo, gate.Branch), gate.Commit) != gate.Commit:
		outdate(&gate, vocab.UnitReasonBranchMoved)
	case target == "" || gate.Onto == "" || target == gate.Onto:
	case f.ofGoal() || gate.Commit == "" || !repo.Holds(ctx, target, gate.Commit): // Else it moved by this merge.
		outdate(&gate, vocab.UnitReasonTargetMoved)
	}
	return &gate
}

// targetTip returns the commit of a branch, or "" if there is no such branch or no repository.
func targetTip(ctx context.Context, repo git.Repo, branch string) string {
	if branch == "" || repo.Root == "" {
		return ""
	}
	commit, _ := repo.BranchTip(ctx, branch)
	return commit
}

// phaseOf looks for the executor of a unit that no dispatch is watching.
func phaseOf(u *record.UnitState, dispatching bool) vocab.UnitPhase {
	unwatched := u.Phase == vocab.UnitPhaseDetached || u.Phase == vocab.UnitPhaseRunning && !dispatching
	switch {
	case !unwatched:
		return u.Phase
	case identityOf(u.Process).State() == proc.Gone:
		return vocab.UnitPhaseUnknown
	default:
		return vocab.UnitPhaseDetached
	}
}

// outdate says that what was measured is not the work at hand.
func outdate(work *record.MeasuredWork, reason vocab.UnitReason) {
	work.Verification = vocab.UnitVerificationUnverified
	setReason(work, reason, "")
}

// isWanted reports whether a unit's work stands: it is accepted, or verified and not rejected.
func isWanted(u *record.UnitStatus) bool {
	return u.Decision == vocab.UnitDecisionAccept || u.Verified && u.Decision != vocab.UnitDecisionReject
}

// canBuildOn reports whether other units may start from a unit's work. A finding waits for a person,
// and holds up no executor. A goal's units are all checked together in the end.
func (f *fanout) canBuildOn(u *record.UnitStatus) bool {
	switch {
	case isWanted(u):
		return true
	case u.Decision == vocab.UnitDecisionReject || u.Phase != vocab.UnitPhaseEnded:
		return false
	case u.Reason == vocab.UnitReasonNoChecks:
		return f.ofGoal() || changedOnlyDocuments(u)
	}
	return u.Reason == vocab.UnitReasonNeedsReview ||
		u.Reason == vocab.UnitReasonFailingBefore || u.Reason == vocab.UnitReasonNothingToChange
}

func changedOnlyDocuments(u *record.UnitStatus) bool {
	isCode := func(file string) bool { return !match.AnyWildcard(policy.ProseFiles, strings.ToLower(path.Base(file))) }
	return u.ChangedCount == len(u.ChangedFiles) && !slices.ContainsFunc(u.ChangedFiles, isCode)
}

// inputs returns the commits that a unit is to be built on, or the unit that cannot give one.
func (f *fanout) inputs(status *record.FanoutStatus, i int) (commits []string, lacking string) {
	for _, j := range f.dependencies(i) {
		if !f.canBuildOn(&status.Units[j]) {
			return nil, f.Units[j].UnitID
		}
		commits = append(commits, status.Units[j].Commit)
	}
	return commits, ""
}

// wantedWork is inputs for the final gate, which takes all that is not rejected or deferred.
// That includes a unit without checks of its own, which the gate checks.
func (f *fanout) wantedWork(status *record.FanoutStatus) (commits []string, lacking string) {
	for _, u := range status.Units {
		switch {
		case u.Decision == vocab.UnitDecisionReject, u.Decision == vocab.UnitDecisionDefer:
		case f.canBuildOn(&u), u.Reason == vocab.UnitReasonNoChecks:
			commits = append(commits, u.Commit)
		default:
			return nil, u.UnitID
		}
	}
	return commits, ""
}
