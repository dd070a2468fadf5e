package fanout

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
)

// summarise draws the verdict on a whole fanout from its units and its final gate, and words it.
func (f *fanout) summarise(s *record.FanoutState, status *record.FanoutStatus) {
	gate := status.FinalGate
	gatePassed := gate != nil && gate.Verification == vocab.UnitVerificationPassed
	status.Verified = gate == nil || gatePassed
	verified, decided := 0, 0
	for _, u := range status.Units {
		switch {
		case u.Verified:
			verified++
		case !gatePassed || !slices.Contains(gate.BuiltOn, u.Commit) || !isLeftToGate(&u):
			status.Verified = false
		}
		if u.Decision != "" {
			decided++
		}
		status.Notes = append(status.Notes, unitNotes(&u)...)
	}
	status.Complete = decided == len(status.Units)
	status.Summary = fmt.Sprintf("%d of %d units verified, %d decided", verified, len(status.Units), decided)
	if gate != nil {
		status.Summary += "; final gate " + string(gate.Verification)
		if gate.Reason != "" {
			status.Notes = append(status.Notes, "final gate: "+explain(gate))
		}
	}
	if note := commitNote(s); note != "" {
		status.Notes = append(status.Notes, note)
	}
	status.NextAction = f.nextAction(s, status)
}

// isLeftToGate reports whether a unit's own checks say nothing against it, and nothing for it.
func isLeftToGate(u *record.UnitStatus) bool {
	return u.Reason == vocab.UnitReasonNoChecks ||
		u.Reason == vocab.UnitReasonFailingBefore || u.Reason == vocab.UnitReasonNothingToChange
}

func unitNotes(u *record.UnitStatus) (notes []string) {
	switch {
	case u.Reason != "":
		notes = append(notes, u.UnitID+": "+explain(&u.MeasuredWork))
	case u.Phase == vocab.UnitPhaseDetached || u.Phase == vocab.UnitPhaseUnknown:
		notes = append(notes, u.UnitID+": "+u.Phase.Meaning())
	}
	if c := u.Confinement; c != nil && c.State != vocab.ConfinementStateMeasured {
		notes = append(notes, u.UnitID+": Not known to be confined. "+c.State.Meaning())
	}
	return notes
}

func commitNote(s *record.FanoutState) string {
	var lacks []string
	if s.SkipsHooks {
		lacks = append(lacks, "did not pass through your commit hooks")
	}
	if s.SkipsSigning {
		lacks = append(lacks, "are not signed")
	}
	if len(lacks) == 0 {
		return ""
	}
	return "The commits on omh's branches " + strings.Join(lacks, " and ") +
		". Bring the work over with `git merge --squash` and `git commit`."
}

func explain(work *record.MeasuredWork) string {
	return strings.TrimSpace(work.Reason.Meaning() + " " + work.Detail)
}

func (f *fanout) command(verb, rest string) string {
	return "`" + strings.TrimSpace("omh coding fanout "+verb+" "+f.FanoutID+" "+rest) + "`"
}

func (f *fanout) nextAction(s *record.FanoutState, status *record.FanoutStatus) string {
	switch {
	case status.Dispatching:
		return "Wait for the dispatch, or stop it with " + f.command("cancel", "") + "."
	case f.ofGoal():
		return "See the goal's next step with `omh goal continue --goal " + f.GoalID + "`."
	}
	undecided := slices.DeleteFunc(slices.Clone(status.Units), func(u record.UnitStatus) bool {
		return u.Decision != ""
	})
	needsWork := func(u record.UnitStatus) bool {
		return !isSettled(&u.MeasuredWork) || u.Phase != vocab.UnitPhaseEnded
	}
	if i := slices.IndexFunc(undecided, needsWork); i >= 0 {
		return f.nextForUnit(&undecided[i])
	}
	isRefused := func(u record.UnitStatus) bool { return u.Decision != "" && u.Decision != vocab.UnitDecisionAccept }
	if !slices.ContainsFunc(status.Units, func(u record.UnitStatus) bool { return !isRefused(u) }) {
		return "No work is wanted. Run " + f.command("clean", "") + "."
	}
	if step := f.nextForGate(status); step != "" {
		return step
	}
	if len(undecided) > 0 {
		u := &undecided[0]
		return "Read the branch " + u.Branch + ", then run " + f.decideCommand(u) + "."
	}
	merge := "Merge the branches that you accepted"
	if status.FinalGate != nil {
		merge = "Merge " + status.FinalGate.Branch
	}
	if commitNote(s) != "" {
		merge += " with `git merge --squash` and `git commit`"
	}
	return merge + ", then run " + f.command("clean", "") + "."
}

func (f *fanout) decideCommand(u *record.UnitStatus) string {
	return f.command("decide", "--unit "+u.UnitID+" <accept|reject|defer>")
}

func (f *fanout) nextForUnit(u *record.UnitStatus) string {
	switch {
	case u.Phase == vocab.UnitPhaseDetached:
		return "Wait for its executor, or stop it with " + f.command("cancel", "--unit "+u.UnitID) + "."
	case u.Reason == vocab.UnitReasonNeedsPackages:
		return u.Detail + " Then run " + f.command("dispatch", "--goal-file <file>") + "."
	case u.ResultHash == "":
		return "Run " + f.command("dispatch", "--goal-file <file>") + "."
	}
	retry := f.command("dispatch", "--goal-file <file> --unit "+u.UnitID)
	return "Try again with " + retry + ", or run " + f.decideCommand(u) + "."
}

// nextForGate returns what to do about a final gate that does not hold, or "".
func (f *fanout) nextForGate(status *record.FanoutStatus) string {
	gate := status.FinalGate
	if gate == nil || gate.Reason == "" {
		return ""
	}
	again := f.command("dispatch", "--goal-file <file> --run-verification")
	switch {
	case gate.Reason == vocab.UnitReasonNeedsReview:
		var known []record.Finding
		for _, u := range status.Units {
			known = append(known, u.Findings...)
		}
		if allAmong(gate.Findings, known) { // The decisions on the units are about these.
			return ""
		}
		return "The final gate found tests that have changed. Review them on " + gate.Branch + "."
	case gate.Reason == vocab.UnitReasonNoChecks:
		return "The final gate checked nothing. Declare checks with `omh verify init`, then run " + again + "."
	case gate.Verification == vocab.UnitVerificationFailed || gate.Reason == vocab.UnitReasonMergeConflict:
		return "The final gate failed: the units do not work together. Reject one with " +
			f.command("decide", "--unit <unit> reject") + ", then run " + again + "."
	}
	return "The final gate does not hold for the work as it is. Run " + again + "."
}
