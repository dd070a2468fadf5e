package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// A worktree of omh's gets the files of each submodule, but no repository for it. An executor could
// change the settings of such a repository, and git would follow them outside the sandbox. An index
// for each submodule, kept in the worktree's git directory, shows later whether its files were edited.

// A submodule is a folder of a worktree, given from the worktree's root, and the commit that belongs there.
type submodule struct{ folder, commit string }

// inSubmodule runs git on the files and the index of a submodule, or of the worktree itself for "".
func (w Worktree) inSubmodule(folder, gitDir string, args ...string) command {
	if folder == "" {
		return w.git(args...)
	}
	files := Worktree{Path: filepath.Join(w.Path, folder), GitDir: gitDir}
	return files.git(args...).config("core.sparseCheckout=false", "core.splitIndex=false").
		environ("GIT_INDEX_FILE=" + w.submoduleIndex(folder))
}

func (w Worktree) submoduleIndex(folder string) string {
	return filepath.Join(w.GitDir, "omh-submodule-"+codec.Digest(folder)[:16])
}

// submodulesIn lists the submodules of a submodule, or of the worktree itself for "".
func (w Worktree) submodulesIn(ctx context.Context, folder string) (found []submodule, err error) {
	if !disk.Taken(filepath.Join(w.Path, folder, ".gitmodules")) {
		return nil, nil
	}
	out, err := w.inSubmodule(folder, w.GitDir, "ls-files", "-z", "--stage").output(ctx)
	for _, record := range fields(out) { // <mode> <id> <stage>\t<path>
		if rest, isSubmodule := strings.CutPrefix(record, "160000 "); isSubmodule {
			commit, _, _ := strings.Cut(rest, " ")
			_, name, _ := strings.Cut(rest, "\t")
			found = append(found, submodule{path.Join(folder, name), commit})
		}
	}
	return found, err
}

// fillSubmodules takes the files from the user's checkout of each submodule, so it needs no network.
// One that the user has not checked out, or that lacks the commit, stays empty.
func (w Worktree) fillSubmodules(ctx context.Context, usersRoot, folder string) error {
	submodules, err := w.submodulesIn(ctx, folder)
	for _, s := range submodules {
		source, err := open(filepath.Join(usersRoot, s.folder))
		if err != nil {
			continue
		}
		if commit, _ := source.lookUp(ctx, s.commit); commit == "" {
			continue
		}
		if err := os.MkdirAll(filepath.Join(w.Path, s.folder), 0o700); err != nil {
			return err
		}
		read := []string{"read-tree", "--reset", "-u", "--no-recurse-submodules", s.commit}
		if err := w.inSubmodule(s.folder, source.GitDir, read...).run(ctx); err != nil {
			return err
		}
		if err := w.fillSubmodules(ctx, usersRoot, s.folder); err != nil {
			return err
		}
	}
	return err
}

// SubmoduleEdits lists the files that were changed or added in the submodules.
func (w Worktree) SubmoduleEdits(ctx context.Context) ([]string, error) {
	return w.submoduleEdits(ctx, "")
}

func (w Worktree) submoduleEdits(ctx context.Context, folder string) (edited []string, err error) {
	submodules, err := w.submodulesIn(ctx, folder)
	for _, s := range submodules {
		dir := filepath.Join(w.Path, s.folder)
		if !disk.IsDir(dir) {
			continue
		}
		if disk.Taken(filepath.Join(dir, ".git")) { // Someone made a repository there, which may hold commits.
			edited = append(edited, s.folder+"/.git")
			continue
		}
		list := w.inSubmodule(s.folder, w.GitDir, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
		out, err := list.output(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range fields(out) {
			if !InCache(name) {
				edited = append(edited, path.Join(s.folder, name))
			}
		}
		deeper, err := w.submoduleEdits(ctx, s.folder)
		if err != nil {
			return nil, err
		}
		edited = append(edited, deeper...)
	}
	return edited, err
}
