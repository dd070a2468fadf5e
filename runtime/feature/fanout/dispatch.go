package fanout

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/store"
)

// A dispatch is one run of the units of a fanout.
type dispatch struct {
	*fanout
	// w has a context that ends at an interrupt and at the dispatch's deadline. Every executor
	// and check runs under it, so none outlasts the dispatch.
	w     *env.Writer
	args  *op.CodingFanoutDispatchArgs
	goal  string
	repo  git.Repo
	base  string
	named []int
	// ignored lists the folders of the user's checkout that git ignores. It asks git once for all cells.
	ignored func() ([]string, error)
	// timeout is for each executor and each check.
	timeout time.Duration
	began   time.Time
	output  sync.Mutex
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
	release, err := d.hold(w.Context)
	if err != nil {
		return nil, err
	}
	defer release()

	ctx, stop := signal.NotifyContext(w.Context, proc.StopSignals()...)
	defer stop()
	defer proc.SurviveBrokenPipe()()
	ctx, cancel := context.WithTimeout(ctx, policy.FanoutDispatchTimeout)
	defer cancel()
	bounded := *w
	bounded.Context, d.w = ctx, &bounded
	d.ignored = sync.OnceValues(func() ([]string, error) { return d.repo.IgnoredFolders(ctx) })

	// The omh home may lie in the user's checkout, whose status must not show the worktrees.
	if err := store.WriteFile(filepath.Join(d.dir, ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return nil, err
	}
	d.progress("base", fmt.Sprintf("Commit %.12s; uncommitted changes are not in it.", d.base))
	if err := d.resume(); err != nil {
		return nil, err
	}
	if err := d.runUnits(); err != nil {
		return nil, fmt.Errorf("%w; what was recorded before that stands, and another dispatch resumes", err)
	}
	if args.RunVerification && ctx.Err() == nil {
		if err := d.runGate(); err != nil {
			return nil, err
		}
	}
	status, err := d.status(&w.Reader, false)
	if err != nil {
		return nil, err
	}
	gate := status.FinalGate
	gateHolds := !args.RunVerification || gate != nil && (gate.Reason == "" || gate.Reason == vocab.UnitReasonNoChecks)
	return status, env.Verdict(status.Verified && gateHolds)
}

func (d *dispatch) now() time.Time { return d.w.Now.Add(time.Since(d.began)) }

func (d *dispatch) selected(i int) bool { return len(d.named) == 0 || slices.Contains(d.named, i) }

// reopen makes the units wait that this dispatch may start. Only --unit repeats an executor's run.
func (d *dispatch) reopen(s *record.FanoutState) {
	status := d.project(&d.w.Reader, s, false)
	for i, now := range status.Units {
		u := &s.Units[i]
		u.Phase = now.Phase
		neverRan := u.StartedAt == "" && u.Result == vocab.TerminalResultBlocked && now.Decision == ""
		retry := slices.Contains(d.named, i) && now.ResultHash != "" && !usable(&now)
		if !retry && (!neverRan || !d.selected(i)) {
			continue
		}
		fresh := waiting(u.UnitID, u.Attempt)
		if u.StartedAt == "" { // Its worktree, if it has one, is as it was made.
			fresh.Worktree, fresh.Branch, fresh.BaseCommit, fresh.BuiltOn = u.Worktree, u.Branch, u.BaseCommit, u.BuiltOn
		}
		u.UnitAttempt, u.Process = fresh, nil
	}
}

func (d *dispatch) rehearse() (*record.FanoutStatus, error) {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return nil, err
	}
	status := d.project(&d.w.Reader, s, d.held())
	d.reopen(s)
	for i, u := range s.Units {
		if u.Phase != vocab.UnitPhaseWaiting || !d.selected(i) {
			continue
		}
		if _, reason, detail := findExecutor(d.Units[i].Owner); reason != "" {
			status.Notes = append(status.Notes, u.UnitID+": "+reason.Meaning()+" "+detail)
		} else {
			status.WouldStart = append(status.WouldStart, u.UnitID)
		}
	}
	return status, nil
}

// resume takes over from the dispatch before. It keeps the deadlines too, in case a watcher died with it.
func (d *dispatch) resume() error {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return err
	}
	for i := range s.Units {
		switch u := &s.Units[i]; {
		case u.Phase == vocab.UnitPhaseChecking:
			_ = processOf(u).End(policy.FanoutStopGrace) // A check can simply be run again.
		case phaseOf(u, false) == vocab.UnitPhaseDetached && d.now().After(u.Deadline.Time()):
			if processOf(u).End(policy.FanoutStopGrace) != nil {
				continue
			}
			if err := d.settleDetached(d.w, i, u.Attempt, vocab.TerminalResultFailed, vocab.UnitReasonTimedOut); err != nil {
				return err
			}
		}
	}
	return d.change(d.w, func(s *record.FanoutState) error {
		d.reopen(s)
		return d.pin(s)
	})
}

// runUnits gives each unit its turn once those that it depends on have had theirs.
func (d *dispatch) runUnits() error {
	slots := make(chan struct{}, d.args.Concurrency)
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
			defer func() { <-slots }()
			if d.selected(i) && d.w.Context.Err() == nil {
				errs[i] = d.runUnit(i)
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}

// progress tells a person what is happening. A wrapper reads the status instead.
func (d *dispatch) progress(subject, news string) {
	if d.w.Interactive || !d.w.JSON {
		d.say(fmt.Sprintf("%6s  %s: %s", time.Since(d.began).Round(time.Second), subject, news))
	}
}

func (d *dispatch) say(text string) {
	d.output.Lock()
	defer d.output.Unlock()
	fmt.Fprintln(d.w.Stderr, codec.Redact(codec.Printable(text)))
}

func (d *dispatch) warn(err error) {
	if err != nil {
		d.say("warning: " + err.Error())
	}
}

// uninterrupted is for saving and tidying, which an interrupt makes no less needed.
func (d *dispatch) uninterrupted() context.Context { return context.WithoutCancel(d.w.Context) }
