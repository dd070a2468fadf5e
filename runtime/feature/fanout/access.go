package fanout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/proc"
)

// environment returns the listed variables. Names match in any case: Windows has no case, and
// proxies are set in both.
func environment(executor *record.HeadlessExecutor, extra []string) []string {
	allowed := slices.Concat(extra, policy.UnitVariables)
	if executor != nil {
		allowed = append(allowed, executor.Variables...)
	}
	return slices.DeleteFunc(proc.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return !slices.ContainsFunc(allowed, func(pattern string) bool { return matches(strings.ToUpper(pattern), name) })
	})
}

// sharedPlaces returns the listed places that exist, less any that would open a protected folder.
func sharedPlaces(executor *record.HeadlessExecutor, protected ...string) (places []string) {
	for _, row := range policy.WritablePlaces {
		path := firstSet(row.Paths)
		if path == "" || row.Executor != "" && (executor == nil || executor.Executor != row.Executor) {
			continue
		}
		opens := func(dir string) bool { return disk.Within(dir, path) || disk.Within(path, dir) }
		if !disk.Exists(path) && row.Program != "" && installed(row.Program) && !slices.ContainsFunc(protected, opens) {
			_ = os.MkdirAll(path, 0o700) // Without it, the program says what it lacks.
		}
		var err error
		if path, err = filepath.EvalSymlinks(path); err == nil && !slices.ContainsFunc(protected, opens) {
			places = append(places, path)
		}
	}
	return places
}

// firstSet expands the first path that starts with a variable which names an absolute path.
func firstSet(paths []string) string {
	for _, path := range paths {
		name, rest, _ := strings.Cut(strings.TrimPrefix(path, "$"), "/")
		value := os.Getenv(name)
		if name == "CACHE" {
			value, _ = os.UserCacheDir()
		}
		if first := filepath.SplitList(value); len(first) > 0 && filepath.IsAbs(first[0]) {
			return filepath.Join(first[0], rest)
		}
	}
	return ""
}
