package verdict

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/runtime/core/workspace"
	"omh/runtime/host/shell"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/disk"
)

// A ShellLine is a command line as a terminal tool is given it.
type ShellLine = shell.Line

// A Reading says what the exit status of a shell line shows about the recognised and declared commands in it.
type Reading struct {
	Line ShellLine
	// Exported are the variables, as NAME=value, that the shell may hold afterwards.
	Exported []string
	// Passed all passed, on the tree as the line left it, if the status is 0.
	Passed []testrun.Invocation
	// Suspects are those whose failure would give another status.
	Suspects []testrun.Invocation
	// Hidden are those about which the status says nothing, such as one before `| tail`, `|| true` or `;`.
	Hidden []testrun.Invocation
	// Shared is true when a command that is not a suspect could give a status other than 0 too.
	Shared bool
	// Prepared is true when the line may have edited files before those that passed ran.
	Prepared bool

	// projects holds what was found in each folder that the line visits. It is nil for one that is not there.
	projects map[string]*project
}

// A project is a place with the checks that are declared there.
type project struct {
	workspace.Place
	checks Checks
}

// Classify reads a bash command line without running it. A line that cannot be followed shows nothing.
func Classify(line ShellLine) Reading {
	script := line.Read()
	reading := Reading{Line: line, Exported: script.Exported, projects: map[string]*project{}}
	for _, step := range script.Steps {
		switch {
		case len(step.Words) > 0:
			reading.addCommand(step)
		case step.Writes == "" || reading.writesInTree(step):
			reading.Shared = reading.Shared || step.Decisive
			reading.mayEdit()
		}
	}
	return reading
}

// Report reads the tests from what the line printed.
func (r *Reading) Report(output string) testrun.Report {
	if len(r.Suspects) == 1 {
		return r.Suspects[0].ReadOutput(output)
	}
	return testrun.ReadOutput(output)
}

func (r *Reading) addCommand(step shell.Step) {
	in, declared := r.invocationOf(step)
	isCheck := declared || in.Runner != nil
	if isCheck && step.Decisive {
		// A lint or a build with unknown options may be fixing files.
		if !declared && !in.Unnarrowed && !in.IsTest() {
			r.mayEdit()
		}
		r.Passed = append(r.Passed, in)
		r.Suspects = append(r.Suspects, in)
		return
	}
	if isCheck {
		r.Hidden = append(r.Hidden, in)
	}
	r.Shared = r.Shared || step.Decisive
	if !testrun.IsInert(step.Words) {
		r.mayEdit()
	}
}

// mayEdit drops the passes so far, because files may have changed since they ran.
func (r *Reading) mayEdit() {
	r.Passed = nil
	r.Prepared = true
}

// projectAt returns nil when the folder is not known.
func (r *Reading) projectAt(dir string) *project {
	if _, known := r.projects[dir]; !known && dir != "" {
		r.projects[dir] = nil
		if place, err := workspace.Locate(dir); err == nil {
			checks, _ := checksAt(place) // a broken file declares nothing here; the status reports it
			r.projects[dir] = &project{Place: place, checks: checks}
			r.projects[place.Dir] = r.projects[dir]
		}
	}
	return r.projects[dir]
}

// invocationOf recognises the command of a step, and reports whether its project declares it as a check.
// It returns the zero value when the step's folder is not known.
func (r *Reading) invocationOf(step shell.Step) (in testrun.Invocation, declared bool) {
	p := r.projectAt(step.Dir)
	if p == nil {
		return in, false
	}
	in = testrun.Recognise(slices.Concat(step.Variables, step.Words))
	in.Dir = p.Dir
	if in.Runner != nil {
		// The terminal has the environment of its host, as this process does, unless the line takes a variable away.
		in = in.Inheriting(slices.DeleteFunc(os.Environ(), func(variable string) bool {
			name, _, _ := strings.Cut(variable, "=")
			return strings.Contains(r.Line.Text, "unset "+name)
		}))
	}
	return in, p.checks.declares(in)
}

// writesInTree reports whether a redirection may write to a file of the working tree.
func (r *Reading) writesInTree(step shell.Step) bool {
	if !filepath.IsAbs(step.Writes) {
		return true
	}
	p := r.projectAt(step.Dir)
	return p == nil || disk.Within(step.Writes, p.Root)
}
