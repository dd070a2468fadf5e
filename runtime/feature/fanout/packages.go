package fanout

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/host/shell"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match"
)

// Checks run with the user's packages. The executor could have edited its own, and omh fetches none. So work
// that asks for other packages has no verdict until the user installs them: no executor can mend its failure,
// and a pass with the earlier version of a package shows nothing about the new one.

// A packageSearch looks for what some work asks for and its checks did not have.
type packageSearch struct {
	*dispatch
	// checkout is where the checks ran. They may have installed packages there themselves.
	checkout string
	worktree string
	// base is the user's commit, and commit the work.
	base, commit string
	// failed is true if a check failed, and missedPackage if its output reads as if a package was missing.
	failed, missedPackage bool
}

// requirePackages takes the verdict back from work whose packages are not installed, and says how to install them.
func (d *dispatch) requirePackages(job checkJob, output string, work *record.MeasuredWork) error {
	s := packageSearch{dispatch: d, checkout: d.checkoutPath(job.checkout), worktree: job.worktree}
	s.base, s.commit = cmp.Or(work.Onto, d.base), work.Commit
	s.failed = work.Reason == vocab.UnitReasonCheckFailed
	s.missedPackage = s.failed && slices.ContainsFunc(policy.MissingPackageCues, func(cue string) bool {
		return strings.Contains(output, cue)
	})
	changes, err := d.repo.ChangedFiles(d.w.Context, s.base, s.commit)
	if err != nil {
		return err
	}
	var steps []string
	for _, file := range pathsOf(changes) {
		if step := s.stepFor(file); step != "" {
			steps = goal.Union(steps, step)
		}
	}
	if slices.ContainsFunc(work.Checks, s.ranBeforeAnyInstall) {
		steps = []string{"Install the project's packages in your checkout, as with `npm install`."}
	}
	if len(steps) > 0 {
		work.Verification = vocab.UnitVerificationUnverified
		setReason(work, vocab.UnitReasonNeedsPackages, strings.Join(steps, " "))
	}
	return nil
}

// ranBeforeAnyInstall reports whether a check missed a program, in a Node project that is as it was cloned.
func (s packageSearch) ranBeforeAnyInstall(check record.CommandResult) bool {
	const commandNotFound = 127
	if check.ExitCode == nil || *check.ExitCode != commandNotFound {
		return false
	}
	folder := path.Clean(check.Directory)
	listed := nodeRequirements(s.fileAt(s.base, path.Join(folder, "package.json")))
	return len(listed) > 0 && len(s.nearest(folder, "node_modules")) == 0
}

// stepFor returns what the user must do because a file has changed, or "".
func (s packageSearch) stepFor(file string) string {
	folder, name := path.Dir(file), path.Base(file)
	switch {
	case !match.AnyWildcard(policy.PackageLists, name):
		return ""
	case path.Ext(name) == ".txt":
		return s.pythonStep(file, func(data []byte) []string { return strings.Split(string(data), "\n") })
	case isSample(folder):
		return ""
	case name == "package.json" || name == "package-lock.json":
		return s.nodeStep(folder)
	case name == "pyproject.toml":
		return s.pythonStep(file, pyprojectLines)
	case name == "go.mod" && s.missedPackage && s.worktree != "":
		// Go fetches modules by itself, once the work has their checksums. Those take a network too.
		return "Run `go mod tidy` in " + filepath.Join(s.worktree, folder) + "."
	case name != "go.mod" && s.missedPackage:
		return "In your checkout, install the packages that the work adds to " + file + "."
	}
	return ""
}

// fileAt returns nothing for a file that a commit does not have.
func (s packageSearch) fileAt(commit, file string) []byte {
	data, _ := s.repo.ReadFile(s.w.Context, commit, file)
	return data
}

// added returns the requirements that are new with the work.
func (s packageSearch) added(read func(commit string) []requirement) []requirement {
	before := read(s.base)
	return slices.DeleteFunc(read(s.commit), func(r requirement) bool { return slices.Contains(before, r) })
}

// lacksAny reports whether the checks ran without one of some requirements. The places are the folders of packages
// that omh knows of, and versionIn returns "" for a package that one does not hold.
func (s packageSearch) lacksAny(wanted []requirement, places []string, versionIn func(place, name string) string) bool {
	return slices.ContainsFunc(wanted, func(r requirement) bool {
		for _, place := range places {
			if version := versionIn(place, r.name); version != "" {
				return !r.allows(version)
			}
		}
		// Tests that pass do not need it. Without a known place, it may be installed where omh cannot see.
		return s.missedPackage || s.failed && len(places) > 0
	})
}

// nearest returns what matches some patterns in a folder of the checkout, and then in each folder above it.
func (s packageSearch) nearest(folder string, patterns ...string) (found []string) {
	files := os.DirFS(s.checkout)
	for ; ; folder = path.Dir(folder) {
		for _, pattern := range patterns {
			names, _ := fs.Glob(files, path.Join(folder, pattern))
			for _, name := range names {
				found = append(found, filepath.Join(s.checkout, name))
			}
		}
		if folder == path.Dir(folder) {
			return found
		}
	}
}

func (s packageSearch) nodeStep(folder string) string {
	listedAt := func(commit string) []requirement {
		return nodeRequirements(s.fileAt(commit, path.Join(folder, "package.json")))
	}
	wanted := s.added(func(commit string) []requirement {
		return lockedVersions(s.fileAt(commit, path.Join(folder, "package-lock.json")), listedAt(commit))
	})
	for _, r := range s.added(listedAt) {
		if !slices.ContainsFunc(wanted, func(locked requirement) bool { return locked.name == r.name }) {
			wanted = append(wanted, r)
		}
	}
	if !s.lacksAny(wanted, s.nearest(folder, "node_modules"), nodeVersion) {
		return ""
	}
	// The step names them all, because npm removes what an earlier install did not save.
	if len(s.nearest(folder, "pnpm-lock.yaml", "yarn.lock", "bun.lock*")) > 0 {
		return installStep(folder, "", wanted) // These cannot install a package and leave its list alone.
	}
	return installStep(folder, "npm install --no-save", wanted)
}

func nodeVersion(place, name string) string {
	var manifest struct {
		Version string `json:"version"`
	}
	data, _ := disk.Head(filepath.Join(place, name, "package.json"), policy.LentFileBytes)
	_ = json.Unmarshal(data, &manifest)
	return manifest.Version
}

func (s packageSearch) pythonStep(file string, linesOf func([]byte) []string) string {
	wanted := s.added(func(commit string) []requirement { return pythonRequirements(linesOf(s.fileAt(commit, file))) })
	folder := path.Dir(file)
	environments := s.nearest(folder, ".venv", "venv")
	installer := "pip install"
	if len(environments) > 0 {
		name, _ := filepath.Rel(s.checkout, environments[0])
		installer = shell.Join([]string{filepath.Join(name, "bin", "pip"), "install"})
		if !disk.Exists(filepath.Join(environments[0], "bin", "pip")) { // uv makes environments without it.
			installer = shell.Join([]string{"uv", "pip", "install", "--python", name})
		}
	} else if active := os.Getenv("VIRTUAL_ENV"); active != "" {
		environments = []string{active}
	} else if len(s.nearest(folder, "poetry.lock")) > 0 {
		installer = "poetry run pip install"
	}
	if !s.lacksAny(wanted, environments, pythonVersion) {
		return ""
	}
	return installStep(".", installer, wanted)
}

// pythonVersion goes by the name of the folder that an installer leaves, such as typing_extensions-4.9.0.dist-info.
func pythonVersion(environment, name string) string {
	plain := strings.NewReplacer("-", "_", ".", "_")
	for _, packages := range sitePackages {
		records, _ := filepath.Glob(filepath.Join(environment, packages, "*.dist-info"))
		for _, folder := range records {
			installed, version, _ := strings.Cut(strings.TrimSuffix(filepath.Base(folder), ".dist-info"), "-")
			if strings.EqualFold(plain.Replace(installed), plain.Replace(name)) {
				return version
			}
		}
	}
	return ""
}

// installStep words the step. Its command changes no file of the project, so nothing is in the way of a landing.
func installStep(folder, installer string, wanted []requirement) string {
	var arguments []string
	for _, r := range wanted {
		arguments = goal.Union(arguments, r.argument)
	}
	where := "your checkout"
	if folder != "." {
		where = folder + "/ of your checkout"
	}
	if installer == "" {
		return "Install " + strings.Join(arguments, " and ") + " in " + where + "."
	}
	return "Run `" + installer + " " + shell.Join(arguments) + "` in " + where + "."
}
