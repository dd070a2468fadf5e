package fanout

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/caller"
	"omh/runtime/core/goal"
	"omh/runtime/core/retention"
	"omh/runtime/core/verdict"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/view"
)

// A landing brings a goal's work onto the user's branch. The commits are made in a checkout of omh's own,
// so that the user's branch and files change in one step at the end, or not at all.
type landing struct {
	*dispatch
	// head is the user's branch and its commit, as the command found them.
	head    git.Head
	message string
	// hooks is the folder of the user's hooks.
	hooks string
	state *record.FanoutState
}

// GoalLand implements op.FanoutHandler.
func (Area) GoalLand(w *env.Writer, args *op.GoalLandArgs) (*record.GoalOutcome, error) {
	l, err := newLanding(w, args)
	if err != nil {
		return nil, err
	}
	finish, err := l.begin()
	if err != nil {
		return nil, err
	}
	defer finish()
	switch landed, err := l.resume(); {
	case err != nil:
		return nil, err
	case landed:
		return l.finish(l.state.Landing)
	}
	if err := l.load(); err != nil {
		return nil, err
	}
	if err := l.admit(); err != nil {
		return nil, err
	}
	if _, err := l.runGate(false); err != nil {
		return nil, fmt.Errorf("the verdict could not be taken, and nothing was landed: %w", err)
	}
	if outcome, err := l.recordOutcome(); err != nil || !canLand(outcome) {
		return l.heldBack(outcome, err)
	}
	last, err := l.makeCommits()
	if err != nil {
		return nil, err
	}
	if outcome, err := l.checkHooksWork(last); outcome != nil || err != nil {
		return l.heldBack(outcome, err)
	}
	if err := l.moveBranch(last); err != nil {
		return nil, err
	}
	return l.finish(last)
}

func newLanding(w *env.Writer, args *op.GoalLandArgs) (*landing, error) {
	repo, head, err := usersCheckout(&w.Reader)
	if err != nil {
		return nil, err
	}
	id, _ := goal.ResolveForLanding(&w.Reader, args.Goal) // Without one, openGoal says why.
	g, err := openGoal(&w.Reader, id, repo)
	if err != nil {
		return nil, cmp.Or(errLandedBefore(&w.Reader, args.Goal), err)
	}
	f, err := openGoalFanout(&w.Reader, g)
	switch {
	case err != nil:
		return nil, err
	case f == nil:
		return nil, fmt.Errorf("goal %s has no work to land; start it with `omh goal run --goal %[1]s`", g.GoalID)
	case head.Branch == "":
		return nil, errors.New("no branch is checked out; switch to the branch that is to get the work")
	}
	l := &landing{dispatch: newDispatch(w, f), head: head, message: strings.TrimSpace(args.Message)}
	l.repo = repo
	l.goal = &goalTerms{Goal: g}
	return l, nil
}

// errLandedBefore returns the answer to a landing that is repeated, or nil if this is none.
func errLandedBefore(r *env.Reader, id string) error {
	id, _ = goal.ResolveForReading(r, id) // No goal has the empty id.
	if g, _ := goal.Get(r, id); g != nil && g.Work != nil && g.Work.LandedCommit != "" && goal.Ended(g.Status) {
		return fmt.Errorf("nothing is left to land: %s has landed on %s as %.12s; start more with %s",
			codec.Quote(goal.Title(g)), g.Work.Branch, g.Work.LandedCommit, goal.HowToStart)
	}
	return nil
}

// load makes the user's present branch the one that the work is for.
func (l *landing) load() error {
	return l.change(l.w, func(s *record.FanoutState) error {
		l.target = l.head.Branch
		l.passEnv = s.PassEnv
		l.noteUsersPart(s)
		l.state = new(*s)
		l.state.Units = slices.Clone(s.Units)
		return l.pin(s)
	})
}

func canLand(o *record.GoalOutcome) bool { return o.Verdict == vocab.VerifyStateVerified || o.Accepted }

// heldBack is the answer when the verdict that landing took is not good enough.
func (l *landing) heldBack(outcome *record.GoalOutcome, err error) (*record.GoalOutcome, error) {
	if err != nil {
		return nil, err
	}
	outcome.Notes = append(outcome.Notes, "Nothing was landed.")
	return outcome, env.ErrNegative
}

// admit does all that can refuse a landing before any of the project's code runs.
func (l *landing) admit() error {
	ctx := l.w.Context
	gate, err := l.finishedWork()
	if err != nil {
		return err
	}
	l.findExtrasEarly()
	combined, err := l.combineAll(gate.BuiltOn)
	if err != nil {
		return err
	}
	if len(combined.Conflicts) > 0 {
		return fmt.Errorf("the work conflicts with %s in %s, and nothing was changed; "+
			"`omh goal run%s` has an executor resolve that", l.head.Branch, listed(combined.Conflicts), l.goalFlag())
	}
	changes, err := l.repo.ChangedFiles(ctx, l.head.Commit, combined.Commit)
	if err != nil {
		return err
	}
	changed := pathsOf(changes)
	if err := l.refuseOverwriting(changed); err != nil {
		return err
	}
	if l.hooks, err = l.repo.HooksDir(ctx); err != nil {
		return err
	}
	hookFiles := l.changedHookFiles(combined.Commit, changed)
	if len(hookFiles) > 0 && !isAccepted(l.state, gate) {
		return fmt.Errorf("the work changes %s, which git's hooks would run as you; read that on %s, "+
			"and then a person accepts it with `omh verify accept --goal %s`",
			listed(hookFiles), gate.Branch, l.GoalID)
	}
	if caller.Agent() == "" {
		return nil
	}
	return requireApproval(l.w, approvals.Subject{
		Work:    l.GoalID,
		Action:  vocab.ApprovalActionMerge,
		Content: fmt.Sprintln(l.head.Branch, gate.BuiltOn, l.state.UserCommits),
		Summary: fmt.Sprintf("Land %s (%s) on %s",
			codec.Quote(goal.Title(l.goal.Goal)), view.Count(len(changed), "file"), l.head.Branch),
	})
}

// finishedWork returns the final gate as it was measured, if its units are as they were and may land.
func (l *landing) finishedWork() (*record.MeasuredWork, error) {
	gate := l.state.FinalGate
	wanted, lacking := l.wantedWork(l.assess(&l.w.Reader, l.state, false))
	tip := targetTip(l.w.Context, l.repo, l.combinedBranch())
	carryOn := "`omh goal run" + l.goalFlag() + "`"
	switch {
	case gate == nil || lacking != "" || !slices.Equal(wanted, gate.BuiltOn) || !isSettled(gate):
		return nil, fmt.Errorf("the work of goal %s is not verified; carry on with %s", l.GoalID, carryOn)
	// A landing that was cut short may have put the work onto the user's branch there, and not finished its verdict.
	case tip != gate.Commit && (tip == "" || !l.repo.IsOwnCommit(l.w.Context, tip)):
		return nil, fmt.Errorf("%s has changed since its verdict, so it is not verified; run %s", gate.Branch, carryOn)
	case gate.Verification != vocab.UnitVerificationPassed && !isAccepted(l.state, gate):
		return nil, fmt.Errorf("the work is not verified. %s Read %s, and then a person accepts it with "+
			"`omh verify accept --goal %s`", explain(gate), gate.Branch, l.GoalID)
	}
	return gate, nil
}

func (l *landing) refuseOverwriting(changed []string) error {
	edits, err := l.repo.EditsAt(l.w.Context, changed)
	if err != nil {
		return err
	}
	var both []string
	for _, edit := range edits {
		if _, isChanged := slices.BinarySearch(changed, edit.Path); isChanged {
			both = goal.Union(both, edit.Path)
		}
	}
	if len(both) > 0 {
		return fmt.Errorf("the work changes %s, where you have uncommitted edits; commit or stash them, and land again",
			listed(both))
	}
	return nil
}

// makeCommits commits the work as the user, one unit at a time, and returns the last commit.
// A unit that does not merge without those after it goes into their commit.
func (l *landing) makeCommits() (last string, err error) {
	ctx := l.w.Context
	if l.state, err = l.read(&l.w.Reader); err != nil {
		return "", err
	}
	gate := l.state.FinalGate
	if gate.Onto != l.head.Commit {
		return "", l.errMoved()
	}
	l.keepExtras(combinedName)
	dir, err := l.checkOut(combinedName, l.head.Commit)
	if err != nil {
		return "", err
	}
	var waiting []*record.FanoutUnit
	for i := range l.Units {
		waiting = append(waiting, &l.Units[i])
		files := gate.Commit
		if i < len(l.Units)-1 {
			soFar, err := l.combine(gate.BuiltOn[:i+1])
			if err != nil {
				return "", err
			}
			if l.message != "" || len(soFar.Conflicts) > 0 {
				continue
			}
			files = soFar.Commit
		}
		message := l.messageFor(waiting)
		if last, err = l.repo.CommitAsUser(ctx, dir, l.hooks, files, message); err != nil {
			return "", l.commitRefused(message, err)
		}
		waiting = nil
	}
	return last, nil
}

// messageFor words the commit of some units. A follow-up is named only when it is alone.
func (l *landing) messageFor(units []*record.FanoutUnit) string {
	if l.message != "" {
		return l.message
	}
	var titles []string
	for _, u := range units {
		if !u.FollowUp || len(titles) == 0 {
			titles = append(titles, withoutOrder(firstLine(u.Title)))
		}
	}
	if len(titles) > 1 {
		return goal.Title(l.goal.Goal) + "\n\n- " + strings.Join(titles, "\n- ")
	}
	text := units[0].Title
	if units[0].UnitID == wholeWork {
		text, _ = goal.PlanText(&l.w.Reader, l.goal.Goal) // Without it, the title will do.
	}
	return commitMessage(titles[0], text)
}

func (l *landing) commitRefused(message string, cause error) error {
	if l.interrupted() {
		return errInterrupted
	}
	l.say(cause.Error())
	_, err := l.checkOut(combinedName, l.state.FinalGate.Commit) // The goal's evidence is about these files.
	l.warn(err)
	return fmt.Errorf("git or a hook refused the commit %s, and nothing was landed; mend what it says and land "+
		"again, give another --message, or have the work mended with `omh goal run%s --note '...'`",
		codec.Quote(firstLine(message)), l.goalFlag())
}

// checkHooksWork takes the verdict again if a hook, such as a formatter, changed the files.
// It returns an outcome only if they may not land.
func (l *landing) checkHooksWork(last string) (*record.GoalOutcome, error) {
	gate := l.state.FinalGate
	if l.repo.SameFiles(l.w.Context, last, gate.Commit) {
		return nil, nil
	}
	l.progress("landing", "Your hooks changed the files, so the verdict is taken again.")
	changed := record.MeasuredWork{Commit: last, Onto: gate.Onto, BuiltOn: gate.BuiltOn}
	_, err := l.checkProject(checkJob{subject: "landing", checkout: combinedName, base: gate.Onto}, &changed)
	if err != nil {
		return nil, err
	}
	if changed.Verification == vocab.UnitVerificationPassed || isAccepted(l.state, &changed) {
		return nil, nil
	}
	outcome, _, err := l.outcome()
	if err == nil {
		outcome.Verdict = verdictOf(&changed, true)
		outcome.Summary = "Not verified after your hooks changed it: " + outcome.Title
		outcome.Notes = []string{explain(&changed)}
		outcome.NextAction = "Have it written as the hooks want it, with `omh goal run" + l.goalFlag() +
			" --note '...'`."
	}
	return outcome, err
}

// finish carries the evidence over, tidies up, and completes the goal. Each step can be repeated.
func (l *landing) finish(last string) (*record.GoalOutcome, error) {
	l.w.Context = l.uninterrupted()
	gate := l.state.FinalGate
	outcome, work, err := l.outcome()
	if err != nil {
		return nil, errUnfinished(err)
	}
	l.carryEvidenceOver(outcome)
	commits, err := l.repo.Log(l.w.Context, gate.Onto, last)
	if err != nil {
		return nil, errUnfinished(err)
	}
	work.Branch = l.head.Branch
	work.Commit = last
	work.LandedCommit = last
	left, err := l.tidyUp(gate)
	if err != nil {
		return nil, errUnfinished(err)
	}
	if _, err := goal.RecordWork(l.writer(), l.GoalID, work); err != nil {
		return nil, errUnfinished(err)
	}
	if len(left) == 0 && len(git.WorktreesIn(l.dir)) == 0 {
		left = l.removeFolder()
	}
	outcome.Landed = true
	outcome.Branch = l.head.Branch
	outcome.Commit = last
	outcome.Commits = commits
	outcome.Notes = append(outcome.Notes, left...)
	landed := view.Count(len(commits), "commit")
	outcome.Summary = fmt.Sprintf("Landed %s on %s: %s", landed, l.head.Branch, outcome.Title)
	outcome.NextAction = "Push it when you are ready. `omh goal journey --markdown" +
		goal.Flag(&l.w.Reader, l.GoalID, goal.ResolveForReading) + "` writes the description for a pull request."
	for i := range outcome.Units {
		outcome.Units[i].Branch = ""
		outcome.Units[i].Worktree = ""
	}
	return outcome, nil
}

func errUnfinished(cause error) error {
	return fmt.Errorf("the work has landed, but %w; %w, and landing again finishes it", cause, env.ErrPartWay)
}

// carryEvidenceOver makes `omh verify status` hold in the user's checkout, if that has the very same files.
func (l *landing) carryEvidenceOver(outcome *record.GoalOutcome) {
	dir := l.checkoutPath(combinedName)
	if outcome.Verdict == vocab.VerifyStateNeedsReview {
		_, _ = verdict.Accept(l.w, dir, verdict.Base{Revision: l.state.FinalGate.Onto})
	}
	if len(l.state.FinalGate.Checks) == 0 || !disk.IsDir(dir) {
		return
	}
	planFile, _ := filepath.Rel(l.repo.Root, l.goal.PlanSource) // One that is elsewhere matches no file.
	l.warn(verdict.CarryOver(l.writer(), dir, l.repo.Root, filepath.ToSlash(planFile)))
	status, err := verdict.Status(&l.w.Reader, l.repo.Root)
	if err == nil && (status.State == vocab.VerifyStateStale || status.State == vocab.VerifyStateNone) {
		outcome.Notes = append(outcome.Notes, "Your checkout holds other changes too; check it with `omh verify run`.")
	}
}

// tidyUp removes the worktrees, and the branches whose work has landed. It returns a line on each that it left.
func (l *landing) tidyUp(gate *record.MeasuredWork) (left []string, err error) {
	ctx := l.w.Context
	cleanup, err := l.removeWorktrees(l.w, l.repo, nil)
	if err != nil {
		return nil, err
	}
	left = keptNotes(cleanup)
	folder := branchOf(l.FanoutContract, "")
	branches, err := l.repo.ScratchBranches(ctx, folder)
	var landed []string
	for _, branch := range slices.Sorted(maps.Keys(branches)) {
		if l.repo.Descends(ctx, gate.Commit, branches[branch]) {
			landed = append(landed, branch)
		} else {
			left = append(left, "The branch "+branch+" is kept: it holds work that has not landed.")
		}
	}
	if len(landed) > 0 && l.repo.DeleteBranches(ctx, landed...) != nil {
		branches, err = l.repo.ScratchBranches(ctx, folder)
		for _, branch := range landed {
			if branches[branch] != "" {
				left = append(left, "The branch "+branch+" is kept: it is checked out, or git has locked it.")
			}
		}
	}
	return left, err
}

// removeFolder deletes the fanout's folder. If somebody has put a file of their own in it, it returns a note instead.
func (l *landing) removeFolder() (notes []string) {
	foreign, err := retention.ForeignFiles(l.writer().Home, l.dir, nil)
	if len(foreign) > 0 {
		return []string{"The fanout's folder is kept, because omh did not write " + foreign[0] + "."}
	}
	if err == nil {
		err = os.RemoveAll(l.dir)
	}
	l.warn(err)
	return nil
}
