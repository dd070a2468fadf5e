package verify

import (
	"cmp"
	"fmt"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/handout"
	"omh/runtime/core/runs"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/env"
)

// VerifyRun implements op.VerifyHandler.
func (Area) VerifyRun(w *env.Writer, args *op.VerifyRunArgs) (*record.VerifyRun, error) {
	runID, err := runToVerify(&w.Reader, args)
	if err != nil {
		return nil, err
	}
	if args.Goal != "" || len(args.Criterion) > 0 {
		if err := requireMeasurable(&w.Reader, args); err != nil {
			return nil, err
		}
	}
	request := newRequest(w, args.Command, args.Base)
	request.Only, request.Needed = args.Only, args.Needed
	if args.Timeout != nil {
		request.Timeout = time.Duration(*args.Timeout) * time.Second
	}
	// A run's journal and a goal are written here and now, so a result for one of them cannot be handed out.
	handOutTo := handout.Folder(&w.Reader)
	request.Unsaved = handOutTo != "" && runID == "" && len(args.Criterion) == 0
	run, err := verdict.Run(w, request)
	if err != nil {
		return nil, withAdvice(err, "run")
	}
	if request.Unsaved {
		if err := handout.Leave(&w.Reader, handOutTo, run); err != nil {
			return nil, err
		}
	}

	run.RunID = args.Run
	if runID != "" {
		if _, err := runs.Observe(w, runID, verificationOf(&run.Status)); err != nil {
			return nil, fmt.Errorf("the tree is %s, but %s could not record that: %w; %w",
				run.Status.State, runID, err, env.ErrPartWay)
		}
	}
	if len(args.Criterion) > 0 {
		if run.CompletionGate, err = goal.Measured(w, args.Goal, args.Criterion, run); err != nil {
			return nil, fmt.Errorf("the tree is %s, but the goal could not record that: %w; %w",
				run.Status.State, err, env.ErrPartWay)
		}
	}
	return run, env.Verdict(run.OK)
}

// runToVerify returns the run that --run or --session names, or "". Its work must be in this working tree.
func runToVerify(r *env.Reader, args *op.VerifyRunArgs) (string, error) {
	if args.Run == "" && args.Session == "" {
		return "", nil
	}
	id, err := runs.Resolve(r.Home, args.Run, args.Session)
	if err != nil {
		return "", err
	}
	return id, runs.CheckWorkspace(r, id, r.Dir)
}

// verificationOf is the event for a run's journal. It holds the verdict on the whole tree, so a pass of `true`
// verifies nothing there either.
func verificationOf(status *record.VerifyStatus) *record.Observation {
	o := &record.Observation{
		Event:   vocab.JournalEventVerificationResultObserved,
		Status:  vocab.ObservationStatusPending,
		Basis:   cmp.Or(status.Basis, vocab.BasisMeasured),
		Summary: status.Reason,
	}
	switch status.State {
	case vocab.VerifyStateVerified:
		o.Status = vocab.ObservationStatusObserved
	case vocab.VerifyStateFailed:
		o.Status = vocab.ObservationStatusFailed
	case vocab.VerifyStateNeedsReview:
		o.NeedsReview = true
	}
	if status.Fingerprint != "" {
		o.Tree = &record.TreeMark{Root: status.Root, Fingerprint: status.Fingerprint}
	}
	return o
}

// requireMeasurable refuses evidence for a goal from another checkout, or from a folder where it could never go stale.
func requireMeasurable(r *env.Reader, args *op.VerifyRunArgs) error {
	dir := r.Dir
	if checks, err := verdict.FindChecks(dir); err == nil && len(args.Command) == 0 {
		dir = cmp.Or(checks.Dir, dir)
	}
	if err := goal.Measurable(r, args.Goal, args.Criterion, dir); err != nil {
		return err
	}
	now, err := workspace.Read(r, dir)
	switch {
	case err != nil || now.Watches(now.Rel(now.Dir)):
		return err
	case now.Fingerprint == "":
		return fmt.Errorf("%s is outside git and holds over %d files, so a goal could not tell when they change; "+
			"run `git init` in the project", now.Root, policy.FolderFiles)
	}
	return fmt.Errorf("%s is empty or ignored, so a goal could not tell when its files change; "+
		"run the command from %s, or run `git init` here", now.Dir, now.Root)
}
