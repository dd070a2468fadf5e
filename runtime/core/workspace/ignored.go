package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"omh/generated/policy"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/env"
)

// Ignored lists the outermost files and folders that git ignores. A folder ends in a slash.
func (p Place) Ignored(r *env.Reader) ([]string, error) { return p.repo.Ignored(r.Context) }

// isFixture reports whether a file lies among the data of tests.
func isFixture(name string) bool {
	return testrun.RoleOf(path.Join(path.Dir(name), "data")) == testrun.RoleSupport
}

// addIgnored gives the copy what git ignores and tests may need: installed packages, generated files and local
// settings. What cannot be added is left out; the tests then fail there, which shows that the copy is of no use.
func (c *Copy) addIgnored() error {
	for _, name := range c.ignored {
		name = strings.TrimSuffix(name, "/")
		if c.Lacks(name) {
			continue
		}
		if _, err := c.files.Lstat(name); errors.Is(err, fs.ErrNotExist) && !c.holdsOwnFiles(name) {
			err := errors.Join(c.files.MkdirAll(path.Dir(name), 0o755), c.addIgnoredEntry(name))
			if errors.Is(err, syscall.ENOSPC) { // Half a file may mislead, where a missing one would not.
				return err
			}
		}
	}
	return c.reader.Context.Err()
}

// holdsOwnFiles reports whether a folder of the tree holds a home, or the copy itself.
func (c *Copy) holdsOwnFiles(name string) bool {
	return slices.ContainsFunc([]string{c.reader.Home.Root, c.reader.HermesHome, c.Root}, func(own string) bool {
		return strings.HasPrefix(own+string(filepath.Separator), c.from.Abs(name)+string(filepath.Separator))
	})
}

func (c *Copy) addIgnoredEntry(name string) error {
	source, base := c.from.Abs(name), path.Base(name)
	switch {
	case base == "node_modules":
		return c.linkPackages(name)
	case isNamed(name, policy.PrivateFiles), HoldsAny(source, "pyvenv.cfg"):
		return c.files.Symlink(source, name)
	case isToolFolder(base), git.InCache(name), HoldsAny(source, "CMakeCache.txt"), HoldsAny(source, ".git"):
		return nil // Some of these name the user's folder, and a build in the copy would write there.
	case isSmall(source):
		return c.copyTree(name)
	case isNamed(name, policy.OutputFolders):
		return nil
	default:
		return c.files.Symlink(source, name)
	}
}

// linkPackages links to each installed package. A member of the project's own workspace is itself a link into the
// tree, and so comes to lead into the copy. Tools keep their caches in hidden folders here, which are left out.
func (c *Copy) linkPackages(folder string) error {
	entries, err := os.ReadDir(c.from.Abs(folder))
	if err != nil {
		return err
	}
	err = c.files.Mkdir(folder, 0o755)
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case entry.Type()&fs.ModeSymlink != 0:
			err = errors.Join(err, c.copyLink(name))
		case entry.IsDir() && (entry.Name() == ".bin" || strings.HasPrefix(entry.Name(), "@")):
			err = errors.Join(err, c.linkPackages(name))
		case !entry.IsDir() || !isHidden(name) || isNamed(name, policy.HiddenPackageFolders):
			err = errors.Join(err, c.files.Symlink(c.from.Abs(name), name))
		}
	}
	return err
}

// isSmall reports whether a file or folder is quick to copy.
func isSmall(source string) bool {
	var files, size int64
	err := filepath.WalkDir(source, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		files++
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		if files > policy.CopiedIgnoredFiles || size > policy.CopiedIgnoredBytes {
			return errTooManyFiles
		}
		return nil
	})
	return err == nil
}

// copyTree keeps the times of the files. They are then older than the sources, so a build tool makes them again.
func (c *Copy) copyTree(top string) error {
	return filepath.WalkDir(c.from.Abs(top), func(source string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := c.from.Rel(source)
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case entry.IsDir() && git.InCache(name):
			return fs.SkipDir
		case entry.IsDir():
			return c.files.Mkdir(name, 0o755)
		case entry.Type()&fs.ModeSymlink != 0:
			return c.copyLink(name)
		case !entry.Type().IsRegular():
			return nil
		case isNamed(name, policy.PrivateFiles):
			return c.files.Symlink(source, name)
		}
		return errors.Join(
			copyFile(source, c.files, name, info.Mode().Perm()),
			c.files.Chtimes(name, time.Time{}, info.ModTime()),
		)
	})
}
