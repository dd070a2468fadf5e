package fanout

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omh/runtime/core/goal"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match"
)

// sitePackages are the patterns for where a Python environment keeps its packages.
var sitePackages = []string{"lib/python*/*-packages", "Lib/site-packages"}

// findPythonRoots returns the folders of a checkout from which Python imports the project's code. An
// environment outside the repository may hold an editable install, which leads to the user's checkout.
// A unit gets its own version of these folders as PYTHONPATH, which Python searches first.
func findPythonRoots(ctx context.Context, repo git.Repo) ([]string, error) {
	manifests, err := repo.TrackedNamed(ctx, "pyproject.toml", "setup.py")
	if err != nil || len(manifests) == 0 {
		return nil, err
	}
	roots := editableInstalls(repo.Root)
	// The environments of tools such as Poetry cannot be found without running them.
	for _, manifest := range manifests {
		project := path.Dir(manifest)
		source := path.Join(project, "src")
		switch {
		case isSample(project):
		case project == ".":
			roots = append(roots, project, source)
		case disk.IsDir(filepath.Join(repo.Root, source)):
			roots = append(roots, source)
		default:
			roots = append(roots, project)
		}
	}
	return goal.Union(nil, roots...), nil
}

// isSample reports whether a project lies among tests or examples, where its modules could hide real ones.
func isSample(project string) bool {
	return slices.ContainsFunc(strings.Split(project, "/"), func(folder string) bool {
		return match.AnyWildcard([]string{"test*", "example*", "fixture*", "sample*", "template*", "docs"}, folder)
	})
}

// editableInstalls reads which folders of a checkout the Python environments in use import from.
func editableInstalls(root string) (folders []string) {
	// A .pth file has a folder on a line. A finder of setuptools names each package's own folder, in quotes.
	mention := regexp.MustCompile(regexp.QuoteMeta(root) + `(?:[/\\]([^'"\r\n]*))?(['"\r\n]|$)`)
	for _, file := range editableFiles() {
		const searched = 64 << 10
		text, _ := disk.Head(file, searched)
		for _, match := range mention.FindAllStringSubmatch(string(text), -1) {
			folder := filepath.Clean(match[1])
			if strings.HasSuffix(file, ".py") {
				if !disk.Exists(filepath.Join(root, folder, "__init__.py")) {
					continue
				}
				folder = filepath.Dir(folder)
			}
			if !disk.Exists(filepath.Join(root, folder, "__init__.py")) { // It is no package's inside.
				folders = append(folders, filepath.ToSlash(folder))
			}
		}
	}
	return folders
}

func editableFiles() (files []string) {
	home, _ := os.UserHomeDir()
	prefixes := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), filepath.Join(home, ".local")}
	for _, program := range []string{"python", "python3", "pytest"} {
		if found, err := exec.LookPath(program); err == nil {
			prefixes = append(prefixes, filepath.Dir(filepath.Dir(found)))
		}
	}
	slices.Sort(prefixes)
	for _, prefix := range slices.Compact(prefixes) {
		if prefix == "" {
			continue
		}
		for _, packages := range sitePackages {
			for _, name := range []string{"*.pth", "__editable__*.py"} {
				found, _ := filepath.Glob(filepath.Join(prefix, packages, name))
				files = append(files, found...)
			}
		}
	}
	return files
}
