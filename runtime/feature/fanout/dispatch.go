package fanout

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"sync"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// A dispatch is one command's work on the units of a fanout.
type dispatch struct {
	*fanout
	// After begin, w has a context that ends at an interrupt and at the dispatch's deadline.
	// Every executor and check runs under it.
	w *env.Writer
	// request is what all the units are to achieve.
	request string
	// goal is nil unless the command is `omh goal run`.
	goal *goalTerms

	repo git.Repo
	// base is the commit that the units start from, and target the user's branch that they are for, if any.
	base, target string

	// named are the only units to run, if there are any.
	named       []int
	concurrency int
	// timeout is for each executor and each check.
	timeout time.Duration
	passEnv []string

	// extras asks git once for all worktrees.
	extras    func() (*extras, error)
	scratch   *proc.Scratch
	checkouts checkouts
	ports     ports
	began     time.Time
	output    sync.Mutex
	// background counts what goes on beside the units, and ends before the command does.
	background sync.WaitGroup
}

func newDispatch(w *env.Writer, f *fanout) *dispatch {
	d := &dispatch{fanout: f, w: w, timeout: policy.FanoutUnitTimeout, began: time.Now()}
	d.extras = sync.OnceValues(func() (*extras, error) { return findExtras(d.w.Context, d.repo) })
	return d
}

// CodingFanoutDispatch implements op.FanoutHandler.
func (Area) CodingFanoutDispatch(w *env.Writer, args *op.CodingFanoutDispatchArgs) (*record.FanoutStatus, error) {
	d, err := admit(w, args)
	if err != nil {
		return nil, err
	}
	if args.DryRun {
		return d.rehearse()
	}
	finish, err := d.begin()
	if err != nil {
		return nil, err
	}
	defer finish()

	d.progress("base", fmt.Sprintf("Commit %.12s; uncommitted changes are not in it.", d.base))
	if err := d.endLeftovers(); err != nil {
		return nil, err
	}
	hasGate := args.RunVerification
	hooks, signing := d.repo.CommitRules(d.w.Context)
	err = d.change(d.w, func(s *record.FanoutState) error {
		hasGate = hasGate || s.FinalGate != nil
		s.SkipsHooks = hooks
		s.SkipsSigning = signing
		d.reopenSelected(s)
		return d.pin(s)
	})
	if err != nil {
		return nil, err
	}
	if err := d.runUnits(d.runUnit); err != nil {
		return nil, fmt.Errorf("%w; what was recorded before that stands, and another dispatch resumes", err)
	}
	if hasGate && !d.interrupted() {
		if _, err := d.runGate(args.RunVerification); err != nil {
			return nil, err
		}
	}
	status, err := d.status(&w.Reader, false)
	if err != nil {
		return nil, err
	}
	return status, env.Verdict(status.Verified && (!hasGate || status.FinalGate != nil))
}

// begin takes the fanout for this command, until finish is called.
func (d *dispatch) begin() (finish func(), err error) {
	release, err := d.hold(d.w.Context, policy.FanoutLockWait)
	if err != nil {
		return nil, err
	}
	if err := d.prepareFolder(); err != nil {
		release()
		return nil, err
	}
	if d.scratch, err = proc.ClaimScratch(""); err != nil {
		release()
		return nil, err
	}
	ctx, stopSignals := signal.NotifyContext(d.w.Context, proc.StopSignals()...)
	ctx, cancel := context.WithTimeout(ctx, policy.FanoutDispatchTimeout)
	restorePipes := proc.SurviveBrokenPipe()
	bounded := *d.w
	bounded.Context = ctx
	d.w = &bounded
	return func() {
		cancel()
		d.background.Wait()
		if !d.ofGoal() { // A goal's evidence is about this checkout, and the user's hooks run there.
			d.discardCheckout(combinedName)
		}
		d.emptyStaging()
		d.scratch.Release()
		restorePipes()
		stopSignals()
		release()
	}, nil
}

// prepareFolder readies the fanout's folder, which this command has just come to hold.
func (d *dispatch) prepareFolder() error {
	if d.ofGoal() {
		if err := d.reloadGoal(); err != nil {
			return err
		}
		d.repo.Recover(d.dir, branchOf(d.FanoutContract, "")) // No executor of a goal outlives its command.
	}
	return hideFromGit(d.dir)
}

func (d *dispatch) now() time.Time { return d.w.Now.Add(time.Since(d.began)) }

// writer returns d.w with the present time, for what is stored long after the command began.
func (d *dispatch) writer() *env.Writer {
	w := *d.w
	w.Now = d.now()
	return &w
}

func (d *dispatch) interrupted() bool { return d.w.Context.Err() != nil }

// uninterrupted is for saving and tidying, which an interrupt makes no less needed.
func (d *dispatch) uninterrupted() context.Context { return context.WithoutCancel(d.w.Context) }

func (d *dispatch) selected(i int) bool { return len(d.named) == 0 || slices.Contains(d.named, i) }

// reopenSelected makes the units wait that this dispatch may start. Only --unit repeats an executor's work.
func (d *dispatch) reopenSelected(s *record.FanoutState) {
	for i, now := range d.assess(&d.w.Reader, s, false).Units {
		u := &s.Units[i]
		u.Phase = now.Phase
		neverRan := u.StartedAt == "" && u.Result == vocab.TerminalResultBlocked && now.Decision == ""
		retry := slices.Contains(d.named, i) && now.ResultHash != "" && !isWanted(&now)
		if retry || neverRan && d.selected(i) {
			reopen(u, u.StartedAt == "") // A worktree that no executor has seen is as it was made.
		}
	}
}

func (d *dispatch) rehearse() (*record.FanoutStatus, error) {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return nil, err
	}
	status := d.assess(&d.w.Reader, s, d.held())
	d.reopenSelected(s)
	for i, u := range s.Units {
		if u.Phase != vocab.UnitPhaseWaiting || !d.selected(i) {
			continue
		}
		if _, blocked := findExecutor(d.Units[i].Owner); blocked != nil {
			status.Notes = append(status.Notes, u.UnitID+": "+blocked.reason.Meaning()+" "+blocked.detail)
		} else {
			status.WouldStart = append(status.WouldStart, u.UnitID)
		}
	}
	return status, nil
}

// endLeftovers ends the executors that a dispatch which died has left running past their deadline.
func (d *dispatch) endLeftovers() error {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return err
	}
	for i := range s.Units {
		u := &s.Units[i]
		if phaseOf(u, false) != vocab.UnitPhaseDetached || !d.now().After(u.Deadline.Time()) {
			continue
		}
		if err := identityOf(u.Process).End(policy.FanoutStopGrace); err != nil {
			continue
		}
		if err := d.settleDetached(d.w, i, u, vocab.TerminalResultFailed, vocab.UnitReasonTimedOut); err != nil {
			return err
		}
	}
	return nil
}

// runUnits gives each unit its turn once those that it depends on have had theirs.
func (d *dispatch) runUnits(takeTurn func(i int) error) error {
	slots := make(chan struct{}, d.concurrency)
	done := make([]chan struct{}, len(d.Units))
	errs := make([]error, len(d.Units))
	var all sync.WaitGroup
	for i := range d.Units {
		done[i] = make(chan struct{})
		needs := d.dependencies(i)
		if len(needs) == 0 {
			slots <- struct{}{} // Taken here, so that units start in their order.
		}
		all.Go(func() {
			defer close(done[i])
			for _, j := range needs {
				<-done[j]
			}
			if len(needs) > 0 {
				slots <- struct{}{}
			}
			if d.selected(i) && !d.interrupted() {
				errs[i] = takeTurn(i)
			}
			<-slots
			d.discardCheckout(d.Units[i].UnitID)
		})
	}
	all.Wait()
	return errors.Join(errs...)
}

// progress tells a person what is happening. A wrapper reads the status instead.
func (d *dispatch) progress(subject, news string) {
	if d.showsProgress() {
		d.say(fmt.Sprintf("%6s  %s", time.Since(d.began).Round(time.Second), about(subject, news)))
	}
}

// about names the unit that some news is of, unless that is all the work.
func about(subject, news string) string {
	if subject == "" || subject == wholeWork {
		return news
	}
	return subject + ": " + news
}

func (d *dispatch) showsProgress() bool { return d.w.Interactive || !d.w.JSON }

func (d *dispatch) say(text string) {
	d.output.Lock()
	defer d.output.Unlock()
	fmt.Fprintln(d.w.Stderr, withoutSecrets(text))
}

func (d *dispatch) warn(err error) {
	if err != nil {
		d.say("warning: " + err.Error())
	}
}
