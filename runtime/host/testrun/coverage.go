package testrun

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/match"
)

// Files reports whether a working tree holds a file that matches. Paths start at the root of the tree.
type Files func(matches func(path string) bool) bool

// LeavesOutTests reports whether a project has tests that a recognised command does not reach: beyond the folder that
// it was given, in other members of its workspace, or in a module of their own. dir is the command's folder, from the
// root of the tree. files is nil when the files of the tree are not known.
func (in Invocation) LeavesOutTests(dir string, files Files) bool {
	isTest := func(file string) bool {
		return within(file, dir) && match.AnyWildcard(in.Runner.TestFiles, path.Base(file))
	}
	switch {
	case in.Suite != "":
		suite := path.Join(dir, in.Suite)
		return files == nil || files(func(file string) bool { return isTest(file) && !within(file, suite) })
	case in.Runner.StopsAt != "" && files != nil:
		inner := innerProjects(dir, in.Runner.StopsAt, files)
		return len(inner) > 0 && files(func(file string) bool {
			holdsFile := func(project string) bool { return within(file, project) }
			return isTest(file) && slices.ContainsFunc(inner, holdsFile)
		})
	default:
		return slices.ContainsFunc(in.Runner.BlindSpots, in.hasBlindSpot)
	}
}

// AsReported returns a command of a terminal as its output shows it. If pytest left tests out, and neither the command
// nor the project asks for that, then the terminal gave it options that omh did not see.
func (in Invocation) AsReported(r Report) Invocation {
	if !r.deselected || !in.Unnarrowed || in.Runner.Format != vocab.TestFormatPytest {
		return in
	}
	inSettings := in.settingsMention(`(?s)addopts.*[\s"'=](-[mk]|--deselect)`)
	if inSettings || anyFileMatches(in.Dir, []string{"conftest.py", "*/conftest.py", "*/*/conftest.py"}, "deselect") {
		return in
	}
	return in.given(in.Runner.OptionsVariable + "=$" + in.Runner.OptionsVariable)
}

// innerProjects returns the folders below dir that hold a project file, less those of examples and other people's code.
func innerProjects(dir, projectFile string, files Files) []string {
	var inner []string
	files(func(file string) bool {
		if path.Base(file) != projectFile || path.Dir(file) == dir || !within(file, dir) {
			return false
		}
		folders := strings.Split(strings.TrimPrefix(path.Dir(file), dir+"/"), "/")
		if !slices.ContainsFunc(folders, holdsNoProjects) {
			inner = append(inner, path.Dir(file))
		}
		return false
	})
	return inner
}

func holdsNoProjects(folder string) bool {
	return match.AnyWildcard(policy.FoldersWithoutSubprojects, folder)
}

func (in Invocation) hasBlindSpot(spot record.BlindSpot) bool {
	given := func(arg string) bool { return slices.Contains(in.Args, arg) }
	if len(spot.With) > 0 && !slices.ContainsFunc(spot.With, given) || slices.ContainsFunc(spot.Without, given) {
		return false
	}
	text := readText(filepath.Join(in.Dir, in.Runner.ProjectFiles[0]))
	return fits(text, spot.Matching, spot.Unless) && fits(text, spot.Also, "")
}

// within reports whether a path is a folder or lies in it. Both start at the root.
func within(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}
