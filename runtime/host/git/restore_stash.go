package git

import (
	"cmp"
	"os"
	"slices"

	"omh/runtime/kit/disk"
)

const stashMessage = "omh: what the way back replaced"

// stash commits what the restoration replaces, in the form of `git stash --include-untracked`: a commit of the
// tracked files, whose parents are HEAD, the index and the untracked files. It returns "" if nothing is replaced.
func (j *restoration) stash(now Head, deleted []string) (string, error) {
	var taken []string
	if out := j.swap.path(outgoing); disk.Exists(out) {
		var err error
		if taken, err = filesBelow(out, "."); err != nil {
			return "", err
		}
	}
	s := &stasher{restoration: j, index: j.swap.path("stash-index"), parent: cmp.Or(now.Commit, j.head.Commit)}
	tracked := s.readIndex()
	staged := s.git("write-tree")
	if len(taken) == 0 && staged == s.savedTree() {
		return "", s.err
	}
	var changed, untracked []string
	for _, path := range taken {
		if _, isTracked := slices.BinarySearch(tracked, path); isTracked {
			changed = append(changed, path)
		} else {
			untracked = append(untracked, path)
		}
	}
	s.update(deleted, "--force-remove")
	s.update(changed, "--add", "--replace")
	files := s.git("write-tree")

	parents := []string{"-p", s.parent, "-p", s.commitTree(staged, "-p", s.parent)}
	if len(untracked) > 0 {
		s.git("read-tree", "--empty")
		s.update(untracked, "--add")
		parents = append(parents, "-p", s.commitTree(s.git("write-tree")))
	}
	commit := s.commitTree(files, parents...)
	return commit, s.err
}

// A stasher runs git on an index of its own. After its first error it does nothing.
type stasher struct {
	*restoration
	index  string
	parent string // the commit that the stash is made on
	err    error
}

func (s *stasher) run(c command) (out string) {
	if s.err == nil {
		out, s.err = c.line(s.ctx)
	}
	return out
}

func (s *stasher) git(args ...string) string { return s.run(s.withIndex(s.index, args...)) }

// readIndex starts from what is staged now, less any private file that was added. It returns the paths, sorted.
func (s *stasher) readIndex() []string {
	s.err = s.copyIndex(s.index)
	tree, err := s.withIndex(s.index, "write-tree").line(s.ctx)
	if err != nil {
		tree = s.parent // a conflict has no tree, and its sides are in the files
	}
	_ = os.Remove(s.index) // a new index has no entry that git is told to overlook
	s.git("read-tree", tree)
	added := s.paths("diff-index", "--cached", "--name-only", "--diff-filter=A", "-z", s.parent)
	s.update(slices.DeleteFunc(added, func(path string) bool {
		return !s.isApart(path) && !s.private.Uncommitted(path)
	}), "--force-remove")
	return s.paths("ls-files", "-z")
}

func (s *stasher) paths(args ...string) []string {
	if s.err != nil {
		return nil
	}
	out, err := s.withIndex(s.index, args...).output(s.ctx)
	s.err = err
	return fields(out)
}

// savedTree returns the tree of the saved index, or "" if that holds a conflict.
func (s *stasher) savedTree() string {
	tree, _ := s.savedGit("write-tree").line(s.ctx)
	return tree
}

// update changes some entries of the index. It reads their content from the files that were taken out.
func (s *stasher) update(paths []string, how ...string) {
	if len(paths) == 0 || s.err != nil {
		return
	}
	from := s.swap.path(outgoing)
	s.err = os.MkdirAll(from, 0o700)
	c := s.withIndex(s.index, slices.Concat([]string{"update-index"}, how, []string{"-z", "--stdin"})...)
	c.dir = from
	c.options = append(c.options, "--git-dir", s.GitDir, "--work-tree", from)
	s.run(c.input(zeroEnded(paths)))
}

func (s *stasher) commitTree(tree string, parents ...string) string {
	args := slices.Concat([]string{"commit-tree", "--no-gpg-sign", "-m", stashMessage}, parents, []string{tree})
	return s.run(s.Repo.git(args...).config("user.name=omh", "user.email=omh@localhost"))
}
