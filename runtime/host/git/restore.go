package git

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/runtime/kit/disk"
)

// Restored says what Restore did.
type Restored struct {
	Head Head
	// Stash is the commit that holds the files that were replaced or removed. It is empty if there were none.
	Stash string
	// Changed counts the files that were written or removed.
	Changed int
	// LeftAlone names what is new since the edits were saved, and is private or another repository.
	LeftAlone []string
}

// Restore brings the working tree, the index and HEAD back to how SaveEdits found them. What it replaces or
// removes goes into a new entry of git's stash, and no branch moves. After an error, all is as it was before.
//
// Nothing is written in place. The old content is prepared beside the files, and then swapped in by renaming,
// which can be undone.
func (r Repo) Restore(ctx context.Context, archive string, private Private) (*Restored, error) {
	saved, err := zip.OpenReader(archive)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", archive, err)
	}
	defer func() { _ = saved.Close() }()
	job := &restoration{Repo: r, ctx: ctx, private: private}
	if err := job.read(&saved.Reader); err != nil {
		return nil, err
	}
	// This is the lock that git takes, so no git command changes the index meanwhile.
	lock := filepath.Join(r.GitDir, "index.lock")
	file, err := os.OpenFile(lock, os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("git seems to be at work here: %w; wait for it, or remove that file", err)
	}
	_ = file.Close()
	if job.swap, err = newSwap(r.Root); err != nil {
		return nil, errors.Join(err, os.Remove(lock))
	}
	if err := job.run(lock); err != nil {
		return nil, errors.Join(err, job.swap.undo(), os.Remove(lock))
	}
	job.swap.finish()
	job.endOperations()
	return &job.result, nil
}

// A restoration is one run of Restore.
type restoration struct {
	Repo
	ctx     context.Context
	private Private
	swap    *swap
	result  Restored

	// What was saved.
	head    Head
	members map[string]*zip.File
	files   map[string]*zip.File // by path
	absent  []string
	apart   []string // sorted
}

func (j *restoration) read(saved *zip.Reader) error {
	j.members, j.files = map[string]*zip.File{}, map[string]*zip.File{}
	for _, member := range saved.File {
		if path, isFile := strings.CutPrefix(member.Name, savedFiles); isFile {
			j.files[path] = member
		} else {
			j.members[member.Name] = member
		}
	}
	lists := map[string][]string{}
	for _, name := range []string{savedHead, savedAbsent, savedApart} {
		data, err := readMember(j.members[name])
		if err != nil {
			return err
		}
		lists[name] = fields(string(data))
	}
	head := lists[savedHead]
	if len(head) != 3 || !isObjectID(head[0]) {
		return errors.New("the saved edits are damaged")
	}
	if head[2] != j.worktreeName() {
		return errors.New("the edits were saved in another working tree of this repository; run this there")
	}
	j.head = Head{Commit: head[0], Branch: head[1]}
	j.absent, j.apart = lists[savedAbsent], lists[savedApart]
	return nil
}

func readMember(member *zip.File) ([]byte, error) {
	if member == nil {
		return nil, errors.New("the saved edits are damaged")
	}
	in, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	var out bytes.Buffer
	_, err = out.ReadFrom(in)
	return out.Bytes(), err
}

// isApart reports whether a path must stay as it is now, whatever git says of it.
func (j *restoration) isApart(path string) bool {
	for at := range len(path) + 1 {
		if at < len(path) && (at == 0 || path[at-1] != '/') {
			continue
		}
		if _, found := slices.BinarySearch(j.apart, path[:at]); found {
			return true
		}
	}
	return j.private.Always(path)
}

func (j *restoration) run(lock string) error {
	now, err := j.Head(j.ctx)
	if err != nil {
		return err
	}
	deleted, err := j.git("ls-files", "--deleted", "-z").output(j.ctx)
	if err != nil {
		return err
	}
	if err := j.unpackIndex(); err != nil {
		return err
	}
	wanted, err := j.prepareFiles()
	if err != nil {
		return err
	}
	if err := j.replaceFiles(wanted); err != nil {
		return err
	}
	if err := j.removeNewFiles(); err != nil {
		return err
	}
	if j.result.Stash, err = j.stash(now, fields(deleted)); err != nil {
		return err
	}
	j.result.Changed = j.swap.changed()
	return j.commit(lock)
}

// savedGit returns a command that works with the saved index.
func (j *restoration) savedGit(args ...string) command {
	return j.withIndex(j.swap.path("index"), args...)
}

func (j *restoration) replaceFiles(wanted []string) error {
	for _, path := range j.absent {
		if isWorktreePath(path) && inTheWay(j.Root, path) == "" && isFile(filepath.Join(j.Root, path)) {
			if err := j.swap.takeOut(path); err != nil {
				return err
			}
		}
	}
	for _, path := range wanted {
		if err := j.makeRoom(path); err != nil {
			return err
		}
		if err := j.swap.putIn(path); err != nil {
			return err
		}
	}
	return nil
}

// makeRoom takes out whatever is at a path, or in the place of one of its folders.
func (j *restoration) makeRoom(path string) error {
	occupant := inTheWay(j.Root, path)
	if occupant == "" && !disk.Taken(filepath.Join(j.Root, path)) {
		return nil
	} else if occupant == "" {
		occupant = path
	}
	inside, err := filesBelow(j.Root, occupant)
	if err != nil {
		return err
	}
	for _, other := range inside {
		if other != path && (!isWorktreePath(other) || j.isApart(other) || j.private.Uncommitted(other)) {
			return fmt.Errorf("%s is in the way of %s, and omh does not move it; move it, then try again", other, path)
		}
	}
	return j.swap.takeOut(occupant)
}

// removeNewFiles runs once the old ignore rules are back. A new .gitignore may hide more files until it is gone
// itself, so it looks until it finds no more.
func (j *restoration) removeNewFiles() error {
	for {
		listed, err := j.savedGit("ls-files", "--others", "--exclude-standard", "-z").output(j.ctx)
		if err != nil {
			return err
		}
		before := j.swap.changed()
		j.result.LeftAlone = nil
		for _, path := range fields(listed) {
			switch {
			case j.swap.owns(path) || j.files[path] != nil || j.isApart(path):
			case strings.HasSuffix(path, "/") || j.private.Uncommitted(path):
				j.result.LeftAlone = append(j.result.LeftAlone, path)
			default:
				if err := j.swap.takeOut(path); err != nil {
					return err
				}
			}
		}
		if j.swap.changed() == before {
			return nil
		}
	}
}

// commit makes the restoration final. HEAD returns to its branch if that is still at the commit.
func (j *restoration) commit(lock string) error {
	if err := j.refresh(); err != nil {
		return err
	}
	index, err := os.ReadFile(j.swap.path("index"))
	if err != nil {
		return err
	}
	if err := os.WriteFile(lock, index, 0o600); err != nil {
		return err
	}
	if j.result.Stash != "" {
		if err := j.git("stash", "store", "--message", stashMessage, j.result.Stash).run(j.ctx); err != nil {
			return err
		}
	}
	const reason = "omh: the way back"
	move := j.git("update-ref", "-m", reason, "--no-deref", "HEAD", j.head.Commit)
	j.result.Head = Head{Commit: j.head.Commit}
	if j.canReturnToBranch() {
		move = j.git("symbolic-ref", "-m", reason, "HEAD", branchPrefix+j.head.Branch)
		j.result.Head = j.head
	}
	if err := move.run(j.ctx); err != nil {
		return err
	}
	return os.Rename(lock, filepath.Join(j.GitDir, "index"))
}

func (j *restoration) canReturnToBranch() bool {
	if j.head.Branch == "" {
		return false
	}
	const format = "--format=%(objectname) %(worktreepath)"
	found, err := j.git("for-each-ref", format, branchPrefix+j.head.Branch).line(j.ctx)
	tip, checkedOutIn, _ := strings.Cut(found, " ")
	return err == nil && tip == j.head.Commit && (checkedOutIn == "" || disk.Same(checkedOutIn, j.Root))
}

// operationsUnderWay returns the git commands that have begun here and wait to be continued.
func (r Repo) operationsUnderWay() (commands []string) {
	for _, marker := range [][2]string{
		{"MERGE_HEAD", "merge"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if disk.Taken(filepath.Join(r.GitDir, marker[0])) {
			commands = append(commands, marker[1])
		}
	}
	return commands
}

// endOperations forgets a merge or rebase that began after the edits were saved. The user's next commit would
// conclude it otherwise. It changes no file, and if it fails, git status tells the user.
func (j *restoration) endOperations() {
	if j.members[savedMerging] != nil {
		return
	}
	for _, name := range j.operationsUnderWay() {
		_ = j.git(name, "--quit").run(j.ctx)
	}
}
