package health

import (
	"slices"
	"strings"
	"sync"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/kit/env"
)

// Doctor makes every check: those that read files, those that start a program, and those of other areas.
func Doctor(r *env.Reader, others ...Checker) *record.DoctorReport {
	s := Take(r)
	parts := []func() []record.DoctorCheck{s.checkFiles, s.checkPrograms}
	for _, checker := range append(others, checkOtherSkills) {
		parts = append(parts, func() []record.DoctorCheck { return checker(r) })
	}
	found := make([][]record.DoctorCheck, len(parts))
	var checking sync.WaitGroup
	for i, part := range parts {
		checking.Go(func() { found[i] = part() })
	}
	checking.Wait()

	report := summarise(slices.Concat(found...))
	report.OMHHome = r.Home.Root
	report.HermesHome = r.HermesHome
	return report
}

// checkFiles makes the checks that only read. It leaves out one that an earlier failure makes impossible.
func (s *Survey) checkFiles() []record.DoctorCheck {
	checks := []record.DoctorCheck{CheckCommandPath(), s.checkWritable(), checkGit()}
	checks = append(checks, s.checkRules()...)
	manifest := Subject{groupSkills, "manifest"}
	switch root := s.Layout.Root; {
	case bundle.IsPythonHome(root):
		fix := "run `omh setup --migrate`"
		return append(checks, manifest.Blocks(fix, "%s was made by the Python oh-my-hermes", root))
	case s.settingsErr != nil:
		about := Subject{groupSkills, "settings"}
		return append(checks, about.Blocks("mend or delete the settings file", "%v", s.settingsErr))
	case !s.Layout.Installed():
		return append(checks, manifest.Blocks(runSetup, "omh is not installed in %s", root))
	}
	agents, err := s.Layout.Agents()
	if err != nil {
		return append(checks, manifest.Blocks("mend that, then "+runSetup, "%v", err))
	}
	if len(agents) > 0 && !s.Layout.ServesHermes() {
		checks = append(checks, s.checkBinary("omh update"))
	} else {
		checks = slices.Concat(checks, s.checkSkills(), s.checkHermes())
	}
	for _, agent := range agents {
		checks = append(checks, s.checkAgent(agent)...)
	}
	return slices.Concat(checks, s.checkOwnSwitches(), s.checkMCP())
}

func summarise(checks []record.DoctorCheck) *record.DoctorReport {
	report := &record.DoctorReport{Checks: checks}
	summary := &report.Summary
	summary.Status = vocab.CheckSeverityOK
	summary.Total = len(checks)
	for i := range checks {
		check := &checks[i]
		check.OK = check.Severity == vocab.CheckSeverityOK
		check.Observed = true
		check.NextAction = firstCommand(check.Remediation)

		group := groupNamed(summary, check.Group)
		group.Total++
		group.Status = worse(group.Status, check.Severity)
		summary.Status = worse(summary.Status, check.Severity)
		if check.OK {
			group.Passing++
			summary.Passing++
		} else {
			group.Failed = append(group.Failed, check.Name)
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

// groupNamed finds a group in the summary, or adds it.
func groupNamed(summary *record.DoctorSummary, name string) *record.DoctorGroup {
	for i := range summary.Groups {
		if summary.Groups[i].Name == name {
			return &summary.Groups[i]
		}
	}
	summary.Groups = append(summary.Groups, record.DoctorGroup{Name: name, Status: vocab.CheckSeverityOK})
	return &summary.Groups[len(summary.Groups)-1]
}

// addFixes lists the fixes for the checks of one severity, and counts those checks.
func addFixes(report *record.DoctorReport, severity vocab.CheckSeverity) (count int) {
	for _, check := range report.Checks {
		if check.Severity != severity {
			continue
		}
		count++
		if !slices.Contains(report.Fixes, check.Remediation) {
			report.Fixes = append(report.Fixes, check.Remediation)
		}
	}
	return count
}

func worse(a, b vocab.CheckSeverity) vocab.CheckSeverity {
	if a == vocab.CheckSeverityBlocking || b == vocab.CheckSeverityOK {
		return a
	}
	return b
}

// firstCommand returns the first text in backticks.
func firstCommand(fix string) string {
	_, rest, _ := strings.Cut(fix, "`")
	command, _, _ := strings.Cut(rest, "`")
	return command
}
