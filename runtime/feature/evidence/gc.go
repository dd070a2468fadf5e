package evidence

import (
	"cmp"

	"omh/generated/op"
	"omh/generated/record"
	"omh/runtime/core/retention"
	"omh/runtime/core/settings"
	"omh/runtime/kit/env"
)

// RuntimeArtifacts implements op.EvidenceHandler.
func (a Area) RuntimeArtifacts(r *env.Reader, args *op.RuntimeArtifactsArgs) (*record.RetentionReport, error) {
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	days := *cmp.Or(args.RetentionDays, &chosen.RetentionDays)
	return retention.Survey(r, days, a.Artifacts, false).Report(window(args.Limit, args.All)), nil
}

// Gc implements op.EvidenceHandler.
func (a Area) Gc(w *env.Writer, args *op.GcArgs) (*record.RetentionReport, error) {
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	plan := retention.Survey(&w.Reader, chosen.RetentionDays, a.Artifacts, true)
	if !args.Apply {
		return plan.Report(0), nil
	}
	done := plan.Apply(w)
	return done, env.Verdict(done.RemovedCount == done.EligibleCount)
}
