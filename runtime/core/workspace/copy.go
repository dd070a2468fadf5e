package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// A Mix is a set of files that may come from several versions of a tree.
type Mix struct {
	Files git.Snapshot
	// Written is the content of those of the files that no version holds, by path.
	Written map[string][]byte
}

// A Copy is a scratch copy of a working tree, in which commands can run without touching the user's files.
type Copy struct {
	// Root has the same last name as the root of the tree.
	Root string

	from    *Version
	reader  *env.Reader
	scratch *proc.Scratch
	// files refuses a write that a link would lead out of the copy.
	files *os.Root
	holds Mix
	// spoilt says why a write failed. What the copy holds is not known after that.
	spoilt error
	// written counts the files that were written.
	written int
	// ignored lists the outermost files and folders of the tree that no version holds.
	ignored []string

	// standIns holds the entries of each folder that has a stand-in. See standins.go.
	standIns     map[string][]string
	missedBefore bool
}

// Copy copies the version, with the ignored files that its tests may need, to the system's temporary folder.
// The caller must call [Copy.Remove].
func (v *Version) Copy(r *env.Reader) (*Copy, error) {
	scratch, err := proc.ClaimScratch("")
	if err != nil {
		return nil, err
	}
	c := &Copy{Root: filepath.Join(scratch.Dir, filepath.Base(v.Root)), from: v, reader: r, scratch: scratch}
	if err := c.fill(); err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

func (c *Copy) fill() (err error) {
	if err := os.MkdirAll(c.Root, 0o700); err != nil {
		return err
	}
	if c.files, err = os.OpenRoot(c.Root); err != nil {
		return err
	}
	if err := c.from.repo.Imitate(c.reader.Context, c.Root); err != nil {
		return err
	}
	if c.ignored, err = c.from.Ignored(c.reader); err != nil {
		return err
	}
	c.ignored = append(c.ignored, c.from.memory.Byproducts...)
	c.holds, c.standIns = Mix{Files: c.from.Files}, map[string][]string{}
	return c.open(".", c.from.Files.Len() > manyFiles && notesReading(c.Root))
}

// manyFiles is how many files make a copy large: a person would notice the time to write or delete them.
const manyFiles = 5000

// Remove deletes the copy. Nobody waits for a large one to go.
func (c *Copy) Remove() {
	if c.files != nil {
		_ = c.files.Close()
	}
	if c.written > manyFiles {
		c.scratch.ReleaseInBackground()
	} else {
		c.scratch.Release()
	}
}

// Hold makes the copy hold a mix. It rewrites only the files that differ from the mix before.
// After one failure it always fails.
func (c *Copy) Hold(mix Mix) error {
	if c.spoilt == nil {
		c.spoilt = c.rewrite(mix)
	}
	return c.spoilt
}

func (c *Copy) rewrite(mix Mix) error {
	differing := git.Paths(git.Diff(c.holds.Files, mix.Files))
	differing = slices.AppendSeq(differing, maps.Keys(c.holds.Written))
	differing = slices.AppendSeq(differing, maps.Keys(mix.Written))
	slices.Sort(differing)
	differing = slices.Compact(differing)
	if err := c.Reach(differing...); err != nil {
		return err
	}
	for _, name := range differing {
		if _, held := c.holds.Files.Find(name); held {
			if err := c.remove(name); err != nil {
				return err
			}
		}
	}
	c.holds = mix
	return c.write(differing)
}

// write writes those of some files that the mix holds.
func (c *Copy) write(names []string) error {
	c.written += len(names)
	var inGit []git.File
	folders := map[string][]copiedFile{}
	for _, name := range names {
		f, wanted := c.holds.Files.Find(name)
		if !wanted {
			continue
		}
		file := copiedFile{File: f, source: c.from.sourceOf(c.reader.Home, f)}
		file.content, file.isWritten = c.holds.Written[name]
		if file.source == "" && !file.isWritten && !f.IsSubmodule() {
			inGit = append(inGit, f)
		} else {
			folders[path.Dir(name)] = append(folders[path.Dir(name)], file)
		}
	}
	// Creating files is most of the time, and a system creates them side by side only in different folders.
	writers, ctx := errgroup.WithContext(c.reader.Context)
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		writers.Go(func() error { return c.writeFolder(ctx, folder, folders[folder]) })
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	return c.from.repo.Export(c.reader.Context, inGit, c.Root)
}

// A copiedFile gets its content from a source on the disk, unless it is written.
type copiedFile struct {
	git.File
	source    string
	content   []byte
	isWritten bool
}

func (c *Copy) writeFolder(ctx context.Context, name string, files []copiedFile) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := c.files.MkdirAll(name, 0o755); err != nil {
		return err
	}
	folder, err := c.files.OpenRoot(name)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	for _, f := range files {
		switch err = ctx.Err(); {
		case err != nil, f.IsSubmodule():
		case f.isWritten:
			err = folder.WriteFile(path.Base(f.Path), f.content, permissionsOf(f.File))
		case f.IsLink():
			err = c.copyLink(f.Path)
		default:
			err = copyFile(f.source, folder, path.Base(f.Path), permissionsOf(f.File))
		}
		// A file that has gone meanwhile makes the evidence stale in any case.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func permissionsOf(f git.File) fs.FileMode {
	if f.IsExecutable() {
		return 0o755
	}
	return 0o644
}

// remove deletes a file, and the folders that it leaves empty.
func (c *Copy) remove(name string) error {
	if err := c.files.RemoveAll(name); err != nil && !errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	dir := path.Dir(name)
	for dir != "." && c.files.Remove(dir) == nil {
		dir = path.Dir(dir)
	}
	return nil
}

func copyFile(source string, folder *os.Root, name string, permissions fs.FileMode) error {
	from, err := disk.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, permissions)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// copyLink copies a link of the tree. One that leads to a place in the tree leads to that place in the copy.
func (c *Copy) copyLink(name string) error {
	link := c.from.Abs(name)
	text, err := os.Readlink(link)
	if err != nil {
		return err
	}
	target := text
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	switch inside := c.from.Rel(target); {
	case inside == "":
		text = target
	case filepath.IsAbs(text):
		text = filepath.Join(c.Root, inside)
	}
	return c.files.Symlink(text, name)
}

// Relocate rewrites the paths in an argument or a variable that lead into the tree, if the copy has them too.
func (c *Copy) Relocate(text string) string {
	const endOfPath = " \t\n\"';,&|" + string(filepath.ListSeparator)
	parts := strings.Split(text, c.from.Root)
	relocated := parts[0]
	for _, after := range parts[1:] {
		rest := after
		if end := strings.IndexAny(after, endOfPath); end >= 0 {
			rest = after[:end]
		}
		if rest == "" || os.IsPathSeparator(rest[0]) && disk.Taken(c.Root+rest) {
			relocated += c.Root + after
		} else {
			relocated += c.from.Root + after
		}
	}
	return relocated
}

// Environ adapts an environment to the copy, so that tools read the copy's code and write nothing of the user's.
func (c *Copy) Environ(variables []string) []string {
	var (
		adapted     []string
		pythonPaths []string
	)
	for _, variable := range variables {
		variable = c.Relocate(variable)
		if paths, isPython := strings.CutPrefix(variable, "PYTHONPATH="); isPython {
			pythonPaths = filepath.SplitList(paths)
		} else {
			adapted = append(adapted, variable)
		}
	}
	if pythonPaths = append(pythonPaths, c.pythonProjects()...); len(pythonPaths) > 0 {
		adapted = append(adapted, "PYTHONPATH="+strings.Join(pythonPaths, string(filepath.ListSeparator)))
	}
	if os.Getenv("CARGO_TARGET_DIR") != "" {
		// Cargo would take what it built from the copy for a build of the user's files.
		adapted = append(adapted, "CARGO_TARGET_DIR="+filepath.Join(c.Root, "target"))
	}
	return append(adapted,
		"PYTHONDONTWRITEBYTECODE=1", // Python takes two versions of a file for one if their size and second are equal.
		"UV_NO_SYNC=1",              // uv would point the user's environment at the copy.
	)
}

// pythonProjects returns the folders from which the copy's Python packages are imported. On PYTHONPATH they come
// before an editable install, which leads to the user's files.
func (c *Copy) pythonProjects() (folders []string) {
	for f := range c.holds.Files.All() {
		if name := path.Base(f.Path); name != "pyproject.toml" && name != "setup.py" || isFixture(f.Path) {
			continue
		}
		folder := filepath.Join(c.Root, path.Dir(f.Path))
		if src := filepath.Join(folder, "src"); disk.IsDir(src) && !HoldsAny(src, "__init__.py") {
			folder = src
		}
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}
