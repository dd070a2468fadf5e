package testrun

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match"
)

// subprojects returns the folders below root that hold a project file, outer ones first.
func subprojects(root string) []string {
	if isPlainHome(root) {
		return nil
	}
	var found []string
	queue, budget := []string{"."}, policy.ProjectSearchEntries
	for ; len(queue) > 0 && budget > 0; queue = queue[1:] {
		folder := queue[0]
		entries, _ := os.ReadDir(filepath.Join(root, folder))
		budget -= len(entries)
		holds := func(names ...string) bool {
			return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return match.AnyWildcard(names, e.Name()) })
		}
		// Another repository, a Python environment and a cache are no part of the project.
		if folder != "." && holds(".git", "pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt") {
			continue
		}
		if folder != "." && holds(policy.ProjectFiles...) {
			found = append(found, folder)
		}
		for _, entry := range entries {
			below := path.Join(folder, entry.Name())
			if entry.IsDir() && !holdsNoProjects(entry.Name()) && strings.Count(below, "/") < policy.ProjectDepth {
				queue = append(queue, below)
			}
		}
	}
	for _, member := range goWorkMembers(root) {
		if !slices.Contains(found, member) {
			found = append(found, member)
		}
	}
	return found
}

// isPlainHome reports whether a folder is the user's home, and no repository. What lies below it is not one project,
// and may be a download whose tests nobody means to run.
func isPlainHome(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && disk.Resolve(home) == dir && !disk.Taken(filepath.Join(dir, ".git"))
}

// goWorkMembers returns the modules below root that its go.work uses.
func goWorkMembers(root string) []string {
	var members []string
	commentsAndReplacements := pattern(`//.*|.*=>.*`)
	text := commentsAndReplacements.ReplaceAllString(readText(filepath.Join(root, "go.work")), "")
	for _, word := range strings.Fields(text) {
		member := path.Clean(strings.Trim(word, `"()`))
		if member != "." && filepath.IsLocal(member) && len(glob(filepath.Join(root, member), "go.mod")) > 0 {
			members = append(members, member)
		}
	}
	return members
}

// holdsGoTests reports whether a module has a test file. It gives up, with true, in a very large one.
func holdsGoTests(dir string) bool {
	found, budget := false, policy.ProjectSearchEntries
	_ = filepath.WalkDir(dir, func(_ string, entry os.DirEntry, err error) error {
		budget--
		found = err == nil && strings.HasSuffix(entry.Name(), "_test.go") || budget == 0
		if found {
			return filepath.SkipAll
		}
		return nil
	})
	return found
}
