package workspace

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Copying 100,000 files takes far longer than the tests of one package. So in the copy of a large tree, a large folder
// in which no mix differs is at first only a stand-in: a folder that has a dead link for each of its entries. The
// system notes when a folder is listed or a link is followed. A run that did either shows nothing, and is made again
// with the real files.

// largeFolder is how many files a folder must hold to get a stand-in.
const largeFolder = 500

// makeStandIn makes a folder with dead links, and marks them all as never read.
func makeStandIn(dir string, names []string) error {
	err := os.MkdirAll(dir, 0o755)
	for _, name := range names {
		link := filepath.Join(dir, name)
		err = errors.Join(err, os.Symlink("not-copied-yet", link), markUnread(link))
	}
	return errors.Join(err, markUnread(dir))
}

func wasTouched(dir string, names []string) bool {
	wasFollowed := func(name string) bool { return wasRead(filepath.Join(dir, name)) }
	return wasRead(dir) || slices.ContainsFunc(names, wasFollowed)
}

// notesReading reports whether the file system of a folder notes both kinds of reading. Some are mounted not to.
func notesReading(dir string) bool {
	trial, names := filepath.Join(dir, ".omh-trial"), []string{"entry"}
	defer func() { _ = os.RemoveAll(trial) }()
	if makeStandIn(trial, names) != nil || wasTouched(trial, names) {
		return false
	}
	_, _ = os.ReadDir(trial)
	_, _ = os.Stat(filepath.Join(trial, names[0], "file"))
	return wasRead(trial) && wasRead(filepath.Join(trial, names[0]))
}

// standInAbove returns the folder with a stand-in in which a path lies, or "".
func (c *Copy) standInAbove(name string) string {
	for dir := path.Dir(name); dir != "." && len(c.standIns) > 0; dir = path.Dir(dir) {
		if _, found := c.standIns[dir]; found {
			return dir
		}
	}
	return ""
}

// Lacks reports whether a file lies behind a stand-in, so that no run has read it.
func (c *Copy) Lacks(name string) bool { return c.standInAbove(name) != "" }

// open gives a folder its real files. With sparing, the large folders in it get stand-ins.
func (c *Copy) open(folder string, sparing bool) error {
	prefix := ""
	if folder != "." {
		prefix = folder + "/"
		delete(c.standIns, folder)
		if err := c.files.RemoveAll(folder); err != nil {
			return err
		}
	}
	var names []string
	sizes := map[string]int{}
	for f := range c.holds.Files.All() {
		if rest, isInside := strings.CutPrefix(f.Path, prefix); isInside {
			names = append(names, f.Path)
			top, _, _ := strings.Cut(rest, "/")
			sizes[top]++
		}
	}
	for top, size := range sizes {
		if !sparing || size < largeFolder {
			continue
		}
		entries, err := os.ReadDir(c.from.Abs(prefix + top))
		if err != nil {
			continue // Only an earlier version has it.
		}
		for _, entry := range entries {
			c.standIns[prefix+top] = append(c.standIns[prefix+top], entry.Name())
		}
		if err := makeStandIn(filepath.Join(c.Root, prefix+top), c.standIns[prefix+top]); err != nil {
			return err
		}
	}
	return errors.Join(c.write(slices.DeleteFunc(names, c.Lacks)), c.addIgnored())
}

// Reach gives the copy the real folders above some paths.
func (c *Copy) Reach(names ...string) error {
	for _, name := range names {
		for c.spoilt == nil && c.Lacks(name) {
			c.spoilt = c.open(c.standInAbove(name), true)
		}
	}
	return c.spoilt
}

// Complete replaces every stand-in.
func (c *Copy) Complete() error { return c.openAll(slices.Collect(maps.Keys(c.standIns))) }

func (c *Copy) openAll(folders []string) error {
	for _, folder := range folders {
		if c.spoilt == nil {
			c.spoilt = c.open(folder, false)
		}
	}
	return c.spoilt
}

// FillMissed replaces the stand-ins that a run has touched, and reports whether there were any.
// The second time it replaces all, so that no check runs more than three times for it.
func (c *Copy) FillMissed() (missed bool, err error) {
	var touched []string
	for folder, names := range c.standIns {
		if wasTouched(filepath.Join(c.Root, folder), names) {
			touched = append(touched, folder)
		}
	}
	switch {
	case len(touched) == 0:
		return false, nil
	case c.missedBefore:
		return true, c.Complete()
	default:
		c.missedBefore = true
		return true, c.openAll(touched)
	}
}
