package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// errTooManyFiles means that a folder outside git is too large to have a fingerprint.
var errTooManyFiles = errors.New("too many files")

// projectAround guesses where a project outside git begins: at the nearest checks file, else at the
// nearest project file, else at dir. It stops below the user's home, and below a folder
// such as /tmp, where anyone could have declared a check.
func projectAround(dir string) string {
	home, _ := os.UserHomeDir()
	home = disk.Resolve(home)
	var project string
	for i, above := range Upward(dir, home) {
		if i > 0 && (above == home || isShared(above)) {
			break
		}
		if HoldsAny(above, ChecksFile) {
			return above
		}
		startsProject := func(r record.Runner) bool { return HoldsAny(above, r.ProjectFiles...) }
		if project == "" && slices.ContainsFunc(policy.Runners, startsProject) {
			project = above
		}
	}
	return cmp.Or(project, dir)
}

func isShared(dir string) bool {
	info, err := os.Stat(dir)
	return err != nil || info.Mode()&fs.ModeSticky != 0
}

// Upward lists dir and the folders above it, as far as top if that is one of them.
func Upward(dir, top string) []string {
	dirs := []string{dir}
	for dir != top && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// HoldsAny reports whether dir holds something of one of these names.
func HoldsAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return disk.Exists(filepath.Join(dir, name)) })
}

// readFolder takes the snapshot of a tree outside git, without Hermes' home, which can be large.
func (p Place) readFolder(hermesHome string) (git.Snapshot, error) {
	var paths []string
	seen := 0
	err := filepath.WalkDir(p.Root, func(path string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case seen > policy.FolderFiles:
			return errTooManyFiles
		case path == p.Root:
			return err
		case !entry.IsDir():
			paths = append(paths, path)
		case err != nil, path == hermesHome, isToolFolder(entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return git.Snapshot{}, err
	}
	ids := make(map[string]string, len(paths))
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && (info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0) {
			ids[p.Rel(path)] = identify(path, info)
		}
	}
	return git.Untracked(ids), nil
}

// identify hashes a file's mode and content or, when it is large, a link or unreadable, its stamp.
func identify(path string, info fs.FileInfo) string {
	if info.Mode().IsRegular() && info.Size() <= policy.FolderFileBytes {
		if content, err := os.ReadFile(path); err == nil {
			return codec.Digest(append(content, info.Mode().String()...))
		}
	}
	return codec.Digest(disk.Stamp(info))
}
