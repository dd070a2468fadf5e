package git

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/runtime/kit/disk"
	"omh/runtime/kit/proc"
)

// FastForward moves the user's branch and checkout on to a commit. Git refuses, and changes nothing, if that
// would overwrite an uncommitted edit, an untracked file or an ignored one.
//
// Git writes the files, then the index, and then moves the branch. So that it gets through all three, it works on if
// omh is killed, and started is told its process. If it fails on the way, call [Repo.UndoFastForward].
func (r Repo) FastForward(ctx context.Context, commit string, started func(proc.Identity) error) error {
	_, err := asUser(ctx, proc.Command{Dir: r.Root, Detached: true, Started: started},
		"merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore",
		"--no-verify-signatures", commit)
	return err
}

// An Edit is a path at which the index or the working tree differs from HEAD.
type Edit struct {
	Path string
	// Staged says that the index differs.
	Staged bool
}

// EditsAt lists the uncommitted edits at or below some paths, with the untracked and the ignored files.
// It looks at no other file.
func (r Repo) EditsAt(ctx context.Context, paths []string) (edits []Edit, err error) {
	const perCommand = 100 // Windows takes a command line of 32 KiB.
	for some := range slices.Chunk(paths, perCommand) {
		status := []string{"status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", "--ignored", "--"}
		out, err := r.git(append(status, some...)...).output(ctx)
		if err != nil {
			return nil, err
		}
		for _, entry := range fields(out) {
			staged := entry[0] != ' ' && entry[0] != '?' && entry[0] != '!'
			edits = append(edits, Edit{Path: entry[len("XY "):], Staged: staged})
		}
	}
	return edits, nil
}

// UndoFastForward puts back what git wrote for a fast-forward to a commit that it did not finish. It changes only
// the files and the index entries that are as that commit has them, so what the user has edited since stays.
// It can be repeated, and it needs no more room on the disk than the files had before.
func (r Repo) UndoFastForward(ctx context.Context, commit string) error {
	brought, err := r.stillToBring(ctx, commit)
	if err != nil || len(brought) == 0 {
		return err
	}
	written, staged, err := r.tracesOf(ctx, commit, brought)
	if err != nil || len(written) == 0 {
		return err
	}
	if lock := filepath.Join(r.GitDir, "index.lock"); disk.Taken(lock) {
		return fmt.Errorf("git seems to be at work here; wait for it, or remove %s", lock)
	}
	for _, path := range written {
		if brought[path] != Deleted && r.isWrittenFrom(ctx, commit, path) {
			if err := os.Remove(filepath.Join(r.Root, path)); err != nil {
				return err
			}
			removeEmptyFolders(r.Root, path)
		}
	}
	if len(staged) > 0 {
		reset := r.git("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD")
		if err := reset.input(zeroEnded(staged)).run(ctx); err != nil {
			return err
		}
	}
	missing := slices.DeleteFunc(written, func(path string) bool {
		return brought[path] == Added || disk.Taken(filepath.Join(r.Root, path)) || inTheWay(r.Root, path) != ""
	})
	if len(missing) == 0 {
		return nil
	}
	return r.git("checkout-index", "-z", "--stdin").input(zeroEnded(missing)).run(ctx)
}

// stillToBring returns how a commit changes each path, less the paths that HEAD has changed since the two parted.
func (r Repo) stillToBring(ctx context.Context, commit string) (map[string]ChangeKind, error) {
	if found, err := r.lookUp(ctx, commit); found == "" { // Git has collected it as garbage.
		return nil, err
	}
	base, err := r.git("merge-base", "HEAD", commit).optionalLine(ctx)
	if base == "" {
		return nil, err
	}
	theirs, err := r.ChangedFiles(ctx, base, commit)
	if err != nil {
		return nil, err
	}
	brought := map[string]ChangeKind{}
	for _, change := range theirs {
		brought[change.Path] = change.Kind
	}
	ours, err := r.ChangedFiles(ctx, base, "HEAD")
	for _, change := range ours {
		delete(brought, change.Path)
	}
	return brought, err
}

// tracesOf returns the paths that git may have written on its way to a commit, and those of them that it has staged.
func (r Repo) tracesOf(
	ctx context.Context, commit string, brought map[string]ChangeKind,
) (written, staged []string, err error) {
	edits, err := r.EditsAt(ctx, slices.Sorted(maps.Keys(brought)))
	if err != nil {
		return nil, nil, err
	}
	out, err := r.git("diff-index", "--cached", "-z", "--name-only", "--no-renames", commit, "--").output(ctx)
	unlikeCommit := fields(out)
	for _, edit := range edits {
		_, isBrought := brought[edit.Path]
		_, isUnlike := slices.BinarySearch(unlikeCommit, edit.Path)
		if !isBrought || edit.Staged && isUnlike { // The user has staged something of their own.
			continue
		}
		written = append(written, edit.Path)
		if edit.Staged {
			staged = append(staged, edit.Path)
		}
	}
	slices.Sort(written)
	return slices.Compact(written), staged, err
}

// isWrittenFrom reports whether a file is as a commit has it, or is what a full disk leaves of that: its first blocks.
func (r Repo) isWrittenFrom(ctx context.Context, commit, path string) bool {
	const block = 512
	file := filepath.Join(r.Root, path)
	info, err := os.Lstat(file)
	if err != nil || !isFile(file) {
		return false
	}
	whole, err := r.git("cat-file", "--filters", commit+":"+path).output(ctx)
	if err != nil || info.Size() > int64(len(whole)) {
		return false
	}
	data, err := readFileOrLink(file, info)
	return err == nil && strings.HasPrefix(whole, string(data)) && (len(data) == len(whole) || len(data)%block == 0)
}

// removeEmptyFolders removes the folders above a path of a working tree that hold nothing.
func removeEmptyFolders(root, path string) {
	dir := filepath.Dir(path)
	for dir != "." && os.Remove(filepath.Join(root, dir)) == nil {
		dir = filepath.Dir(dir)
	}
}
