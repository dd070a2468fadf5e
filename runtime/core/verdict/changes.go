package verdict

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/disk"
)

// A change is a difference from the base in something that judges the work.
type change struct {
	path string
	role testrun.Role
	// earlier and present are the zero value where the file is not there.
	earlier, present git.File
	// earlierText and presentText are nil where the file is not there, or was not read.
	earlierText, presentText []byte
	// scriptOf lists the ids of the checks that name the file.
	scriptOf []string
	// checkID is set for a change in the checks file. It is the check that was changed or removed.
	checkID string
	// isIgnored is true for a file that no version holds, as git ignores it.
	isIgnored bool

	// findings is what the diff alone says about it.
	findings []finding
}

// key is equal for changes that one run of the earlier tests puts back in the same way.
func (c change) key() string { return shortDigest(c.path, c.earlier.ID, c.checkID) }

func (c change) isAdded() bool   { return c.earlier.ID == "" }
func (c change) isDeleted() bool { return c.present.ID == "" }

// holdsCode reports whether only a part of the file judges, as in package.json or a Rust source file.
func (c change) holdsCode() bool { return c.role == testrun.RoleMixed }

// isInSource reports whether it is a change to the tests inside a file of code.
func (c change) isInSource() bool { return mayHoldTests(c.path) }

// isSettings reports whether it says how tests are run, in place of being a test or its data.
func (c change) isSettings() bool {
	return c.role == testrun.RoleSettings || c.holdsCode() && !c.isInSource()
}

// canBeRestored is false for an ignored file, and for what cannot be put back without the code around it.
func (c change) canBeRestored() bool {
	return !c.isIgnored && c.role != testrun.RoleCode && (!c.isInSource() || !c.isDeleted())
}

// needsRun is false for tests that were only added to a source file.
func (c change) needsRun() bool {
	return c.canBeRestored() && (!c.isInSource() || len(c.findings) > 0)
}

// mayHideAFailure is false for a file of Go that only gained whole tests. There, unlike in Python or JavaScript, one
// test cannot replace the code that another calls, so the earlier tests have just passed with the rest.
func (c change) mayHideAFailure() bool {
	return len(c.findings) > 0 || c.role != testrun.RoleTest || path.Ext(c.path) != ".go"
}

// mayHoldTests reports whether a file of code is in a language that keeps tests beside the code.
func mayHoldTests(name string) bool {
	return path.Ext(name) == ".rs" && testrun.RoleOf(name) == testrun.RoleMixed
}

// mayJudge reports whether the earlier content of a file can matter to a verdict, going by its name.
func mayJudge(name string) bool {
	return testrun.RoleOf(name) != testrun.RoleCode || strings.HasSuffix(name, ChecksFile)
}

// changesSince lists what judges the work and differs from a base. The checks say which scripts are among that.
func (e *evidence) changesSince(base git.Snapshot, checks []check) ([]change, error) {
	var changes []change
	for _, differing := range git.Diff(base, e.now.Files) {
		c := change{path: differing.Path, role: testrun.RoleOf(differing.Path)}
		c.earlier, _ = base.Find(c.path)
		c.present, _ = e.now.Files.Find(c.path)
		if c.earlier.ID != c.present.ID && !strings.HasSuffix(c.path, ChecksFile) && !git.InCache(c.path) {
			changes = append(changes, c)
		}
	}
	if len(changes) == 0 {
		return nil, nil
	}
	e.markScripts(changes, base, checks)
	markNewModules(changes, base)
	hidden, err := e.hiddenSetup(changes)
	if err != nil {
		return nil, err
	}
	skips, err := e.skipsInCode(changes)
	if err != nil {
		return nil, err
	}
	changes = filter(changes, func(c change) bool { return c.role != testrun.RoleCode })
	if err := e.readTexts(changes); err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(c change) bool { return c.holdsCode() && !c.judgingPartDiffers() })
	for i := range changes {
		changes[i].findings = diffFindings(changes[i])
	}
	dropMovedSourceTests(changes)
	return slices.Concat(changes, hidden, skips), nil
}

// markScripts finds the files that the checks name, now or at the base, and that their Makefiles and the like name.
func (e *evidence) markScripts(changes []change, base git.Snapshot, checks []check) {
	readEarlier := func(name string) []byte {
		f, _ := base.Find(name)
		contents, _ := e.now.Contents(e.r, f) // A script that cannot be read names nothing.
		return contents[f.ID]
	}
	for _, c := range checks {
		scripts := slices.Concat(scriptsOf(c, presentText(e.now)), scriptsOf(c, readEarlier))
		for i := range changes {
			if changed := &changes[i]; slices.Contains(scripts, changed.path) {
				changed.scriptOf = append(changed.scriptOf, c.id)
				if changed.role == testrun.RoleCode {
					changed.role = testrun.RoleSettings
				}
			}
		}
	}
}

// scriptsOf returns the files through which a check runs its tests. All paths start at the root.
func scriptsOf(c check, read func(path string) []byte) []string {
	scripts := c.invocation.Scripts(func(name string) []byte { return read(path.Join(c.folder, name)) })
	for i, name := range scripts {
		scripts[i] = path.Join(c.folder, name)
	}
	return scripts
}

// presentText returns a function that reads a file of the working tree, or gives nil.
func presentText(now *workspace.Version) func(path string) []byte {
	return func(name string) []byte {
		content, _ := disk.Head(now.Abs(name), policy.ComparedFileBytes)
		return content
	}
}

// readTexts reads both sides of the changes whose findings depend on their content.
func (e *evidence) readTexts(changes []change) error {
	needsText := func(c change) bool { return c.role == testrun.RoleTest || c.holdsCode() }
	var files []git.File
	for _, c := range filter(changes, needsText) {
		files = append(files, c.earlier, c.present)
	}
	contents, err := e.now.Contents(e.r, files...)
	for i, c := range changes {
		if needsText(c) {
			changes[i].earlierText, changes[i].presentText = contents[c.earlier.ID], contents[c.present.ID]
		}
	}
	return err
}

// judgingPartDiffers is false for a version bump in package.json, or for an edit beside the tests of a source file.
func (c change) judgingPartDiffers() bool {
	switch {
	case c.isDeleted():
		return c.earlierText != nil && !bytes.Equal(testrun.WithTestsOf(c.path, c.earlierText, nil), c.earlierText)
	case c.presentText == nil, c.earlierText == nil && !c.isAdded():
		return !c.isInSource() // It cannot be told.
	default:
		return !bytes.Equal(testrun.WithTestsOf(c.path, c.presentText, c.earlierText), c.presentText)
	}
}

// affects reports whether a change can alter what a check does. all are the checks of the project.
func (c change) affects(judge check, all []check) bool {
	switch {
	case c.checkID != "":
		return c.checkID == judge.id
	case slices.Contains(c.scriptOf, judge.id):
		return true
	case c.isSettings() && within(judge.folder, path.Dir(c.path)):
		return true
	case !judge.scope.holds(c.path):
		return false
	case within(c.path, judge.folder), len(judge.Paths) > 0:
		return true
	}
	// It lies outside the check's folder. It may still be read from there, unless it belongs to another check.
	belongsToAnother := slices.ContainsFunc(all, func(other check) bool { return within(c.path, other.folder) })
	return within(c.path, judge.project) && !belongsToAnother
}
