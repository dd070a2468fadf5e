package install

import (
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/runtime/core/health"
	"omh/runtime/feature/install/pyimport"
	"omh/runtime/kit/env"
	"omh/runtime/kit/view"
)

// Doctor implements op.InstallHandler.
func (a Area) Doctor(r *env.Reader, _ *op.DoctorArgs) (*record.DoctorReport, error) {
	report := health.Doctor(r, append([]health.Checker{checkMigration}, a.Checkers...)...)
	if !r.JSON {
		report.Checks = slices.DeleteFunc(report.Checks, health.IsRoutine)
	}
	return report, env.Verdict(report.OK)
}

// checkMigration keeps approved memory from being forgotten in the home of the Python oh-my-hermes.
func checkMigration(r *env.Reader) []record.DoctorCheck {
	projects, oldHome := pyimport.Waiting(r.Home)
	if projects == 0 {
		return nil
	}
	return []record.DoctorCheck{health.Subject{Group: "migration", Name: "old_memory"}.Warns(
		"run `omh setup --migrate` inside each one (--dry-run shows a record of each), or delete "+oldHome,
		"the approved memory of %s is still only in %s", view.Count(projects, "project"), oldHome)}
}
