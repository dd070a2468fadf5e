package evidence

import (
	"cmp"
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/audit"
	"omh/runtime/core/goal"
	"omh/runtime/core/health"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/trust"
	"omh/runtime/feature/evidence/readiness"
	"omh/runtime/feature/evidence/report"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// window returns how many records are wanted, where 0 is all.
func window(limit int, all bool) int {
	if all {
		return 0
	}
	return limit
}

// RuntimeStatus implements op.EvidenceHandler.
func (Area) RuntimeStatus(r *env.Reader, _ *op.RuntimeStatusArgs) (*record.RuntimeStatus, error) {
	status := &record.RuntimeStatus{
		RuntimeDir:         runs.RuntimeDir(r.Home),
		RunsDir:            registry.Runs.Dir(r.Home),
		WrapperSessionsDir: registry.WrapperSessions.Dir(r.Home),
		State:              record.RuntimeState{LastRunID: runs.Latest(r.Home)},
	}
	if id := status.State.LastRunID; id != "" {
		status.JournalPath, _ = registry.RunEvents.Path(r.Home, id)
		if latest, err := runs.Status(r, id); err != nil {
			status.StateError = err.Error()
		} else {
			status.State.Lifecycle, status.JournalErrors = &latest.RunLifecycle, latest.Integrity.Warnings
		}
	}
	return status, nil
}

// RuntimeRuns implements op.EvidenceHandler.
func (Area) RuntimeRuns(r *env.Reader, args *op.RuntimeRunsArgs) (*record.RunList, error) {
	ids, earlier, err := runs.List(r.Home, window(args.Limit, args.All))
	if err != nil {
		return nil, err
	}
	list, get := &record.RunList{Omitted: earlier}, runs.NewGetter(r)
	for _, one := range store.Each(ids, func(id string) record.RunList {
		run, evidence, err := get(id)
		if err != nil {
			return record.RunList{Errors: []string{err.Error()}}
		}
		row := record.RunRow{Run: *run, Lifecycle: claims.Status(evidence).RunLifecycle}
		return record.RunList{Runs: []record.RunRow{row}, Errors: evidence.Warnings}
	}) {
		list.Runs = append(list.Runs, one.Runs...)
		list.Errors = append(list.Errors, one.Errors...)
	}
	return list, nil
}

// RuntimeShow implements op.EvidenceHandler.
func (Area) RuntimeShow(r *env.Reader, args *op.RuntimeShowArgs) (*record.RunDetail, error) {
	return audit.Show(r, args.RunID, window(args.Limit, args.Full))
}

// RuntimeDelegationStatus implements op.EvidenceHandler.
func (Area) RuntimeDelegationStatus(
	r *env.Reader, args *op.RuntimeDelegationStatusArgs,
) (*record.DelegatedStatus, error) {
	id, err := runs.Resolve(r.Home, args.Run, args.Session)
	if errors.Is(err, runs.ErrNoRun) {
		status := claims.Status(claims.Evidence{})
		status.SessionID = args.Session
		return status, nil
	}
	if err != nil {
		return nil, err
	}
	return runs.Status(r, id)
}

// RuntimeValidate implements op.EvidenceHandler.
func (Area) RuntimeValidate(r *env.Reader, args *op.RuntimeValidateArgs) (*record.RuntimeValidation, error) {
	if err := audit.Exists(r.Home, args.Run); err != nil {
		return nil, err
	}
	validation := audit.Validate(r.Home, args.Run, 0)
	return validation, env.Verdict(validation.OK)
}

// Health is doctor's check of the stores.
func Health(r *env.Reader) []record.DoctorCheck {
	stores := health.Subject{Group: "runtime", Name: "stores"}
	if validation := audit.Validate(r.Home, "", policy.DoctorRuns); !validation.OK {
		const next = "run `omh runtime validate` to list every fault; " +
			"the fragment of an interrupted write can be deleted"
		return []record.DoctorCheck{stores.Warns(next, "%s", validation.Errors[0])}
	}
	return []record.DoctorCheck{stores.Passes("the latest records can be read; `omh runtime validate` reads them all")}
}

// RuntimeExport implements op.EvidenceHandler.
func (Area) RuntimeExport(r *env.Reader, args *op.RuntimeExportArgs) (*record.RuntimeExport, error) {
	scope := record.ExportScope{RunID: args.Run, Limit: window(args.Limit, args.All), Full: !args.Summary}
	return audit.Export(r, scope, !args.NoRedact)
}

// RuntimeReceipts implements op.EvidenceHandler.
func (Area) RuntimeReceipts(r *env.Reader, args *op.RuntimeReceiptsArgs) (*record.ReceiptList, error) {
	return audit.Receipts(r, args.Run, window(args.Limit, args.All))
}

// RuntimeApprovals implements op.EvidenceHandler.
func (Area) RuntimeApprovals(r *env.Reader, args *op.RuntimeApprovalsArgs) (*record.ApprovalList, error) {
	return audit.Approvals(r, args.Run, window(args.Limit, args.All)), nil
}

// RuntimeDecisions implements op.EvidenceHandler.
func (Area) RuntimeDecisions(r *env.Reader, args *op.RuntimeDecisionsArgs) (*record.DecisionHistory, error) {
	history := audit.Decisions(r.Home, args.Run, args.Blocked, window(args.Limit, args.All))
	if history.DecisionCount == 0 { // decisions outlive their run, so only an id with none can be a slip
		if err := audit.Exists(r.Home, args.Run); err != nil {
			return nil, err
		}
	}
	return history, nil
}

// RuntimeActionReadiness implements op.EvidenceHandler.
func (Area) RuntimeActionReadiness(
	r *env.Reader, args *op.RuntimeActionReadinessArgs,
) (*record.ReadinessReport, error) {
	answer := readiness.Ask(r, readiness.Question{Outcome: args.Outcome, Surface: args.Surface, Limit: args.Limit})
	answer.Answer.Action = cmp.Or(args.Action, args.Outcome)
	return answer, nil
}

// EvidenceSources implements op.EvidenceHandler.
func (Area) EvidenceSources(r *env.Reader, args *op.EvidenceSourcesArgs) (*record.SourceTrustSummary, error) {
	if args.File == "" && r.Interactive {
		return nil, errors.New("there are no claims to judge; name a JSON file, or pipe one in")
	}
	text, err := r.ReadText(cmp.Or(args.File, "-"))
	if err != nil {
		return nil, err
	}
	summary, err := trust.Judge(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read the claims: %w; `omh evidence sources --help` shows their form", err)
	}
	return summary, env.Verdict(summary.OK)
}

// RuntimeReport implements op.EvidenceHandler.
func (Area) RuntimeReport(w *env.Writer, args *op.RuntimeReportArgs) (*record.ReportWritten, error) {
	ids, earlier, err := audit.Select(w.Home, args.Run, window(args.Limit, args.All))
	if err != nil {
		return nil, err
	}
	contents := report.Contents{Runs: ids, EarlierRuns: earlier, GoalOf: goalTitles(&w.Reader)}
	var unread []string
	if args.Run == "" {
		contents.Goals, unread = goal.Cards(&w.Reader, args.All)
	}
	written, err := report.Write(w, w.Abs(args.HTML), contents)
	if err != nil {
		return nil, err
	}
	written.Errors = append(unread, written.Errors...)
	return written, nil
}

// goalTitles returns the title of each run's goal, by the run's id.
func goalTitles(r *env.Reader) map[string]string {
	titles := map[string]string{}
	goals, _ := registry.Goals.List(r.Home) // goal.Cards names those that cannot be read
	for _, g := range goals {
		for _, id := range g.LinkedRuntimeRuns {
			titles[id] = g.Title
		}
	}
	return titles
}
