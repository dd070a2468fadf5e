package coding

import (
	"cmp"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/host/agentlog"
	"omh/runtime/kit/env"
)

// finalStage returns the stage for a process's or a runtime's status, if that says it has ended.
func finalStage(status string) vocab.ProgressStage {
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

func isFinal(stage vocab.ProgressStage) bool {
	return stage == vocab.ProgressStageReportedChangeNotObserved ||
		claims.FindEnding(func(e *record.RunEnding) bool { return e.Stage == stage }) != nil
}

func stageOf(b *record.ProgressBinding) vocab.ProgressStage {
	if b.LatestEvent == nil {
		return ""
	}
	return b.LatestEvent.EventType
}

// isLate reports whether a runtime has had more events already than the signal counts.
func (s *signal) isLate(b *record.ProgressBinding) bool {
	count, last := s.ProfileEventCount, b.LastProfileEventCount
	return count != nil && last != nil && *count < *last
}

// stageAfter returns the stage that the signal leads to.
func (s *signal) stageAfter(b *record.ProgressBinding) vocab.ProgressStage {
	end := cmp.Or(finalStage(s.ProcessStatus), finalStage(s.ProfileStatus))
	switch {
	case b.State == vocab.ProgressStateClosed || s.isLate(b):
		return stageOf(b)
	case s.Event != "":
		return s.Event
	case end == vocab.ProgressStageExecutorCompleted && s.log.Result != "":
		return s.log.Stage // a process can exit 0 after its log has said that the work failed
	case end != "":
		return end
	}
	seen := s.log.Stage
	if named := vocab.ProgressStage(s.ProfileLatestEvent); slices.Contains(vocab.ProgressStageValues, named) {
		seen = named
	}
	if strings.EqualFold(cmp.Or(s.ProcessStatus, s.ProfileStatus), "running") {
		seen = cmp.Or(seen, vocab.ProgressStageRunningNoDiffObserved)
	}
	stage := agentlog.Advance(stageOf(b), seen)
	// A diff stays for the rest of the work, so it is news only before the first edit.
	beforeEdits := agentlog.Advance(stage, vocab.ProgressStageRepoExploration) == vocab.ProgressStageRepoExploration
	if beforeEdits && strings.TrimSpace(s.GitStatusShort+s.GitDiffStat) != "" {
		return vocab.ProgressStageDiffStarted
	}
	return stage
}

// claimsUnseenEdits reports whether the executor says that it changed files, and its working tree shows none.
func (s *signal) claimsUnseenEdits(r *env.Reader, b *record.ProgressBinding) bool {
	if !s.log.Edited || b.BaseCommit == "" {
		return false
	}
	commit, clean := headOf(r, b.Process.Worktree)
	return clean && commit == b.BaseCommit
}

// apply updates an executor's progress, and reports whether its stage is new.
func (s *signal) apply(r *env.Reader, b *record.ProgressBinding) bool {
	stage := s.stageAfter(b)
	if stage == vocab.ProgressStageExecutorCompleted && s.claimsUnseenEdits(r, b) {
		stage = vocab.ProgressStageReportedChangeNotObserved
	}
	b.LastObservedSignalHash, b.LastObservedAt = s.digest, r.Stamp()
	b.StreamPlace = s.log.StreamPlace
	if s.log.Usage != (record.ExecutorUsage{}) {
		b.Usage = s.log.Usage
	}
	if s.ProfileEventCount != nil && !s.isLate(b) {
		b.LastProfileEventCount = s.ProfileEventCount
	}
	for _, ref := range s.EvidenceRef {
		if !slices.Contains(b.EvidenceRefs, ref) {
			b.EvidenceRefs = append(b.EvidenceRefs, ref)
		}
	}
	b.EvidenceRefs = b.EvidenceRefs[max(0, len(b.EvidenceRefs)-policy.EvidenceItems):]
	if stage == stageOf(b) {
		b.SuppressedDuplicateCount++
		return false
	}
	b.LatestEvent = &record.ProgressEvent{
		EventType: stage, ObservedAt: r.Stamp(),
		Summary: s.line(b.ExecutorProfile, stage), SourceLanguage: s.SourceLanguage,
	}
	b.ReportCount++
	if isFinal(stage) {
		b.State = vocab.ProgressStateClosed
	}
	return true
}

// line is posted to a chat as it stands, so it holds none of the executor's own words.
func (s *signal) line(executor vocab.Executor, stage vocab.ProgressStage) string {
	text := policy.ExecutorsRow(executor).Label + ": " + stage.Meaning()
	if s.log.Limited && isFinal(stage) {
		text += " It reached a usage limit."
	}
	return strings.TrimSpace(text + " " + cmp.Or(s.Summary, s.ProfileSummary))
}
