package fanout

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/gate"
	"omh/runtime/core/settings"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Recheck refuses a contract whose goal or safety rules are not those that it was prepared with.
func Recheck(c *record.FanoutContract, goal string, org gate.Org) error {
	switch {
	case codec.Digest(goal) != c.Goal.SHA256:
		return fmt.Errorf("the goal is not the one that %s was prepared with; pass that text, or prepare a new fanout", c.FanoutID)
	case gate.Revision(org) != c.SafetyProfileRevision:
		return fmt.Errorf("the safety profile has changed since %s was prepared; reword the goal and prepare a new fanout", c.FanoutID)
	}
	return nil
}

// admit does all that can refuse a dispatch, and writes nothing.
func admit(w *env.Writer, args *op.CodingFanoutDispatchArgs) (*dispatch, error) {
	f, err := open(&w.Reader, args.FanoutID)
	if err != nil {
		return nil, err
	}
	text, err := w.ReadText(args.GoalFile)
	if err != nil {
		return nil, err
	}
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	d := &dispatch{fanout: f, w: w, args: args, goal: normalGoal(text), timeout: policy.FanoutUnitTimeout, began: time.Now()}
	org := gate.LoadOrg(w.Home, chosen)
	if err := Recheck(f.FanoutContract, d.goal, org); err != nil {
		return nil, err
	}
	if err := d.readOptions(); err != nil {
		return nil, err
	}
	if err := d.findBase(); err != nil {
		return nil, err
	}
	return d, preflight(f.FanoutContract, d.goal, org, d.repo.Root)
}

func (d *dispatch) readOptions() (err error) {
	if seconds := d.args.Timeout; seconds != nil {
		if longest := int(policy.FanoutLongestTimeout.Seconds()); *seconds > longest {
			return fmt.Errorf("--timeout is above %d seconds; lower it, or split the work", longest)
		}
		d.timeout = time.Duration(*seconds) * time.Second
	}
	for _, name := range d.args.PassEnv {
		if _, set := os.LookupEnv(name); !set {
			return fmt.Errorf("the variable %s is not set; export it, and give --pass-env its name alone", codec.Quote(name))
		}
	}
	d.named, err = unitIndexes(d.FanoutContract, d.args.Unit...)
	return err
}

// findBase settles the repository and the commit that the units start from.
func (d *dispatch) findBase() error {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return err
	}
	if d.repo, err = git.Discover(d.w.Abs(cmp.Or(d.args.RepoRoot, s.Repository, "."))); err != nil {
		return fmt.Errorf("%w; pass the repository as --repo-root", err)
	}
	// The same goal and units make the same fanout in every repository.
	if here, err := git.Discover(d.w.Dir); err == nil && d.args.RepoRoot == "" && here.CommonDir != d.repo.CommonDir {
		return fmt.Errorf("%s belongs to %s; dispatch it there, or reword the goal to make a fanout for this repository", d.FanoutID, d.repo.Root)
	}
	if d.base, err = d.repo.Resolve(d.w.Context, cmp.Or(d.args.BaseRef, s.BaseCommit, "HEAD")); err != nil {
		return fmt.Errorf("%w; commit the project, or pass a commit as --base-ref", err)
	}
	if _, err := projectChecks(d.w.Context, d.repo, d.base); err != nil {
		return err
	}
	return d.pin(s)
}

// pin fixes the repository and the base commit, so that all units are measured against the same.
func (d *dispatch) pin(s *record.FanoutState) error {
	if s.Repository != "" && (s.Repository != d.repo.Root || s.BaseCommit != d.base) {
		return fmt.Errorf("%s was first dispatched from commit %.12s of %s; leave out --repo-root and --base-ref", d.FanoutID, s.BaseCommit, s.Repository)
	}
	s.Repository, s.BaseCommit = d.repo.Root, d.base
	return nil
}
