package fanout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/gate"
	"omh/runtime/core/settings"
	"omh/runtime/core/verdict"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Recheck refuses a contract whose goal or safety rules are not those that it was prepared with.
func Recheck(c *record.FanoutContract, goal string, org gate.Org) error {
	switch {
	case codec.Digest(goal) != c.Goal.SHA256:
		return fmt.Errorf("the goal is not the one that %s was prepared with; pass that text, or prepare a new fanout",
			c.FanoutID)
	case gate.Revision(org) != c.SafetyProfileRevision:
		return fmt.Errorf("the safety profile has changed since %s was prepared; "+
			"reword the goal and prepare a new fanout", c.FanoutID)
	}
	return nil
}

// admit does all that can refuse a dispatch, and writes nothing.
func admit(w *env.Writer, args *op.CodingFanoutDispatchArgs) (*dispatch, error) {
	f, err := open(&w.Reader, args.FanoutID)
	if err != nil {
		return nil, err
	}
	if err := f.refuseGoal(); err != nil {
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
	d := newDispatch(w, f)
	d.request = normalGoal(text)
	d.concurrency = args.Concurrency
	org := gate.LoadOrg(w.Home, chosen)
	if err := Recheck(f.FanoutContract, d.request, org); err != nil {
		return nil, err
	}
	if err := d.setOptions(args.Timeout, args.PassEnv); err != nil {
		return nil, err
	}
	if d.named, err = f.indexes(args.Unit...); err != nil {
		return nil, err
	}
	if err := d.findBase(args.RepoRoot, args.BaseRef); err != nil {
		return nil, err
	}
	return d, preflight(f.FanoutContract, d.request, org, d.repo.Root)
}

func (d *dispatch) setOptions(timeoutSeconds *int, passEnv []string) error {
	if timeoutSeconds != nil {
		if longest := int(policy.FanoutLongestTimeout.Seconds()); *timeoutSeconds > longest {
			return fmt.Errorf("--timeout is above %d seconds; lower it, or split the work", longest)
		}
		d.timeout = time.Duration(*timeoutSeconds) * time.Second
	}
	for _, name := range passEnv {
		if _, set := os.LookupEnv(name); !set {
			return fmt.Errorf("the variable %s is not set; export it, and give --pass-env its name alone",
				codec.Quote(name))
		}
	}
	d.passEnv = passEnv
	return nil
}

// findBase settles the repository, the commit that the units start from, and the branch that they are for.
func (d *dispatch) findBase(repoRoot, baseRef string) error {
	ctx := d.w.Context
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return err
	}
	if d.repo, err = git.Discover(d.w.Abs(cmp.Or(repoRoot, s.Repository, "."))); err != nil {
		return fmt.Errorf("%w; pass the repository as --repo-root", err)
	}
	// The same goal and units make the same fanout in every repository.
	if here, err := git.Discover(d.w.Dir); err == nil && repoRoot == "" && here.CommonDir != d.repo.CommonDir {
		return fmt.Errorf("%s belongs to %s; dispatch it there, "+
			"or reword the goal to make a fanout for this repository",
			d.FanoutID, d.repo.Root)
	}
	if d.base, err = d.repo.Resolve(ctx, cmp.Or(baseRef, s.BaseCommit, "HEAD")); err != nil {
		return fmt.Errorf("%w; commit the project, or pass a commit as --base-ref", err)
	}
	if _, err := declaredChecks(ctx, d.repo, d.base); err != nil {
		return err
	}
	d.target = s.TargetBranch
	if s.Repository == "" {
		d.target = d.repo.BranchNamedBy(ctx, cmp.Or(baseRef, "HEAD"))
	}
	return d.pin(s)
}

// pin fixes the repository and the base commit, so that all units are measured against the same.
func (d *dispatch) pin(s *record.FanoutState) error {
	if !d.ofGoal() && s.Repository != "" && (s.Repository != d.repo.Root || s.BaseCommit != d.base) {
		return fmt.Errorf("%s was first dispatched from commit %.12s of %s; leave out --repo-root and --base-ref",
			d.FanoutID, s.BaseCommit, s.Repository)
	}
	s.Repository = d.repo.Root
	s.BaseCommit = d.base
	s.TargetBranch = d.target
	return nil
}

// declaredChecks reads a project's checks from a commit, which no unit can edit.
func declaredChecks(ctx context.Context, repo git.Repo, commit string) ([]record.DeclaredCheck, error) {
	data, err := repo.ReadFile(ctx, commit, verdict.ChecksFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	checks, err := verdict.ParseChecks(data)
	if err != nil {
		return nil, fmt.Errorf("%s in commit %.12s: %w", verdict.ChecksFile, commit, err)
	}
	return checks, nil
}
