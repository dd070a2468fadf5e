package fanout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// CodingFanoutStatus implements op.FanoutHandler.
func (Area) CodingFanoutStatus(r *env.Reader, args *op.CodingFanoutStatusArgs) (*record.FanoutStatus, error) {
	if (args.ID == "") == (args.FanoutID == "") {
		return nil, errors.New("name one fanout; `omh coding fanout brief` lists them")
	}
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
	return f.project(r, s, dispatching), nil
}

// project says what the state means, given the processes and branches that exist now.
func (f *fanout) project(r *env.Reader, s *record.FanoutState, dispatching bool) *record.FanoutStatus {
	status := &record.FanoutStatus{FanoutID: f.FanoutID, Dispatching: dispatching, BaseCommit: s.BaseCommit}
	repo, repoErr := git.Discover(s.Repository)
	for i, terms := range f.Units {
		stored := &s.Units[i]
		u := record.UnitStatus{UnitAttempt: stored.UnitAttempt, Owner: terms.Owner, Model: terms.Model, RunRef: terms.RunRef}
		u.Phase = phaseOf(stored, dispatching)
		tip := u.Commit
		if u.Phase == vocab.UnitPhaseEnded && u.Commit != "" {
			if repoErr == nil {
				now, _ := repo.BranchTip(r.Context, u.Branch) // A branch that was deleted has not moved.
				tip = cmp.Or(now, tip)
			}
			if tip != u.Commit {
				outdate(&u.MeasuredWork, vocab.UnitReasonBranchMoved)
			} else if needed, lacking := f.inputs(status, i); lacking != "" || !slices.Equal(needed, u.BuiltOn) {
				outdate(&u.MeasuredWork, vocab.UnitReasonDependencyChanged)
			}
		}
		u.Verified = u.Phase == vocab.UnitPhaseEnded && u.Verification == vocab.UnitVerificationPassed
		if u.Phase == vocab.UnitPhaseEnded || u.Phase == vocab.UnitPhaseUnknown || u.Reason == vocab.UnitReasonNotMeasured {
			u.ResultHash = codec.Digest(fmt.Sprintln(u.RunRef, u.Attempt, u.Phase, u.Result, u.Verification, u.Reason, u.Commit, tip))
		}
		if d := stored.Decided; d != nil {
			if u.DecisionLapsed = d.ResultHash != u.ResultHash; !u.DecisionLapsed {
				u.Decision = d.Decision
			}
		}
		status.Units = append(status.Units, u)
	}
	if s.FinalGate != nil {
		gate := *s.FinalGate
		if wanted, lacking := wantedWork(status); gate.BuiltOn != nil && (lacking != "" || !slices.Equal(wanted, gate.BuiltOn)) {
			outdate(&gate, vocab.UnitReasonDependencyChanged)
		}
		status.FinalGate = &gate
	}
	summarise(status)
	return status
}

// phaseOf looks for the executor of a unit that no dispatch is watching.
func phaseOf(u *record.UnitState, dispatching bool) vocab.UnitPhase {
	unwatched := u.Phase == vocab.UnitPhaseDetached || u.Phase == vocab.UnitPhaseRunning && !dispatching
	switch {
	case !unwatched:
		return u.Phase
	case processOf(u).State() == proc.Gone:
		return vocab.UnitPhaseUnknown
	default:
		return vocab.UnitPhaseDetached
	}
}

// outdate says that what was measured is no longer the work at hand.
func outdate(work *record.MeasuredWork, reason vocab.UnitReason) {
	work.Verification, work.Reason, work.Detail = vocab.UnitVerificationUnverified, reason, ""
}

// usable reports whether other work may be built on a unit.
func usable(u *record.UnitStatus) bool {
	return u.Decision == vocab.UnitDecisionAccept || u.Verified && u.Decision != vocab.UnitDecisionReject
}

// inputs returns the commits that a unit is to be built on, or the unit that cannot give one.
func (f *fanout) inputs(status *record.FanoutStatus, i int) (commits []string, lacking string) {
	for _, j := range f.dependencies(i) {
		if !usable(&status.Units[j]) {
			return nil, f.Units[j].UnitID
		}
		commits = append(commits, status.Units[j].Commit)
	}
	return commits, ""
}

// wantedWork is inputs for the final gate, which takes all that is not rejected or deferred.
func wantedWork(status *record.FanoutStatus) (commits []string, lacking string) {
	for _, u := range status.Units {
		switch {
		case u.Decision == vocab.UnitDecisionReject, u.Decision == vocab.UnitDecisionDefer:
		case usable(&u):
			commits = append(commits, u.Commit)
		default:
			return nil, u.UnitID
		}
	}
	return commits, ""
}

func summarise(status *record.FanoutStatus) {
	verified, decided := 0, 0
	for _, u := range status.Units {
		if u.Verified {
			verified++
		}
		if u.Decision != "" {
			decided++
		}
		if u.Reason != "" {
			status.Notes = append(status.Notes, u.UnitID+": "+explain(&u.MeasuredWork))
		} else if u.Phase == vocab.UnitPhaseDetached || u.Phase == vocab.UnitPhaseUnknown {
			status.Notes = append(status.Notes, u.UnitID+": "+u.Phase.Meaning())
		}
		if c := u.Confinement; c != nil && c.State != vocab.ConfinementStateMeasured {
			status.Notes = append(status.Notes, u.UnitID+": Not known to be confined. "+c.State.Meaning())
		}
	}
	if gate := status.FinalGate; gate != nil && gate.Reason != "" {
		status.Notes = append(status.Notes, "final gate: "+explain(gate))
	}
	all := len(status.Units)
	status.Verified, status.Complete = verified == all, decided == all
	status.Summary = fmt.Sprintf("%d of %d units verified, %d decided", verified, all, decided)
	if gate := status.FinalGate; gate != nil {
		status.Summary += "; final gate " + string(gate.Verification)
	}
	status.NextAction = nextAction(status)
}

func explain(work *record.MeasuredWork) string {
	return strings.TrimSpace(work.Reason.Meaning() + " " + work.Detail)
}

func nextAction(status *record.FanoutStatus) string {
	command := func(verb, rest string) string {
		return "`" + strings.TrimSpace("omh coding fanout "+verb+" "+status.FanoutID+" "+rest) + "`"
	}
	switch {
	case status.Dispatching:
		return "Wait for the dispatch, or stop it with " + command("cancel", "") + "."
	case status.Complete:
		return "Merge the branches that you accepted, then run " + command("clean", "") + "."
	}
	open := slices.DeleteFunc(slices.Clone(status.Units), func(u record.UnitStatus) bool { return u.Decision != "" })
	u := open[max(0, slices.IndexFunc(open, func(u record.UnitStatus) bool { return !u.Verified }))]
	decide := command("decide", "--unit "+u.UnitID+" <accept|reject|defer>")
	switch {
	case u.Verified:
		return "Read the branch " + u.Branch + ", then run " + decide + "."
	case u.Phase == vocab.UnitPhaseDetached:
		return "Wait for its executor, or stop it with " + command("cancel", "--unit "+u.UnitID) + "."
	case u.ResultHash == "":
		return "Run " + command("dispatch", "--goal-file <file>") + "."
	default:
		return "Try again with " + command("dispatch", "--goal-file <file> --unit "+u.UnitID) + ", or run " + decide + "."
	}
}
