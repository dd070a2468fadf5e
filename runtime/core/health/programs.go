package health

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/proc"
)

// checkPrograms makes the checks that start a program.
func (s *Survey) checkPrograms() (checks []record.DoctorCheck) {
	if !disk.Exists(s.Layout.BinaryPath()) {
		return nil
	}
	checks = append(checks, s.checkBinaryAnswers())
	if s.Plugin.Status == vocab.PluginStateReady && s.Config.Tools.TerminalBackend == hermes.LocalBackend {
		checks = append(checks, s.checkTerminalPath()...)
	}
	return checks
}

// checkBinaryAnswers runs the plugin's binary, since a file can be as it was installed and still not start.
func (s *Survey) checkBinaryAnswers() record.DoctorCheck {
	about := Subject{groupPlugin, "plugin_binary_answers"}
	binary := s.Layout.BinaryPath()
	run := proc.Run(s.Context, proc.Command{
		Argv: []string{binary, "--version"}, Timeout: policy.PluginAnswer, Grace: time.Millisecond, MaxOutput: 200,
	})
	printed := run.Stdout.String() + run.Stderr.String()
	var fault string
	switch {
	case run.Outcome == proc.TimedOut:
		fault = fmt.Sprintf("hangs: it gave no answer in %s", policy.PluginAnswer)
	case run.Err != nil:
		fault = "cannot be started: " + Describe(run.Err)
	case !run.OK() || !strings.HasPrefix(printed, policy.Name+" ") || run.Stderr.Total > 0:
		fault = fmt.Sprintf("does not answer as omh does: exit %d, printed %s", run.ExitCode, codec.Quote(printed))
	default:
		return about.Passes("the plugin's binary answers")
	}
	return about.Blocks(runForceSetup, "%s %s; Hermes carries on without omh's hooks, rules and tools", binary, fault)
}

// findOMH reads the files that are its arguments, as Hermes' terminal does, and then says where omh is.
const findOMH = `for file; do [ -r "$file" ] && . "$file"; done >/dev/null 2>&1; echo "omh is at:$(command -v omh)"`

// checkTerminalPath asks a login shell for omh. Hermes' terminal starts from one, and a system's
// profile may replace the PATH that this command has. A shell that does not answer shows nothing.
func (s *Survey) checkTerminalPath() []record.DoctorCheck {
	if runtime.GOOS == "windows" {
		return nil
	}
	argv := []string{"bash", "-l", "-c", findOMH, "bash"}
	for _, file := range s.Config.Tools.ShellInitFiles {
		if below, found := strings.CutPrefix(file, "~/"); found {
			file = filepath.Join(hermes.ProcessEnv().UserHome(), below)
		}
		argv = append(argv, file)
	}
	run := proc.Run(s.Context, proc.Command{
		Argv: argv, Timeout: policy.ProgramAnswer, Grace: time.Millisecond, KeepTail: true,
	})
	_, rest, answered := strings.Cut(run.Stdout.String(), "omh is at:")
	if !answered {
		return nil
	}
	found, _, _ := strings.Cut(rest, "\n")

	about := Subject{groupCommand, "terminal_path"}
	running, _ := os.Executable()
	fix := "put " + filepath.Dir(running) + " first on PATH in ~/.profile"
	check := about.Passes("Hermes' terminal finds this omh")
	if found == "" {
		check = about.Warns(fix, "Hermes' terminal starts from a login shell, whose PATH has no omh")
	} else if !managed.SameContent(found, running) {
		check = about.Warns(fix, "Hermes' terminal starts from a login shell, whose omh is %s and not this one", found)
	}
	return []record.DoctorCheck{check}
}
