package verdict

import (
	"path/filepath"
	"slices"

	"omh/runtime/core/workspace"
	"omh/runtime/host/shell"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/disk"
)

// A ShellLine is a command line as a terminal tool is given it.
type ShellLine = shell.Line

// A Reading says what the exit status of a shell line shows about the recognised and declared commands in it.
type Reading struct {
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
}

// Classify reads a bash command line without running it. A line that cannot be followed shows nothing.
func Classify(line ShellLine) Reading {
	var reading Reading
	for _, step := range line.Steps() {
		switch {
		case len(step.Words) > 0:
			reading.addCommand(step)
		case step.Writes == "" || writesInTree(step):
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
	in, declared := invocationOf(step)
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

// invocationOf recognises the command of a step, and reports whether its project declares it as a check.
// It returns the zero value when the step's folder is not known.
func invocationOf(step shell.Step) (in testrun.Invocation, declared bool) {
	if step.Dir == "" {
		return in, false
	}
	place, err := workspace.Locate(step.Dir)
	if err != nil {
		return in, false
	}
	in = testrun.Recognise(slices.Concat(step.Variables, step.Words))
	in.Dir = place.Dir
	checks, _ := checksAt(place) // a broken file declares nothing here; the status reports it
	return in, checks.declares(in)
}

// writesInTree reports whether a redirection may write to a file of the working tree.
func writesInTree(step shell.Step) bool {
	if step.Dir == "" || !filepath.IsAbs(step.Writes) {
		return true
	}
	place, err := workspace.Locate(step.Dir)
	return err != nil || disk.Within(disk.Resolve(step.Writes), place.Root)
}
