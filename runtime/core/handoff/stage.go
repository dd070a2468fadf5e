package handoff

import (
	"cmp"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/agentlog"
	"omh/runtime/kit/codec"
)

// ending returns the stage for a process's or a runtime's status, if that says it has ended.
func ending(status string) vocab.ProgressStage {
	switch strings.ToLower(status) {
	case "completed", "succeeded", "done":
		return vocab.ProgressStageExecutorCompleted
	case "blocked":
		return vocab.ProgressStageExecutorBlocked
	case "failed", "error", "errored":
		return vocab.ProgressStageExecutorFailed
	case "cancelled", "canceled", "killed":
		return vocab.ProgressStageExecutorCancelled
	}
	return ""
}

func ended(stage vocab.ProgressStage) bool {
	return ending(strings.TrimPrefix(string(stage), "executor_")) != "" || stage == vocab.ProgressStageReportedChangeNotObserved
}

func stageOf(b *record.ProgressBinding) vocab.ProgressStage {
	if b.LatestEvent == nil {
		return ""
	}
	return b.LatestEvent.EventType
}

// stageAfter returns a binding's stage once one observation is taken in.
func stageAfter(b *record.ProgressBinding, args *op.RuntimeProgressObserveArgs, log agentlog.Summary) vocab.ProgressStage {
	current := stageOf(b)
	if count, last := args.ProfileEventCount, b.LastProfileEventCount; b.State == vocab.ProgressStateClosed || count != nil && last != nil && *count < *last {
		return current
	}
	end := cmp.Or(ending(args.ProcessStatus), ending(args.ProfileStatus))
	switch {
	case args.Event != "":
		return args.Event
	case end == vocab.ProgressStageExecutorCompleted && log.Result != "":
		// A process can exit 0 after its stream has said that the work failed.
		return log.Stage
	case end != "":
		return end
	}
	seen := log.Stage
	if named := vocab.ProgressStage(args.ProfileLatestEvent); slices.Contains(vocab.ProgressStageValues, named) {
		seen = named
	}
	if strings.EqualFold(cmp.Or(args.ProcessStatus, args.ProfileStatus), "running") {
		seen = cmp.Or(seen, vocab.ProgressStageRunningNoDiffObserved)
	}
	stage := agentlog.Advance(current, seen)
	// A diff stays for the rest of the work, so it is news only before the first edit.
	if strings.TrimSpace(args.GitStatusShort+args.GitDiffStat) != "" && agentlog.Advance(stage, vocab.ProgressStageRepoExploration) == vocab.ProgressStageRepoExploration {
		return vocab.ProgressStageDiffStarted
	}
	return stage
}

// absorb updates a binding, and reports whether its stage is new.
func absorb(b *record.ProgressBinding, args *op.RuntimeProgressObserveArgs, log agentlog.Summary, stage vocab.ProgressStage, now codec.Time) bool {
	b.StreamPlace = log.StreamPlace
	if log.Usage != (record.ExecutorUsage{}) {
		b.Usage = log.Usage
	}
	if count, last := args.ProfileEventCount, b.LastProfileEventCount; count != nil && (last == nil || *count > *last) {
		b.LastProfileEventCount = count
	}
	b.EvidenceRefs = append(b.EvidenceRefs, without(args.EvidenceRef, b.EvidenceRefs)...)
	b.EvidenceRefs = b.EvidenceRefs[max(0, len(b.EvidenceRefs)-policy.EvidenceItems):]
	if stage == stageOf(b) {
		b.SuppressedDuplicateCount++
		return false
	}
	// The line is posted as it stands, so it holds none of the executor's own words.
	parts := []string{Executor(b.ExecutorProfile).Label + ":", stage.Meaning()}
	if log.Limited && ended(stage) {
		parts = append(parts, "It reached a usage limit.")
	}
	parts = append(parts, cmp.Or(args.Summary, args.ProfileSummary))
	b.LatestEvent = &record.ProgressEvent{EventType: stage, ObservedAt: now, Summary: strings.TrimSpace(strings.Join(parts, " ")), SourceLanguage: args.SourceLanguage}
	if b.ReportCount++; ended(stage) {
		b.State = vocab.ProgressStateClosed
	}
	return true
}
