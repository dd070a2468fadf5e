package fanout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/disk"
)

// lendPackages copies the user's installed packages, which no commit holds, into a cell's folder.
// A link to them would not do: a workspace member or an editable install leads back to the user's
// checkout, and checks would pass on that code in place of the unit's.
func (d *dispatch) lendPackages(c *cell) error {
	ignored, err := d.ignored()
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.dir) // A link that a unit committed cannot lead a write outside.
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	l := loan{from: d.repo.Root, to: root, mention: regexp.MustCompile(regexp.QuoteMeta(d.repo.Root) + `([/\\'"\r\n]|$)`)}
	for _, folder := range ignored {
		theirs, ours := filepath.Join(l.from, folder), filepath.Join(c.dir, folder)
		if !matchesAny(policy.PackageFolders, filepath.Base(folder)) || !disk.IsDir(filepath.Dir(ours)) {
			continue
		}
		for i, variable := range c.env { // such as the PATH of an active virtual environment
			c.env[i] = strings.ReplaceAll(variable, theirs, ours)
		}
		if disk.Taken(ours) {
			continue
		}
		err := fs.WalkDir(os.DirFS(l.from), folder, func(name string, entry fs.DirEntry, err error) error {
			if err = errors.Join(err, d.w.Context.Err()); err == nil {
				err = l.copy(name, entry)
			}
			if err == nil && name == folder { // The rule that ignores it may be uncommitted.
				err = root.WriteFile(folder+"/.gitignore", []byte("*\n"), 0o600)
			}
			return err
		})
		if err != nil {
			return errors.Join(fmt.Errorf("copying %s: %w", theirs, err), root.RemoveAll(folder))
		}
	}
	// An environment outside the repository may hold an editable install too, and this comes before it.
	if workspace.HoldsAny(c.dir, "pyproject.toml", "setup.py") && !slices.ContainsFunc(c.env, func(v string) bool { return strings.HasPrefix(v, "PYTHONPATH=") }) {
		c.env = append(c.env, "PYTHONPATH="+c.dir+string(filepath.ListSeparator)+filepath.Join(c.dir, "src"))
	}
	return nil
}

// A loan copies files from one checkout to another, and makes what led to the first lead to the second.
type loan struct {
	from    string
	to      *os.Root
	mention *regexp.Regexp // of from
}

func (l loan) relocate(text string) string {
	return l.mention.ReplaceAllString(text, strings.ReplaceAll(l.to.Name(), "$", "$$")+"${1}")
}

func (l loan) copy(name string, entry fs.DirEntry) error {
	source := filepath.Join(l.from, name)
	info, err := entry.Info()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return l.to.Mkdir(name, 0o700)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(source)
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(source), target)
		}
		return errors.Join(err, l.to.Symlink(l.relocate(target), name))
	case !info.Mode().IsRegular(), entry.Name() == ".gitignore", info.Size() > policy.LentFileBytes && l.to.Symlink(source, name) == nil:
		return nil
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if matchesAny(policy.RelocatedFiles, name) && utf8.Valid(data) {
		return l.to.WriteFile(name, []byte(l.relocate(string(data))), info.Mode().Perm())
	}
	// With another time, Python would compile each module again.
	return errors.Join(l.to.WriteFile(name, data, info.Mode().Perm()), l.to.Chtimes(name, time.Time{}, info.ModTime()))
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}
