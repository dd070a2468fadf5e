package status

import (
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/health"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A recentRun is a run with all that its journal supports.
type recentRun struct {
	*record.Run
	status *record.DelegatedStatus
}

// recentRuns returns the last runs, newest first.
func (s *reading) recentRuns(limit int) (recent []recentRun) {
	get := runs.NewGetter(s.Reader)
	for _, id := range runs.Recent(s.Home, limit) {
		run, evidence, err := get(id)
		if err != nil {
			s.warn(err)
			continue
		}
		recent = append(recent, recentRun{run, claims.Status(evidence)})
		s.warnings = append(s.warnings, evidence.Warnings...)
	}
	return recent
}

// latestRunDir returns the folder of the latest run, or "".
func latestRunDir(home store.Reader) string {
	if id := runs.Latest(home); id != "" {
		return runs.Dir(home, id)
	}
	return ""
}

func (r recentRun) brief() record.RunBrief {
	return record.RunBrief{
		RunID: r.RunID, Workflow: r.Skill, ExecutorTarget: r.status.Prepared.ExecutorTarget,
		Status: r.status.LifecycleStatus, EvidenceState: r.status.Claim, Basis: r.status.Execution.Basis,
	}
}

// latestRun describes the first of the recent runs, if there is one.
func latestRun(recent []recentRun) record.HUDRuntime {
	if len(recent) == 0 {
		return record.HUDRuntime{}
	}
	latest := recent[0]
	return record.HUDRuntime{
		LatestRunID: latest.RunID, Workflow: latest.Skill, Phase: latest.Phase,
		ExecutorTarget: latest.status.Prepared.ExecutorTarget, ObservationStatus: latest.ObservationStatus,
		EvidenceState: latest.status.Claim, RecentRunCount: len(recent),
	}
}

// handoffs lists and counts the runs that have a handoff.
func handoffs(recent []recentRun) (found record.HUDDelegations) {
	for _, run := range recent {
		if !run.status.Prepared.Available {
			continue
		}
		found.Rows = append(found.Rows, run.brief())
		switch status := run.status.LifecycleStatus; {
		case run.status.CanReportCompletion:
			found.Completed++
		case status == vocab.LifecycleStatusDispatched:
			found.Running++
			found.Active++
		case strings.HasPrefix(string(status), "awaiting_"):
			found.Active++
		}
	}
	return found
}

// observedEvents says which kinds of event the journals of the latest runs hold.
func observedEvents(r *env.Reader, limit int) *record.TeamObservations {
	ids := runs.Recent(r.Home, limit)
	seen := &record.TeamObservations{TargetsScanned: len(ids)}
	observed := map[vocab.RuntimeEvent]bool{}
	get := runs.NewGetter(r)
	for _, id := range ids {
		_, evidence, err := get(id)
		if err != nil {
			seen.Errors = append(seen.Errors, health.Describe(err))
			continue
		}
		for _, event := range claims.Status(evidence).RuntimeObservation.ObservedEvents {
			observed[event] = true
		}
	}
	for _, event := range vocab.RuntimeEventValues {
		if observed[event] {
			seen.ObservedEvents = append(seen.ObservedEvents, event)
		}
	}
	return seen
}
