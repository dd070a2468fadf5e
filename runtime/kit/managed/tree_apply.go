package managed

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"omh/runtime/kit/disk"
	"omh/runtime/kit/store"
)

// Apply brings the tree to the planned state and leaves what is Edited alone.
func (p *TreePlan) Apply() error { return p.apply(nil) }

// Force moves what is Edited into backupDir, which must be new and outside the
// root, and then brings the whole tree to the planned state.
func (p *TreePlan) Force(backupDir string) error {
	for _, name := range p.Edited {
		if err := move(p.abs(name), filepath.Join(backupDir, filepath.FromSlash(name))); err != nil {
			return err
		}
	}
	return p.apply(p.blocked)
}

func (p *TreePlan) apply(unblocked []string) error {
	if err := p.SaveOriginals(); err != nil {
		return err
	}
	// Merged files go before the manifest. If a kill comes in between, merging them again changes nothing.
	// The other way round, the old text would be taken for the user's edit of the new.
	for _, name := range p.Merge {
		if err := p.install(File{Path: name, Data: p.merged[name]}, true); err != nil {
			return err
		}
	}
	if len(p.Update)+len(p.Remove) > 0 || len(p.next.Files) > 0 && !maps.Equal(p.old.Files, p.next.Files) {
		if err := writeRecord(p.Manifest, p.next); err != nil {
			return err
		}
	}
	_ = os.Remove(p.Stage) // left by a kill
	if err := p.removeUnwanted(); err != nil {
		return err
	}
	for _, name := range slices.Concat(p.Create, p.Update, unblocked) {
		if err := p.install(p.files[name], false); err != nil {
			return err
		}
	}
	return nil
}

func (p *TreePlan) removeUnwanted() error {
	for _, name := range p.Remove {
		if err := store.Remove(p.abs(name)); err != nil {
			return err
		}
	}
	for _, name := range slices.Backward(p.known()) {
		if _, wanted := p.files[name]; !wanted {
			p.prune(path.Dir(name))
		}
	}
	if len(p.files) > 0 {
		return nil
	}
	if p.Originals != "" {
		if err := store.Remove(p.Originals); err != nil {
			return err
		}
	}
	return store.Remove(p.Manifest)
}

// install replaces a file in one rename, so that no reader sees half of it and a running binary
// keeps its old content. Only a file that holds the user's text needs to be durable.
func (t Tree) install(file File, durable bool) error {
	target := t.abs(file.Path)
	for _, dir := range []string{filepath.Dir(t.Stage), filepath.Dir(target)} {
		if err := os.MkdirAll(dir, 0o755); err != nil { // unlike omh's records, these are for other programs
			return err
		}
	}
	replacement := store.Replacement{Path: target, Durable: durable, CreateTemp: file.creator(t.Stage)}
	if replacement.Write(file) == nil {
		return nil
	}
	// The root is on another file system, or Windows is running the target.
	replacement.CreateTemp = file.creator(siblingTemp(target))
	if runtime.GOOS == "windows" {
		replacement.BeforeRename = func(string) error {
			_ = os.Rename(target, t.Stage+".old.tmp") // a running program can be renamed, but not replaced
			return nil
		}
	}
	return replacement.Write(file)
}

func isExecutable(info fs.FileInfo) bool {
	return runtime.GOOS == "windows" || info.Mode()&0o100 != 0
}

// prune removes dir and its parents, up to and including the root, for as long
// as they hold only litter.
func (p *TreePlan) prune(dir string) {
	for ; p.obstacle(dir) == ""; dir = path.Dir(dir) {
		if info, err := os.Lstat(p.abs(dir)); err == nil && !info.IsDir() {
			return // the root is a link that the user made
		}
		entries, _ := os.ReadDir(p.abs(dir))
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isLitter(e.Name()) }) {
			return
		}
		for _, entry := range entries {
			_ = os.RemoveAll(filepath.Join(p.abs(dir), entry.Name()))
		}
		if store.Remove(p.abs(dir)) != nil || dir == "." {
			return
		}
	}
}

// move renames a file, link or folder, or copies it to another file system.
func move(from, to string) error {
	if disk.Taken(to) {
		return &fs.PathError{Op: "back up to", Path: to, Err: fs.ErrExist}
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	info, err := os.Lstat(from)
	switch {
	case err != nil:
	case info.IsDir():
		err = os.CopyFS(to, os.DirFS(from))
	case info.Mode().IsRegular():
		err = store.Replacement{Path: to, Mode: info.Mode().Perm(), Durable: true}.Write(File{Source: from})
	default:
		var target string
		if target, err = os.Readlink(from); err == nil {
			err = os.Symlink(target, to)
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(from)
}
