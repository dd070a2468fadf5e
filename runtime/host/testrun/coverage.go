package testrun

import (
	"path"
	"slices"
	"strings"

	"omh/generated/record"
)

// Files reports whether a working tree holds a file that matches. Paths start at the root of the tree.
type Files func(matches func(path string) bool) bool

// LeavesOutTests reports whether a project has tests that a recognised command does not reach: beyond the folder
// that it was given, or in other members of its workspace. dir is the command's folder, from the root of the tree.
// files is nil when the files of the tree are not known.
func (in Invocation) LeavesOutTests(dir string, files Files) bool {
	if in.Suite != "" {
		return files == nil || files(func(file string) bool {
			isTest := func(pattern string) bool { matches, _ := path.Match(pattern, path.Base(file)); return matches }
			return within(file, dir) && !within(file, path.Join(dir, in.Suite)) && slices.ContainsFunc(in.Runner.TestFiles, isTest)
		})
	}
	return in.Runner.WorkspaceSign != "" && !slices.ContainsFunc(in.Args, func(arg string) bool { return lists(in.Runner.WorkspaceNeeds, arg) }) &&
		shows(in.Dir, record.CheckHint{Files: in.Runner.ProjectFiles, Matching: in.Runner.WorkspaceSign})
}

// within reports whether a path is a folder or lies in it. Both start at the root.
func within(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}
