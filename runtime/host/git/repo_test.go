//go:build unix

package git

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"omh/runtime/host/git/gittest"
)

func TestDiscoverStartsNoProcess(t *testing.T) {
	tree := project(t)
	linked := filepath.Join(t.TempDir(), "linked")
	tree.Git("worktree", "add", "-b", "side", linked)
	commit := tree.Git("rev-parse", "HEAD")
	tree.Must(os.Mkdir(tree.Path("src/.git"), 0o755)) // An empty .git is no repository.
	t.Setenv("PATH", "")

	for dir, branch := range map[string]string{tree.Dir: "main", linked: "side"} {
		repo, err := Discover(filepath.Join(dir, "src"))
		tree.Must(err)
		head, err := repo.Head(t.Context())
		tree.Must(err)
		root, _ := realPath(dir)
		if repo.Root != root || repo.CommonDir != tree.Path(".git") || head != (Head{branch, commit}) {
			t.Errorf("%s: got %+v at %+v", dir, repo, head)
		}
	}
	if _, err := Discover(t.TempDir()); !errors.Is(err, ErrNotRepository) {
		t.Errorf("outside git: %v", err)
	}
}

func TestMovedRepositoryIsNamed(t *testing.T) {
	tree := project(t)
	tree.Write("src/.git", "gitdir: ../moved\n")
	if _, err := Discover(tree.Path("src")); err == nil || errors.Is(err, ErrNotRepository) {
		t.Errorf("got %v", err)
	}
}

func TestHead(t *testing.T) {
	tree := gittest.New(t)
	check := func(want Head) {
		t.Helper()
		if got, err := repoOf(tree).Head(t.Context()); err != nil || got != want {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	check(Head{Branch: "main"})
	commit := tree.Commit()
	tree.Git("pack-refs", "--all")
	check(Head{"main", commit})
	tree.Git("checkout", "--detach")
	check(Head{Commit: commit})
}
