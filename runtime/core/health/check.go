// Package health is the one model of whether omh works on this machine. Doctor shows its checks.
// The probe and the two readiness commands show its capabilities, which follow from the same checks.
package health

import (
	"fmt"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// A Checker is an area's own part of doctor. Checkers run at the same time.
type Checker func(*env.Reader) []record.DoctorCheck

// The groups of this package's checks.
const (
	groupCommand  = "command"
	groupSkills   = "managed_skills"
	groupHermes   = "hermes_registration"
	groupPlugin   = "plugin"
	groupFeatures = "features"
	groupOptional = "optional_surfaces"
	groupRuntime  = "runtime"
)

const (
	runSetup       = "run `omh setup`"
	runUpdate      = "run `omh update`"
	runForceSetup  = "run `omh setup --force`, which backs up what it replaces"
	runForceUpdate = "run `omh update --force`, which backs up what it replaces"
)

// A Subject is something that is checked.
type Subject struct{ Group, Name string }

// Passes says that nothing is wrong with the subject.
func (s Subject) Passes(format string, args ...any) record.DoctorCheck {
	return s.result(vocab.CheckSeverityOK, "", fmt.Sprintf(format, args...))
}

// Warns says that omh works, but not as well as it could.
func (s Subject) Warns(fix, format string, args ...any) record.DoctorCheck {
	return s.result(vocab.CheckSeverityWarning, fix, fmt.Sprintf(format, args...))
}

// Blocks says that a part of omh does not work.
func (s Subject) Blocks(fix, format string, args ...any) record.DoctorCheck {
	return s.result(vocab.CheckSeverityBlocking, fix, fmt.Sprintf(format, args...))
}

func (s Subject) result(severity vocab.CheckSeverity, fix, message string) record.DoctorCheck {
	return record.DoctorCheck{Group: s.Group, Name: s.Name, Severity: severity, Message: message, Remediation: fix}
}

// Describe turns an error into one redacted line.
func Describe(err error) string { return record.Summary.Clean(err.Error()) }
