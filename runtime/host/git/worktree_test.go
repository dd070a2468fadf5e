//go:build unix

package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"omh/runtime/host/git/gittest"
	"omh/runtime/kit/disk"
)

func addWorktree(t *testing.T, tree gittest.Tree, name string) (Worktree, gittest.Tree) {
	t.Helper()
	w, err := repoOf(tree).AddWorktree(t.Context(), filepath.Join(t.TempDir(), name), ScratchPrefix+name, "main")
	tree.Must(err)
	return w, gittest.At(t, w.Path)
}

// commitFile returns a commit on top of main that writes one file.
func commitFile(t *testing.T, tree gittest.Tree, branch, name, content string) string {
	t.Helper()
	w, unit := addWorktree(t, tree, branch)
	unit.Write(name, content)
	commit, err := repoOf(tree).CommitWorktree(t.Context(), w, "Write "+name)
	tree.Must(err)
	return commit
}

func TestCommitFromOutside(t *testing.T) {
	tree := project(t)
	repo, base := repoOf(tree), tree.Git("rev-parse", "HEAD")
	marker := filepath.Join(t.TempDir(), "hook-ran")
	hooks := []string{"post-checkout", "pre-commit", "post-commit", "reference-transaction", "post-index-change"}
	for _, hook := range hooks {
		tree.Must(os.WriteFile(tree.Path(".git/hooks/"+hook), []byte("#!/bin/sh\ntouch "+marker), 0o755))
	}
	tree.Git("config", "commit.gpgSign", "true")

	w, unit := addWorktree(t, tree, "unit")
	if snapshot(t, unit).Fingerprint() != snapshot(t, tree).Fingerprint() {
		t.Error("a fresh worktree differs from its base")
	}
	if commit, err := repo.CommitWorktree(t.Context(), w, "Nothing"); err != nil || commit != base {
		t.Errorf("with no change: %s, %v", commit, err)
	}
	unit.Git("-c", "core.hooksPath=/dev/null", "update-index", "--assume-unchanged", "a.txt")
	unit.Write("a.txt", "edited")
	unit.Write(oddName, "new")
	unit.Remove("src")
	unit.Write(".git", "gitdir: "+repo.GitDir)
	commit, err := repo.CommitWorktree(t.Context(), w, "Work")
	tree.Must(err)

	changes, err := repo.ChangedFiles(t.Context(), base, commit)
	if want := "added " + oddName + ", modified a.txt, deleted src/b.txt"; err != nil || describe(changes) != want {
		t.Errorf("got %q, %v", describe(changes), err)
	}
	if disk.Taken(marker) {
		t.Error("a hook ran")
	}
	untouched := tree.Git("rev-parse", "HEAD") == base && tree.Git("status", "--short") == ""
	if tree.Git("rev-parse", w.Branch) != commit || !untouched {
		t.Error("the commit is not on the scratch branch alone")
	}
}

func TestAddWorktreeAgainKeepsWork(t *testing.T) {
	tree := project(t)
	repo := repoOf(tree)
	w, unit := addWorktree(t, tree, "unit")
	unit.Write("a.txt", "mine")
	again, err := repo.AddWorktree(t.Context(), w.Path, w.Branch, "main")
	if data, _ := os.ReadFile(unit.Path("a.txt")); err != nil || again != w || string(data) != "mine" {
		t.Errorf("got %+v, %v, %q", again, err, data)
	}
	if _, err := repo.AddWorktree(t.Context(), w.Path, "omh/other", "main"); err == nil {
		t.Error("another branch's worktree was taken over")
	}

	half := filepath.Join(t.TempDir(), "half")
	tree.Git("worktree", "add", "--no-checkout", "-b", "omh/half", half)
	_, err = repo.AddWorktree(t.Context(), half, "omh/half", "main")
	if err != nil || !disk.Taken(filepath.Join(half, "a.txt")) {
		t.Errorf("an interrupted checkout was not finished: %v", err)
	}
}

func TestConcurrentWorktrees(t *testing.T) {
	repo, dir := repoOf(project(t)), t.TempDir()
	var units sync.WaitGroup
	for i := range 12 {
		units.Go(func() {
			path := filepath.Join(dir, fmt.Sprint(i), "tree")
			w, err := repo.AddWorktree(t.Context(), path, fmt.Sprint("omh/", i), "main")
			if err == nil {
				err = w.Remove(t.Context(), os.RemoveAll)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	units.Wait()
}

func TestRemoveKeepsUnsavedWork(t *testing.T) {
	for want, work := range map[string]func(gittest.Tree){
		"new": func(unit gittest.Tree) { unit.Git("config", "status.showUntrackedFiles", "no"); unit.Write("new", "") },
		"a.txt": func(unit gittest.Tree) {
			unit.Git("update-index", "--assume-unchanged", "a.txt")
			unit.Write("a.txt", "")
		},
		"HEAD": func(unit gittest.Tree) { unit.Git("checkout", "--detach"); unit.Commit() },
		"lib/parse.py": func(unit gittest.Tree) {
			unit.Write("lib/.gitignore", "*\n")
			unit.Write("lib/parse.py", "def parse(): ...\n")
			unit.Write("lib/parse.so", "\x7fELF\x00")
			unit.Write("lib/node_modules/left/index.js", "")
		},
	} {
		tree := project(t)
		w, unit := addWorktree(t, tree, "unit")
		work(unit)
		err := RemoveWorktreeAt(t.Context(), w.Path)
		if !strings.Contains(fmt.Sprint(err), "unsaved work ("+want+")") || !disk.Taken(w.Path) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestRemoveCleanWorktree(t *testing.T) {
	tree := project(t)
	clean, unit := addWorktree(t, tree, "clean")
	unit.Write("build.log", "ignored")
	unit.Write("src/__pycache__/b.pyc", "a cache")
	deleted, unit := addWorktree(t, tree, "deleted")
	unit.Remove(".")
	for _, w := range []Worktree{clean, clean, deleted} {
		err := w.Remove(t.Context(), os.RemoveAll)
		if err != nil || disk.Taken(w.Path) || disk.Taken(w.GitDir) {
			t.Errorf("%s: %v", w.Branch, err)
		}
	}
	if got := tree.Git("branch", "--list", "omh/*"); len(strings.Fields(got)) != 2 {
		t.Errorf("branches left: %q", got)
	}
}

func TestACopyOfTheUsersIgnoredFileIsNoWork(t *testing.T) {
	tree := project(t)
	tree.Write(".git/info/exclude", ".env\n")
	tree.Write(".env", "MODE=test\n")
	w, unit := addWorktree(t, tree, "unit")
	for content, want := range map[string][]string{"MODE=test\n": nil, "MODE=mine\n": {".env"}} {
		unit.Write(".env", content)
		if got, err := UnsavedWork(t.Context(), w.Path); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
}

func TestAWorktreeWhoseRepositoryCannotBeAskedIsKept(t *testing.T) {
	tree := project(t)
	w, unit := addWorktree(t, tree, "unit")
	if got := WorktreesIn(filepath.Dir(w.Path)); !slices.Equal(got, []string{w.Path}) {
		t.Errorf("found %v", got)
	}
	for _, target := range []string{"nowhere", repoOf(tree).GitDir} {
		unit.Write(".git", "gitdir: "+target)
		if err := RemoveWorktreeAt(t.Context(), w.Path); err == nil || !disk.Taken(w.Path) {
			t.Errorf("%s: got %v", target, err)
		}
	}
}

func TestSubmodulesAreFilledAndTheirEditsKept(t *testing.T) {
	tree, library := project(t), project(t)
	tree.Git("-c", "protocol.file.allow=always", "submodule", "add", repoOf(library).Root, "lib")
	tree.Commit()
	w, unit := addWorktree(t, tree, "unit")
	if got, err := w.unsavedWork(t.Context()); err != nil || got != nil || !disk.Taken(unit.Path("lib/src/b.txt")) {
		t.Errorf("a fresh worktree lacks the submodule's files, or holds %v, %v", got, err)
	}
	unit.Write("lib/a.txt", "edited")
	if got, err := w.unsavedWork(t.Context()); err != nil || !slices.Equal(got, []string{"lib/a.txt"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestACheckoutIsUsedAgain(t *testing.T) {
	tree := project(t)
	repo, path := repoOf(tree), filepath.Join(t.TempDir(), "checkout")
	tree.Must(repo.Checkout(t.Context(), path, commitFile(t, tree, "one", "one.txt", "1")))
	checkout := gittest.At(t, path)
	for _, name := range []string{"a.txt", "build.log", "new/file", "packages/kept"} {
		checkout.Write(name, "from a check")
	}
	tree.Must(repo.Checkout(t.Context(), path, commitFile(t, tree, "two", "two.txt", "2"), "packages"))
	if got := checkout.Git("status", "--short", "--ignored"); got != "?? packages/" {
		t.Errorf("it holds %q", got)
	}
	if disk.Taken(checkout.Path("one.txt")) || !disk.Taken(checkout.Path("two.txt")) {
		t.Error("it is not at the second commit")
	}
}

func TestAnOlderGitMergesInACheckout(t *testing.T) {
	tree := project(t)
	repo := repoOf(tree)
	one := commitFile(t, tree, "one", "a.txt", "1\n")
	for name, want := range map[string][]string{"c.txt": nil, "a.txt": {"a.txt"}} {
		merged, conflicts, err := repo.mergeInCheckout(t.Context(), one, commitFile(t, tree, name, name, "2\n"))
		tree.Must(err)
		text := tree.Git("show", merged+":a.txt")
		if !slices.Equal(conflicts, want) || strings.Contains(text, "<<<<<<<") != (want != nil) {
			t.Errorf("%s: conflicts in %v, and a.txt is %q", name, conflicts, text)
		}
	}
	if listed := tree.Git("worktree", "list"); strings.Contains(listed, "omh-merge") {
		t.Errorf("a checkout is left:\n%s", listed)
	}
}

func TestMerge(t *testing.T) {
	tree := project(t)
	repo := repoOf(tree)
	one, two := commitFile(t, tree, "one", "a.txt", "1"), commitFile(t, tree, "two", "c.txt", "2")
	clash := commitFile(t, tree, "clash", "a.txt", "3")
	tree.Write("a.txt", "the user's edit")
	checkout := snapshot(t, tree).Fingerprint()

	merged, _, err := repo.Combine(t.Context(), "main", one, two, one)
	tree.Must(errors.Join(err, repo.SetBranch(t.Context(), "omh/all", merged)))
	changes, _ := repo.ChangedFiles(t.Context(), "main", merged)
	if describe(changes) != "modified a.txt, added c.txt" {
		t.Errorf("merged %q", describe(changes))
	}
	if _, conflicts, err := repo.Combine(t.Context(), merged, clash); !slices.Equal(conflicts, []string{"a.txt"}) {
		t.Errorf("got %v, %v", conflicts, err)
	}
	for _, branch := range []string{"main", "omh/one"} {
		if repo.SetBranch(t.Context(), branch, two) == nil {
			t.Errorf("the checked-out branch %s was moved", branch)
		}
	}
	if tree.Git("rev-parse", "omh/all") != merged || snapshot(t, tree).Fingerprint() != checkout {
		t.Error("a failed merge left a trace")
	}
}

func TestReadFile(t *testing.T) {
	tree := project(t)
	tree.Must(os.Symlink("src/b.txt", tree.Path("link")))
	tree.Commit()
	tree.Write("src/b.txt", "edited")
	repo := repoOf(tree)
	for _, path := range []string{"src/b.txt", "link"} {
		if data, err := repo.ReadFile(t.Context(), "main", path); err != nil || string(data) != "two\n" {
			t.Errorf("%s: got %q, %v", path, data, err)
		}
	}
	if _, err := repo.ReadFile(t.Context(), "main", "absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("absent file: %v", err)
	}
	for revision, path := range map[string]string{"main": "src", "no-such-branch": "a.txt", "--help": "a.txt"} {
		if _, err := repo.ReadFile(t.Context(), revision, path); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s at %s: %v", path, revision, err)
		}
	}
}

func TestAWorktreeThatGitOnlyBeganToAddIsCleared(t *testing.T) {
	tree, dir := project(t), t.TempDir()
	repo, path := repoOf(tree), filepath.Join(dir, "half")
	theirs := filepath.Join(t.TempDir(), "unmounted")
	tree.Git("worktree", "add", theirs)
	tree.Must(os.RemoveAll(theirs))
	tree.Git("worktree", "add", "--no-checkout", "--lock", "-b", "omh/half", path)
	tree.Write(".git/worktrees/half/HEAD", strings.Repeat("0", 40)+"\n")

	repo.Recover(dir, "omh/")
	_, err := repo.AddWorktree(t.Context(), path, "omh/half", "main")
	if err != nil || !disk.Taken(filepath.Join(path, "a.txt")) || !disk.Taken(tree.Path(".git/worktrees/unmounted")) {
		t.Errorf("got %v, and\n%s", err, tree.Git("worktree", "list"))
	}
}
