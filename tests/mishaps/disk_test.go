//go:build unix

package mishaps

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// A disk is all that lies below one folder, by path.
type disk map[string]file

type file struct {
	mode     fs.FileMode
	size     int64
	modified time.Time
	data     []byte // or a link's target
}

func (f file) same(other file) bool {
	return f.mode == other.mode &&
		(f.mode.IsDir() || f.mode&fs.ModeSymlink != 0 || f.size == other.size && f.modified.Equal(other.modified))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scan reads only the files that differ from the known ones.
func scan(t *testing.T, root string, known disk) disk {
	t.Helper()
	found := disk{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		f := file{mode: info.Mode(), size: info.Size(), modified: info.ModTime()}
		switch old, ok := known[path]; {
		case ok && old.same(f):
			f.data = old.data
		case f.mode.IsRegular():
			f.data, err = os.ReadFile(path)
		case f.mode&fs.ModeSymlink != 0:
			var target string
			target, err = os.Readlink(path)
			f.data = []byte(target)
		}
		found[path] = f
		return err
	}))
	return found
}

// differences returns the paths that were added, removed or written, each folder before its content.
func (d disk) differences(other disk) (paths []string) {
	for path, f := range d {
		if o, ok := other[path]; !ok || !f.same(o) {
			paths = append(paths, path)
		}
	}
	for path := range other {
		if _, ok := d[path]; !ok {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// restore puts back what d holds.
func (d disk) restore(t *testing.T, now disk) {
	t.Helper()
	for _, path := range d.differences(now) {
		f, wanted := d[path]
		if !f.mode.IsDir() {
			must(t, os.RemoveAll(path))
		}
		switch {
		case !wanted:
		case f.mode.IsDir():
			must(t, os.MkdirAll(path, f.mode.Perm()))
			must(t, os.Chmod(path, f.mode.Perm()))
		case f.mode&fs.ModeSymlink != 0:
			must(t, os.Symlink(string(f.data), path))
		default:
			must(t, os.WriteFile(path, f.data, f.mode.Perm()))
			must(t, os.Chtimes(path, f.modified, f.modified))
		}
	}
}
