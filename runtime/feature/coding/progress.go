package coding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/handoff"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/host/agentlog"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// report appends an executor's progress to a run's journal. next is given the last report, or nil, and
// returns the new one, or nil if there is nothing new. The result is the progress after that.
func report(
	w *env.Writer, runID string, next func(last *record.ProgressBinding) (*record.ProgressBinding, error),
) (*record.ProgressBinding, error) {
	e, err := runs.Append(w, runID, func(e claims.Evidence) ([]*record.Observation, error) {
		progress, err := next(e.Progress)
		if progress == nil {
			return nil, err
		}
		return []*record.Observation{{Event: vocab.JournalEventProgressReported, Progress: progress}}, nil
	})
	return e.Progress, err
}

// RuntimeProgressBind implements op.CodingHandler.
func (Area) RuntimeProgressBind(w *env.Writer, args *op.RuntimeProgressBindArgs) (*record.ProgressUpdate, error) {
	runID, err := runs.Resolve(w.Home, args.Run, args.Session)
	if err != nil {
		return nil, err
	}
	// Wrappers also write claude_code and hermes_local.
	name := strings.TrimSuffix(strings.ReplaceAll(args.ExecutorProfile, "_", "-"), "-local")
	executor, err := handoff.Named(vocab.Executor(name))
	if err != nil {
		return nil, err
	}
	if (executor.Profile == vocab.ExecutorHermes) != args.ObservedHermesExecution {
		return nil, errors.New("--observed-hermes-execution goes with the executor hermes, and only with it; " +
			"give it once you have seen Hermes do the work")
	}
	b := &record.ProgressBinding{
		BindingID:       fmt.Sprintf("%s:%s:%s", vocab.TargetTypeRun, runID, executor.Profile),
		TargetType:      vocab.TargetTypeRun,
		TargetID:        runID,
		ExecutorProfile: executor.Profile,
		State:           vocab.ProgressStateActive,
		Process:         args.ProgressProcess,
		Delivery:        args.ProgressDelivery,
		EvidenceRefs:    args.EvidenceRef,
		CreatedAt:       w.Stamp(),
		LastObservedAt:  w.Stamp(),
	}
	if args.Worktree != "" {
		b.Process.Worktree = w.Abs(args.Worktree)
		b.BaseCommit, _ = headOf(&w.Reader, b.Process.Worktree)
	}
	b, err = report(w, runID, func(last *record.ProgressBinding) (*record.ProgressBinding, error) {
		// A wrapper that restarts binds again, and must not repeat its reports.
		if last != nil && last.State != vocab.ProgressStateClosed && last.ExecutorProfile == b.ExecutorProfile {
			b.LatestEvent, b.ReportCount = last.LatestEvent, last.ReportCount
			b.Usage, b.StreamPlace = last.Usage, last.StreamPlace
			b.CreatedAt = last.CreatedAt
			b.BaseCommit = cmp.Or(last.BaseCommit, b.BaseCommit)
		}
		return b, nil
	})
	if err != nil {
		return nil, err
	}
	return &record.ProgressUpdate{Binding: *b}, nil
}

// headOf returns the commit of a working tree, and whether the tree is known to equal it.
func headOf(r *env.Reader, dir string) (commit string, clean bool) {
	repo, err := git.Discover(dir)
	if err != nil {
		return "", false
	}
	head, err := repo.Head(r.Context)
	if err != nil {
		return "", false
	}
	unsaved, err := git.Worktree{Path: repo.Root, GitDir: repo.GitDir, Branch: head.Branch}.Unsaved(r.Context)
	return head.Commit, err == nil && len(unsaved) == 0
}

// A signal is all that one call of `runtime progress observe` says.
type signal struct {
	*op.RuntimeProgressObserveArgs
	log agentlog.Summary
	// digest is equal for two calls that say the same.
	digest string
}

// readSignal reads the log that the arguments name. It may go on from the part that was read before.
func readSignal(r *env.Reader, args *op.RuntimeProgressObserveArgs, place record.StreamPlace) (*signal, error) {
	s := &signal{RuntimeProgressObserveArgs: args, log: agentlog.Summary{StreamPlace: place}}
	said, err := codec.Encode(args)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	hash.Write(said)
	if path := cmp.Or(args.CodexLogJSONL, args.ClaudeLogJSONL); path != "" {
		file, err := r.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		s.log, err = agentlog.Read(io.TeeReader(file, hash), place)
		if errors.Is(err, agentlog.ErrUnknownFormat) {
			fmt.Fprintln(r.Stderr, "omh:", err)
		} else if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
	}
	s.digest = hex.EncodeToString(hash.Sum(nil))
	return s, nil
}

// RuntimeProgressObserve implements op.CodingHandler.
func (Area) RuntimeProgressObserve(w *env.Writer, args *op.RuntimeProgressObserveArgs) (*record.ProgressUpdate, error) {
	runID, err := runs.Resolve(w.Home, args.Run, args.Session)
	if err != nil {
		return nil, err
	}
	e, err := runs.Load(&w.Reader, runID)
	if err != nil {
		return nil, err
	}
	if e.Progress == nil {
		return nil, fmt.Errorf("no executor is being followed for %s; run `omh runtime progress bind` first", runID)
	}
	s, err := readSignal(&w.Reader, args, e.Progress.StreamPlace)
	if err != nil {
		return nil, err
	}
	update := &record.ProgressUpdate{}
	b, err := report(w, runID, func(last *record.ProgressBinding) (*record.ProgressBinding, error) {
		b := *cmp.Or(last, e.Progress)
		if s.digest == b.LastObservedSignalHash { // a repeat is no sign of life
			return nil, nil //nolint:nilnil // There is nothing to append.
		}
		update.Reported = s.apply(&w.Reader, &b)
		return &b, nil
	})
	if err != nil {
		return nil, err
	}
	update.Binding = *b
	if update.Reported {
		update.Event, update.ChatReport = b.LatestEvent, b.LatestEvent.Summary
	}
	if log := s.log; args.Full && log.Events+log.Skipped > 0 {
		update.Signal = &record.StreamSignal{
			Events: log.Events, Skipped: log.Skipped, Denials: log.Denials, Limited: log.Limited,
		}
	}
	if update.Reported && s.log.Result != "" {
		if err := handoff.NoteLimit(w, b.ExecutorProfile, s.log.Limited); err != nil {
			fmt.Fprintln(w.Stderr, "omh: the progress is recorded, but not the usage limit:", err)
		}
	}
	return update, nil
}
