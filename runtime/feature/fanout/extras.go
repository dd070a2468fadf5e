package fanout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match"
)

// includeFile names, in the syntax of .gitignore, the ignored files that every worktree of a project needs.
const includeFile = ".worktreeinclude"

// extras are what a project needs from the user's checkout, and no commit holds. Paths start at its root.
type extras struct {
	root string
	// packages are the folders of installed packages.
	packages []string
	// included are the files and folders that the includeFile names.
	included []string
	// pythonRoots are the folders from which Python imports the project's own code.
	pythonRoots []string
}

func findExtras(ctx context.Context, repo git.Repo) (*extras, error) {
	ignored, err := repo.Ignored(ctx)
	if err != nil {
		return nil, err
	}
	e := &extras{root: repo.Root}
	for _, name := range ignored {
		folder, isFolder := strings.CutSuffix(name, "/")
		if isFolder && match.AnyWildcard(policy.PackageFolders, path.Base(folder)) && !e.holds(folder) {
			e.packages = append(e.packages, folder)
		}
	}
	if disk.Exists(filepath.Join(repo.Root, includeFile)) {
		named, err := repo.UntrackedMatching(ctx, includeFile, e.packages)
		if err != nil {
			return nil, err
		}
		for _, name := range named {
			if slices.ContainsFunc(ignored, func(entry string) bool { return isAtOrBelow(name, entry) }) {
				e.included = append(e.included, strings.TrimSuffix(name, "/"))
			}
		}
	}
	e.pythonRoots, err = findPythonRoots(ctx, repo)
	return e, err
}

func isAtOrBelow(name, folder string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(folder, "/")+"/")
}

func (e *extras) all() []string { return slices.Concat(e.packages, e.included) }

func (e *extras) holds(name string) bool {
	return slices.ContainsFunc(e.all(), func(folder string) bool { return isAtOrBelow(name, folder) })
}

// copyTo puts the extras that a working tree lacks into it. Each is built in the staging folder and then
// moved, so none is ever there by half.
//
// One link to the user's whole folder would not do. A workspace member or an editable install leads back to the
// user's checkout, and checks would pass on that code in place of the unit's.
func (e *extras) copyTo(ctx context.Context, dir, staging string) error {
	for _, name := range e.all() {
		target := filepath.Join(dir, name)
		parent := filepath.Dir(target)
		isPackages := slices.Contains(e.packages, name)
		// A link that a unit committed must not lead a write outside.
		if disk.Taken(target) || !disk.Within(parent, dir) || isPackages && !disk.IsDir(parent) {
			continue
		}
		if err := e.copyOne(ctx, name, dir, staging); err != nil {
			return fmt.Errorf("copying %s: %w", filepath.Join(e.root, name), err)
		}
	}
	return nil
}

func (e *extras) copyOne(ctx context.Context, name, dir, staging string) (err error) {
	target := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(staging, 0o700), os.MkdirAll(filepath.Dir(target), 0o700)); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(staging, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temp)) }()
	staged := filepath.Join(temp, "copy")
	source := filepath.Join(e.root, name)
	isPackages := slices.Contains(e.packages, name)
	link := isPackages && mayLinkPackages(e.root, source)
	if err := copyTree(ctx, source, staged, newRelocation(e.root, dir), link); err != nil {
		return err
	}
	if isPackages { // The rule that ignores the folder may be uncommitted.
		rule := filepath.Join(staged, ".gitignore")
		if err := os.Remove(rule); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.WriteFile(rule, []byte("*\n"), 0o600); err != nil {
			return err
		}
	}
	return os.Rename(staged, target)
}

// redirect makes an environment lead to the code in dir, where it led to the user's checkout.
func (e *extras) redirect(variables []string, dir string) []string {
	const pythonPath = "PYTHONPATH="
	var roots []string
	for _, root := range e.pythonRoots {
		roots = append(roots, filepath.Join(dir, root))
	}
	var redirected []string
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		value = e.redirectPaths(value, dir)
		if name+"=" == pythonPath {
			roots = append([]string{value}, roots...)
		} else {
			redirected = append(redirected, name+"="+value)
		}
	}
	if len(roots) > 0 {
		redirected = append(redirected, pythonPath+strings.Join(roots, string(filepath.ListSeparator)))
	}
	return redirected
}

// redirectPaths changes each path in a list such as PATH that is in the user's checkout, and that dir has too.
func (e *extras) redirectPaths(list, dir string) string {
	const separator = string(filepath.ListSeparator)
	paths := strings.Split(list, separator)
	for i, p := range paths {
		name, inside := e.relative(p)
		if inside && disk.Exists(filepath.Join(dir, name)) && !disk.Same(p, os.Getenv("HOME")) {
			paths[i] = filepath.Join(dir, name)
		}
	}
	return strings.Join(paths, separator)
}

func (e *extras) relative(p string) (name string, inside bool) {
	if !filepath.IsAbs(p) {
		return "", false
	}
	name, err := filepath.Rel(e.root, disk.Resolve(p))
	return name, err == nil && filepath.IsLocal(name)
}
