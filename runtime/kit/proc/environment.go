package proc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// markerPrefix starts the name of the variable by which the descendants of one program are known.
// The name differs for each run, so a program that is started by several omh in turn carries the markers of all.
const markerPrefix = "OMH_PROCESS_"

// repositoryVariables tie git to one repository. Git sets them for its hooks, and a test that inherited them would
// work on the user's repository when it means one of its own. See `git rev-parse --local-env-vars`.
// GIT_CONFIG_COUNT stays: it holds settings of the user or of CI, such as safe.directory.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_DIR",
	"GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE",
	"GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_REFERENCE_BACKEND",
	"GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// makeLevel is set when make has started omh. With it, a check's own make would speak as a nested one.
const makeLevel = "MAKELEVEL"

// Environ returns omh's environment without git's repository variables and make's level.
// Build a program's environment from this.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == makeLevel || slices.Contains(repositoryVariables, strings.ToUpper(name))
	})
}

// environmentOf returns a command's environment. Its PWD names the command's folder, as make and node trust it.
func environmentOf(c Command) []string {
	environment := slices.Clone(c.Env)
	if c.Env == nil {
		environment = Environ()
	}
	if dir, err := filepath.Abs(c.Dir); err == nil && c.Dir != "" {
		environment = append(environment, "PWD="+dir) // The last value of a name counts.
	}
	return environment
}
