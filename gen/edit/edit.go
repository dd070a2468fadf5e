// Package edit changes the files of a spec. The change is made in memory first, so that it can be
// loaded and checked before anything is written.
package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"omh/runtime/kit/store"
)

// A Draft is the spec of a folder, with changes that are not on disk yet.
type Draft struct {
	Files fstest.MapFS

	root    string
	moves   [][2]string
	changed map[string]bool
}

// Open reads the spec below root, which need not exist.
func Open(root string) (*Draft, error) {
	d := &Draft{Files: fstest.MapFS{}, root: root, changed: map[string]bool{}}
	disk := os.DirFS(root)
	err := fs.WalkDir(disk, "spec", func(name string, entry fs.DirEntry, err error) error {
		if name == "spec" && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := fs.Stat(disk, name)
		if err != nil {
			return err
		}
		data, err := fs.ReadFile(disk, name)
		d.Files[name] = &fstest.MapFile{Data: data, Mode: info.Mode().Perm()}
		return err
	})
	return d, err
}

// Put sets the content of a file.
func (d *Draft) Put(name string, data []byte, executable bool) {
	mode := fs.FileMode(0o644)
	if executable {
		mode = 0o755
	}
	d.Files[name] = &fstest.MapFile{Data: data, Mode: mode}
	d.changed[name] = true
}

// Has reports whether there is a file or a folder with that name.
func (d *Draft) Has(name string) bool {
	_, err := d.Files.Stat(name)
	return err == nil
}

// Move renames a folder. Call it before changing any file in there.
func (d *Draft) Move(from, to string) error {
	if d.Has(to) {
		return fmt.Errorf("%s exists already; move it away, or choose another name", to)
	}
	for _, name := range slices.Collect(maps.Keys(d.Files)) {
		if inside, found := strings.CutPrefix(name, from+"/"); found {
			d.Files[to+"/"+inside] = d.Files[name]
			delete(d.Files, name)
		}
	}
	d.moves = append(d.moves, [2]string{from, to})
	return nil
}

// Save writes the changes, and returns the names of the files that it wrote.
func (d *Draft) Save() (written []string, err error) {
	for _, move := range d.moves {
		if err := os.Rename(filepath.Join(d.root, move[0]), filepath.Join(d.root, move[1])); err != nil {
			return nil, err
		}
	}
	written = slices.Sorted(maps.Keys(d.changed))
	for _, name := range written {
		path := filepath.Join(d.root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		file := store.Replacement{Path: path, Mode: d.Files[name].Mode}
		if err := file.Write(strings.NewReader(string(d.Files[name].Data))); err != nil {
			return nil, err
		}
	}
	return written, nil
}
