package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"omh/generated/policy"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
)

// followLinks makes a snapshot depend on what lies behind its symbolic links, where it does not hold that itself.
func (p Place) followLinks(files git.Snapshot) git.Snapshot {
	var followed []git.File
	for f := range files.All() {
		if !f.IsLink() || isToolFolder(path.Base(f.Path)) {
			continue
		}
		target, err := filepath.EvalSymlinks(p.Abs(f.Path))
		if err != nil {
			continue
		}
		inside := p.Rel(target)
		if _, held := files.Find(inside); held || inside == "." || files.Holds(inside) {
			continue
		}
		f.OnDisk = p.identifyTarget(target)
		followed = append(followed, f)
	}
	return files.With(followed...)
}

// identifyTarget hashes a file, or the source and data files of a folder. Other files there may be logs that change
// all the time.
func (p Place) identifyTarget(target string) string {
	var ids strings.Builder
	seen := 0
	_ = filepath.WalkDir(target, func(name string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case err != nil:
		case seen > policy.LinkedFolderFiles:
			return fs.SkipAll
		case entry.IsDir() && name != target && (name == p.Root || isHidden(name) || isToolFolder(entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && (name == target || isInput(filepath.ToSlash(name[len(target):]))):
			if info, err := os.Lstat(name); err == nil {
				ids.WriteString(name[len(target):] + identify(name, info))
			}
		}
		return nil
	})
	return codec.Digest(ids.String())
}

func isHidden(name string) bool { return strings.HasPrefix(filepath.Base(name), ".") }
