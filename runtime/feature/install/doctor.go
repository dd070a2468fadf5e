package install

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// Doctor implements op.InstallHandler.
func (a Area) Doctor(r *env.Reader, _ *op.DoctorArgs) (*record.DoctorReport, error) {
	checkers := append([]Checker{layoutOf(r.Home).checks}, a.Checkers...)
	found := make([][]record.DoctorCheck, len(checkers))
	var checking sync.WaitGroup
	for i, checker := range checkers {
		checking.Go(func() { found[i] = checker(r) })
	}
	checking.Wait()
	report := summarise(slices.Concat(found...))
	report.OMHHome, report.HermesHome = r.Home.Root, r.HermesHome
	return report, env.Verdict(report.OK)
}

// A subject is something that doctor checks.
type subject struct{ group, name string }

func (s subject) verdict(severity vocab.CheckSeverity, fix, format string, args ...any) record.DoctorCheck {
	return record.DoctorCheck{Group: s.group, Name: s.name, Severity: severity, Message: fmt.Sprintf(format, args...), Remediation: fix}
}

func (s subject) passes(format string, args ...any) record.DoctorCheck {
	return s.verdict(vocab.CheckSeverityOK, "", format, args...)
}

func (s subject) warns(fix, format string, args ...any) record.DoctorCheck {
	return s.verdict(vocab.CheckSeverityWarning, fix, format, args...)
}

func (s subject) blocks(fix, format string, args ...any) record.DoctorCheck {
	return s.verdict(vocab.CheckSeverityBlocking, fix, format, args...)
}

// warnOf passes on the checks that failed, as warnings of a command that goes ahead.
func (p *plan) warnOf(checks ...record.DoctorCheck) {
	for _, c := range checks {
		if c.Severity != vocab.CheckSeverityOK {
			p.warn("%s; %s", c.Message, c.Remediation)
		}
	}
}

func summarise(checks []record.DoctorCheck) *record.DoctorReport {
	report := &record.DoctorReport{Checks: checks}
	summary := &report.Summary
	summary.Status, summary.Total = vocab.CheckSeverityOK, len(checks)
	for i := range checks {
		c := &checks[i]
		c.OK, c.Observed, c.NextAction = c.Severity == vocab.CheckSeverityOK, true, firstCommand(c.Remediation)

		at := slices.IndexFunc(summary.Groups, func(g record.DoctorGroup) bool { return g.Name == c.Group })
		if at < 0 {
			at, summary.Groups = len(summary.Groups), append(summary.Groups, record.DoctorGroup{Name: c.Group})
		}
		group := &summary.Groups[at]
		group.Total++
		group.Status, summary.Status = worse(group.Status, c.Severity), worse(summary.Status, c.Severity)
		if c.OK {
			group.Passing++
			summary.Passing++
		} else {
			group.Failed = append(group.Failed, c.Name)
		}
	}
	summary.Blocking = addFixes(report, vocab.CheckSeverityBlocking)
	summary.Warnings = addFixes(report, vocab.CheckSeverityWarning)
	report.OK = summary.Blocking == 0
	if len(report.Fixes) > 0 {
		report.RecommendedNextAction = report.Fixes[0]
	}
	return report
}

// addFixes lists the fixes for the checks of one severity, and counts those checks.
func addFixes(report *record.DoctorReport, severity vocab.CheckSeverity) (n int) {
	for _, c := range report.Checks {
		if c.Severity != severity {
			continue
		}
		if n++; !slices.Contains(report.Fixes, c.Remediation) {
			report.Fixes = append(report.Fixes, c.Remediation)
		}
	}
	return n
}

func worse(a, b vocab.CheckSeverity) vocab.CheckSeverity {
	if slices.Index(vocab.CheckSeverityValues, a) > slices.Index(vocab.CheckSeverityValues, b) {
		return a
	}
	return b
}

func firstCommand(fix string) string {
	_, rest, _ := strings.Cut(fix, "`")
	command, _, _ := strings.Cut(rest, "`")
	return command
}
