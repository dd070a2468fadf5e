package status

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/toolrules"
	"omh/runtime/feature/install"
	"omh/runtime/host/hermes/statedb"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// Checks is this area's part of doctor.
func Checks(r *env.Reader) (checks []record.DoctorCheck) {
	add := func(group, name string, ok bool, severity vocab.CheckSeverity, message, fix string) {
		if ok {
			severity, fix = vocab.CheckSeverityOK, ""
		}
		checks = append(checks, record.DoctorCheck{Group: group, Name: name, Severity: severity, Message: message, Remediation: fix})
	}
	s := survey(r)
	if binary := install.BinaryPath(r.Home); disk.Exists(binary) && disk.Exists(s.hermes.OMHPluginDir()) {
		ok, message := answers(r, binary)
		add("plugin", "plugin_binary_answers", ok, vocab.CheckSeverityBlocking, message, "run `omh setup --force`, which backs up what it replaces")
	}
	if s.plugin.Status == vocab.PluginStateReady {
		_, passedOver, message := s.loading()
		add("plugin", "plugin_runtime_observed", !passedOver, vocab.CheckSeverityWarning, message,
			"restart Hermes and its gateway, send a message, and look for omh in Hermes' logs/agent.log")
	}
	if rules, problem := toolrules.Load(r); problem != nil {
		add("plugin", "toolcall_rules", false, vocab.CheckSeverityBlocking, "not enforced: "+describe(problem), "mend "+toolrules.Path(r))
	} else if disk.Exists(toolrules.Path(r)) {
		add("plugin", "toolcall_rules", true, "", fmt.Sprint("tool-call rules in force: ", len(rules)), "")
	}
	if file, _ := registry.Targets.Path(r.Home, ""); disk.Exists(file) {
		_, err := registry.Targets.Get(r.Home, "")
		message := fmt.Sprint("Hermes agents that use this omh home: ", s.targets.Topology.ActiveAgentCount)
		if err != nil {
			message = describe(err)
		}
		add("targets", "target_registry", err == nil, vocab.CheckSeverityWarning, message, "delete "+file)
	}
	return checks
}

// answers runs the plugin's binary, since a file can be as it was installed and still not start.
func answers(r *env.Reader, binary string) (ok bool, message string) {
	run := proc.Run(r.Context, proc.Command{Argv: []string{binary, "--version"}, Timeout: policy.PluginAnswer, Grace: time.Millisecond, MaxOutput: 200})
	printed := run.Stdout.String() + run.Stderr.String()
	switch {
	case run.Outcome == proc.TimedOut:
		message = fmt.Sprintf("hangs: it gave no answer in %s", policy.PluginAnswer)
	case run.Err != nil:
		message = "cannot be started: " + describe(run.Err)
	case !run.OK() || !strings.HasPrefix(printed, policy.Name+" ") || run.Stderr.Total > 0:
		message = fmt.Sprintf("does not answer as omh does: exit %d, printed %s", run.ExitCode, codec.Quote(printed))
	default:
		return true, "the plugin's binary answers"
	}
	return false, binary + " " + message + "; Hermes carries on without omh's hooks, rules and tools"
}

// loading tells an enabled plugin from a loaded one, which Hermes' own listing does not. The plugin notes each
// session's start, so it was passed over if Hermes began a session well after its last event and its installation.
func (s *site) loading() (loaded, passedOver bool, message string) {
	var since time.Time
	if installed, err := os.Stat(filepath.Join(s.hermes.OMHPluginDir(), policy.HomeFile)); err == nil {
		since = installed.ModTime()
	}
	message = "the plugin has not been loaded yet"
	if s.lastEvent != nil {
		loaded, message = true, fmt.Sprintf("the plugin was loaded at %s (%s)", s.lastEvent.RecordedAt, s.lastEvent.Basis)
		if seen := s.lastEvent.RecordedAt.Time().Add(policy.PluginLoadSlack); seen.After(since) {
			since = seen
		}
	}
	if s.plugin.Status == vocab.PluginStateReady {
		if sessions, err := statedb.Read(s.HermesHome, s.Now); err == nil && sessions.LastStart.After(since) {
			return false, true, fmt.Sprintf("the plugin is enabled, but Hermes began a session at %s without it", codec.At(sessions.LastStart))
		}
	}
	return loaded, false, message
}
