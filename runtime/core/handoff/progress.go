package handoff

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/verdict"
	"omh/runtime/host/agentlog"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

func progressStore(kind vocab.TargetType) *store.Doc[record.ProgressBinding] {
	if kind == vocab.TargetTypeRun {
		return registry.RunProgress
	}
	return registry.SessionProgress
}

func existing(r *env.Reader, named record.EvidenceTarget) (runs.Target, error) {
	t, err := runs.Pick(r.Home, named.Run, named.Session)
	if err != nil {
		return t, err
	}
	return t, t.Check(r.Home)
}

// RuntimeProgressBind implements op.CodingHandler.
func (Area) RuntimeProgressBind(w *env.Writer, args *op.RuntimeProgressBindArgs) (*record.ProgressUpdate, error) {
	t, err := existing(&w.Reader, args.EvidenceTarget)
	if err != nil {
		return nil, err
	}
	executor, err := chosenExecutor(vocab.Executor(strings.TrimSuffix(strings.ReplaceAll(args.ExecutorProfile, "_", "-"), "-local")))
	if err != nil {
		return nil, err
	}
	if (executor.Profile == vocab.ExecutorHermes) != args.ObservedHermesExecution {
		return nil, errors.New("--observed-hermes-execution goes with the executor hermes, and only with it; give it once you have seen Hermes do the work")
	}
	fresh := record.ProgressBinding{
		BindingID: fmt.Sprintf("%s:%s:%s", t.Type, t.ID, executor.Profile), TargetType: t.Type, TargetID: t.ID, ExecutorProfile: executor.Profile,
		State: vocab.ProgressStateActive, Process: args.ProgressProcess, Delivery: args.ProgressDelivery, EvidenceRefs: args.EvidenceRef,
		CreatedAt: w.Stamp(), LastObservedAt: w.Stamp(),
	}
	if args.Worktree != "" {
		fresh.Process.Worktree = w.Abs(args.Worktree)
		fresh.BaseCommit, _ = standing(&w.Reader, fresh.Process.Worktree)
	}
	binding, _, err := progressStore(t.Type).Upsert(w.Store, t.ID, store.Guard{}, func(b *record.ProgressBinding, exists bool) error {
		if exists && b.State != vocab.ProgressStateClosed && b.ExecutorProfile == fresh.ExecutorProfile {
			// A wrapper that restarts binds again, and must not repeat its reports.
			fresh.LatestEvent, fresh.Usage, fresh.CreatedAt, fresh.ReportCount = b.LatestEvent, b.Usage, b.CreatedAt, b.ReportCount
			fresh.BaseCommit, fresh.StreamPlace = cmp.Or(b.BaseCommit, fresh.BaseCommit), b.StreamPlace
		}
		*b = fresh
		return nil
	})
	if err != nil {
		return nil, err
	}
	noteHeard(w.Home, t.ID)
	return &record.ProgressUpdate{Binding: *binding}, nil
}

// standing returns the commit of a working tree, and whether the tree is known to equal it.
func standing(r *env.Reader, dir string) (commit string, clean bool) {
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

// isTest returns a stream.Reader's test for the commands that an executor runs in a folder.
func isTest(dir string) func(command string) bool {
	return func(command string) bool {
		return slices.ContainsFunc(verdict.Classify(verdict.ShellLine{Text: command, Dir: dir}).Passed, testrun.Invocation.IsTest)
	}
}

// readLog summarises the log that the arguments name, which may go on from an earlier part, and digests all that they say.
func readLog(r *env.Reader, args *op.RuntimeProgressObserveArgs, place record.StreamPlace) (summary agentlog.Summary, digest string, err error) {
	summary.StreamPlace = place
	hash := sha256.New()
	said, err := codec.Encode(args)
	if err != nil {
		return summary, "", err
	}
	hash.Write(said)
	if args.CodexLogJSONL != "" && args.ClaudeLogJSONL != "" {
		return summary, "", errors.New("one executor has one log; give --codex-log-jsonl or --claude-log-jsonl, not both")
	}
	if path := cmp.Or(args.CodexLogJSONL, args.ClaudeLogJSONL); path != "" {
		log, err := r.Open(path)
		if err != nil {
			return summary, "", err
		}
		defer log.Close()
		reader := agentlog.Reader{IsTest: isTest(r.Dir)}
		reader.Resume(place)
		if summary, err = reader.ReadAll(io.TeeReader(log, hash)); err != nil {
			return summary, "", fmt.Errorf("cannot read %s: %w", path, err)
		}
	}
	if summary.Events == 0 && summary.Skipped > 0 {
		_, err = fmt.Fprintln(r.Stderr, "omh: no line of the log is an event that omh knows; it should hold one JSON event on each line")
	}
	return summary, hex.EncodeToString(hash.Sum(nil)), err
}

// RuntimeProgressObserve implements op.CodingHandler.
func (Area) RuntimeProgressObserve(w *env.Writer, args *op.RuntimeProgressObserveArgs) (*record.ProgressUpdate, error) {
	t, err := existing(&w.Reader, args.EvidenceTarget)
	if err != nil {
		return nil, err
	}
	before, err := progressStore(t.Type).Get(w.Home, t.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("no executor is being followed for %s; run `omh runtime progress bind` first", t.ID)
	} else if err != nil {
		return nil, err
	}
	log, digest, err := readLog(&w.Reader, args, before.StreamPlace)
	if err != nil {
		return nil, err
	}
	update := &record.ProgressUpdate{}
	binding, _, err := progressStore(t.Type).Update(w.Store, t.ID, store.Guard{}, func(b *record.ProgressBinding) error {
		if digest != b.LastObservedSignalHash {
			b.LastObservedSignalHash, b.LastObservedAt = digest, w.Stamp()
		}
		stage := stageAfter(b, args, log)
		if stage == vocab.ProgressStageExecutorCompleted && log.Edited && b.BaseCommit != "" {
			if commit, clean := standing(&w.Reader, b.Process.Worktree); clean && commit == b.BaseCommit {
				stage = vocab.ProgressStageReportedChangeNotObserved
			}
		}
		update.Reported = absorb(b, args, log, stage, w.Stamp())
		return nil
	})
	if err != nil {
		return nil, err
	}
	if digest != before.LastObservedSignalHash {
		noteHeard(w.Home, t.ID)
	}
	if update.Binding = *binding; update.Reported {
		update.Event, update.ChatReport = binding.LatestEvent, binding.LatestEvent.Summary
	}
	if args.Full && log.Events+log.Skipped > 0 {
		update.Signal = &record.StreamSignal{Events: log.Events, Skipped: log.Skipped, Denials: log.Denials, Limited: log.Limited}
	}
	if update.Reported && log.Result != "" {
		if err := noteLimit(w, binding.ExecutorProfile, log.Limited); err != nil {
			fmt.Fprintln(w.Stderr, "omh: the progress is recorded, but not whether the executor is at a usage limit:", err)
		}
	}
	return update, nil
}
