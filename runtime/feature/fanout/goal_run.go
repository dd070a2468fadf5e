package fanout

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/memory"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// goalTerms are what a dispatch knows of the goal that it works for.
type goalTerms struct {
	*record.Goal
	// background is the part of the plan that every unit reads.
	background string
	// limits are the plan's non-goals, and memories what omh knows of the project.
	limits, memories []string
	// rounds is how many each unit gets in this command.
	rounds int
	// userNotes are all that were given as --note. hasNewNote is true if this command gave one.
	userNotes  []string
	hasNewNote bool
	// isNew is true if no unit had a worktree before this command.
	isNew bool
	// remarks are for the result.
	remarks []string

	// combinedOutput is what the checks printed when they failed on all the work together.
	combinedOutput string
	// lastUnit is the verdict on the unit that holds all the work, and lastUnitBase what it was compared with.
	lastUnit     record.MeasuredWork
	lastUnitBase string
}

// GoalRun implements op.FanoutHandler.
func (Area) GoalRun(w *env.Writer, args *op.GoalRunArgs) (*record.GoalOutcome, error) {
	request, err := admitGoal(w, args)
	if err != nil {
		return nil, err
	}
	d, err := request.newDispatch(w)
	if err != nil {
		return nil, err
	}
	finish, err := d.begin()
	if err != nil {
		return nil, err
	}
	defer finish()
	if err := d.takeUp(request); err != nil {
		return nil, err
	}
	if err := d.workOnGoal(); err != nil {
		return nil, fmt.Errorf("%w; %w, and `omh goal run --goal %s` carries on", err, env.ErrPartWay, d.GoalID)
	}
	outcome, err := d.recordOutcome()
	if err != nil {
		return nil, err
	}
	if err := d.noteUnconfined(outcome); err != nil {
		return nil, err
	}
	if !w.JSON {
		shorten(outcome)
	}
	return outcome, env.Verdict(outcome.Verdict == vocab.VerifyStateVerified)
}

// noteUnconfined names each executor that may have written outside its worktree.
func (d *dispatch) noteUnconfined(o *record.GoalOutcome) error {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return err
	}
	for i, u := range s.Units {
		if c := u.Confinement; c != nil && c.State != vocab.ConfinementStateMeasured {
			o.Notes = goal.Union(o.Notes, fmt.Sprintf("%s may have been able to write outside its worktree. %s",
				d.Units[i].Owner, c.State.Meaning()))
		}
	}
	return nil
}

// shorten fits an outcome to a screen. A table of one unit would only repeat the summary.
func shorten(o *record.GoalOutcome) {
	for i, u := range o.Units {
		o.Units[i].LastMessage = codec.Clip(u.LastMessage, policy.GoalMessageChars/len(o.Units))
	}
	if len(o.Units) > 1 {
		return
	}
	if u := o.Units[0]; u.LastMessage != "" {
		o.Notes = slices.Insert(o.Notes, 0, fmt.Sprintf("%s says: %s", u.Executor, u.LastMessage))
	}
	o.Units = nil
}

// reloadGoal reads the goal again once its fanout is held. The command that held it before may have landed the work.
func (d *dispatch) reloadGoal() (err error) {
	if d.goal.Goal, err = goal.Get(&d.w.Reader, d.GoalID); err != nil {
		return err
	}
	if isUnlanded(d.goal.Goal, d.fanout) {
		return nil
	}
	if !registry.FanoutContracts.Has(d.w.Home, d.FanoutID) { // Holding it has made its folder again.
		_, _ = os.Remove(d.lockPath()), os.Remove(d.dir)
	}
	return fmt.Errorf("goal %s has landed or ended meanwhile; see it with `omh goal status --goal %[1]s`", d.GoalID)
}

// takeUp brings the goal, its units and their state in line with a request. The caller holds the fanout.
func (d *dispatch) takeUp(request *goalRequest) (err error) {
	// The contract may have changed before this command held it.
	if request.earlier, err = openGoalFanout(&d.w.Reader, d.goal.Goal); err != nil {
		return err
	}
	if s, err := registry.FanoutStates.Get(d.w.Home, d.FanoutID); err == nil && d.hasLanded(s) {
		return fmt.Errorf("the work has landed on %s; let `omh goal land%s` tidy up, and start another goal for more",
			s.TargetBranch, d.goalFlag())
	}
	if err := request.storePlan(d); err != nil {
		return err
	}
	if err := d.followPlan(request); err != nil {
		return err
	}
	pack, err := memory.Pack(&d.w.Reader, d.request, request.executor)
	if err != nil {
		return err
	}
	d.goal.memories = memory.Lines(pack)

	var status *record.FanoutStatus
	err = d.change(d.w, func(s *record.FanoutState) error {
		d.chooseBase(s, request.head)
		d.noteUsersPart(s)
		d.remember(s, request.args)
		status = d.assess(&d.w.Reader, s, false)
		d.reopenUnfinished(s, status)
		return d.pin(s)
	})
	if err != nil {
		return err
	}
	d.progress("", fmt.Sprintf("%s (%s), by %s from commit %.12s.",
		goal.Title(d.goal.Goal), d.GoalID, request.executor, d.base))
	if d.goal.isNew {
		d.mentionUncommitted()
	}
	allDone := !slices.ContainsFunc(status.Units, func(u record.UnitStatus) bool { return !d.canBuildOn(&u) })
	if allDone && !d.goal.hasNewNote {
		return nil
	}
	if allDone {
		if err := d.addRoundForNote(request.args.Note); err != nil {
			return err
		}
	}
	_, err = goal.RecordWork(d.writer(), d.GoalID, d.goalWork())
	return err
}

// chooseBase starts a goal from the user's HEAD. Once a unit has a worktree, the base stays.
func (d *dispatch) chooseBase(s *record.FanoutState, head git.Head) {
	d.base = s.BaseCommit
	d.target = s.TargetBranch
	if !slices.ContainsFunc(s.Units, func(u record.UnitState) bool { return u.Attempt > 0 }) {
		d.base = head.Commit
		d.target = head.Branch
		d.goal.isNew = true
	}
	if targetTip(d.w.Context, d.repo, d.target) == "" {
		d.target = head.Branch
	}
}

// mentionUncommitted tells a person what the work lacks. It looks while the first worktrees are made.
func (d *dispatch) mentionUncommitted() {
	if !d.showsProgress() {
		return
	}
	planFile := d.goal.PlanSource
	isPlan := func(path string) bool { return filepath.Join(d.repo.Root, path) == planFile }
	d.background.Go(func() {
		edited, _ := git.Worktree{Path: d.repo.Root, GitDir: d.repo.GitDir}.Edited(d.uninterrupted())
		edited = slices.DeleteFunc(edited, isPlan)
		if len(edited) > 0 {
			d.progress("", "The work starts without your uncommitted changes to "+listed(edited)+".")
		}
	})
}

// noteUsersPart keeps what a person has done since the last command: commits on the combined branch,
// and an acceptance, which then outlasts a move of their own branch.
func (d *dispatch) noteUsersPart(s *record.FanoutState) {
	ctx := d.w.Context
	gate := s.FinalGate
	if work := d.goal.Work; gate != nil && work != nil && work.Accepted && work.Commit == gate.Commit {
		s.Accepted = new(*gate)
	}
	tip := targetTip(ctx, d.repo, d.combinedBranch())
	isKnown := tip == "" || gate != nil && tip == gate.Commit || slices.Contains(s.UserCommits, tip)
	if !isKnown && !d.repo.IsOwnCommit(ctx, tip) {
		s.UserCommits = append(s.UserCommits, tip)
		s.Accepted = nil
	}
}

// remember adds the options that hold for every later round to those on record.
func (d *dispatch) remember(s *record.FanoutState, args *op.GoalRunArgs) {
	if args.Note != "" {
		s.UserNotes = goal.Union(s.UserNotes, args.Note)
	}
	s.PassEnv = goal.Union(s.PassEnv, args.PassEnv...)
	d.goal.userNotes = s.UserNotes
	d.passEnv = s.PassEnv
}

// reopenUnfinished makes each unit wait whose executor did not finish. It goes on in the same worktree.
func (d *dispatch) reopenUnfinished(s *record.FanoutState, status *record.FanoutStatus) {
	for i, now := range status.Units {
		u := &s.Units[i]
		u.CancelRequestedAt = ""
		if now.Result != vocab.TerminalResultCompleted || u.Worktree == "" && !d.canBuildOn(&now) {
			d.warn(endExecutor(u))
			reopen(u, true)
		}
	}
}

// addRoundForNote takes up finished work again: a single unit itself, and several in a unit that follows them.
func (d *dispatch) addRoundForNote(note string) error {
	if len(d.Units) > 1 {
		return d.addFollowUp(note)
	}
	return d.change(d.w, func(s *record.FanoutState) error {
		reopen(&s.Units[0], true)
		return nil
	})
}

// workOnGoal runs the units, and then checks their work together. If that fails, one more unit gets to mend it.
func (d *dispatch) workOnGoal() (err error) {
	if err := d.runUnits(d.runGoalUnit); err != nil || d.interrupted() {
		return err
	}
	if d.goal.combinedOutput, err = d.runGate(false); err != nil || d.interrupted() {
		return err
	}
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return err
	}
	var task string
	switch gate := s.FinalGate; {
	case d.wasCancelled(s):
		return nil
	case len(gate.Conflicts) > 0:
		task = "Resolve the merge conflicts"
	case gate.Verification == vocab.UnitVerificationFailed:
		task = "Make the parts work together"
	default:
		return nil
	}
	if err := d.addFollowUp(task); err != nil {
		return err
	}
	if err := d.runGoalUnit(len(d.Units) - 1); err != nil || d.interrupted() {
		return err
	}
	_, err = d.runGate(false)
	return err
}

// wasCancelled reports whether someone has asked for the units to stop, or has ended the goal.
func (d *dispatch) wasCancelled(s *record.FanoutState) bool {
	if slices.ContainsFunc(s.Units, func(u record.UnitState) bool { return u.CancelRequestedAt != "" }) {
		return true
	}
	return d.goalHasEnded()
}

func (d *dispatch) goalHasEnded() bool {
	g, err := goal.Get(&d.w.Reader, d.GoalID)
	return err == nil && goal.Ended(g.Status)
}

// reuseVerdict gives the final gate the verdict of the last unit, if that was about the very same thing.
func (g *goalTerms) reuseVerdict(gate *record.MeasuredWork) bool {
	if g == nil || g.lastUnit.Commit != gate.Commit || g.lastUnitBase != gate.Onto {
		return false
	}
	copyVerdict(gate, &g.lastUnit)
	return true
}

func copyVerdict(to, from *record.MeasuredWork) {
	to.Verification = cmp.Or(from.Verification, vocab.UnitVerificationUnverified)
	to.Checks = from.Checks
	to.Findings = from.Findings
	to.CheckConfinement = from.CheckConfinement
	setReason(to, from.Reason, from.Detail)
}
