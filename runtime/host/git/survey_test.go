//go:build unix

package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"omh/generated/policy"
	"omh/runtime/host/git/gittest"
)

// A surveyor reads a tree as omh does, with the survey that it stored last.
type surveyor struct {
	t      *testing.T
	tree   gittest.Tree
	stored []byte
}

func newSurveyor(t *testing.T, tree gittest.Tree) *surveyor {
	marker, ok := openMarker(tree.Dir)
	if !ok {
		t.Skip("this file system gives no marks")
	}
	marker.close()
	s := &surveyor{t: t, tree: tree}
	settle()
	if s.read(); s.stored == nil {
		t.Fatal("a tree at rest got no survey")
	}
	return s
}

func settle() { time.Sleep(60 * time.Millisecond) }

func (s *surveyor) read() Snapshot {
	s.t.Helper()
	snapshot, survey, err := repoOf(s.tree).QuickSnapshot(s.t.Context(), s.stored)
	s.tree.Must(err)
	if survey != nil {
		s.stored = survey
	}
	return snapshot
}

// agreesWithGit allows one difference: a file that was touched may no longer be known as staged.
func (s *surveyor) agreesWithGit(story ...string) {
	s.t.Helper()
	got, want := s.read(), snapshot(s.t, s.tree)
	same := func(a, b File) bool {
		a.Staged = b.Staged
		return a == b
	}
	if !slices.EqualFunc(got.files, want.files, same) || !slices.Equal(got.sparse, want.sparse) {
		s.t.Fatalf("after %s\n got %+v\nwant %+v", strings.Join(story, "; "), got, want)
	}
}

func TestASurveyShowsEditsWithoutGit(t *testing.T) {
	tree := project(t)
	tree.Write("src/debug.log", "ignored")
	tree.Write("draft", "one")
	tree.Must(syscall.Mkfifo(tree.Path("src/pipe"), 0o600))
	s := newSurveyor(t, tree)
	before := s.read()

	// The size and the time of writing stay as they were.
	info, err := os.Stat(tree.Path("a.txt"))
	tree.Must(err)
	tree.Write("a.txt", "uno\n")
	tree.Must(os.Chtimes(tree.Path("a.txt"), info.ModTime(), info.ModTime()))
	// Editors save by renaming.
	tree.Write("src/b.new", "dos\n")
	tree.Must(os.Rename(tree.Path("src/b.new"), tree.Path("src/b.txt")))
	tree.Remove("draft")

	t.Setenv("PATH", "")
	if got := describe(Diff(before, s.read())); got != "modified a.txt, deleted draft, modified src/b.txt" {
		t.Errorf("got %q", got)
	}
}

func TestASurveyFollowsTheUsersOwnRules(t *testing.T) {
	home := gittest.At(t, t.TempDir())
	tree := project(t)
	t.Setenv("HOME", home.Dir)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", home.Path("config"))
	for _, name := range []string{"one", "two", "three", "four"} {
		tree.Write(name, name)
	}
	s := newSurveyor(t, tree)
	for _, file := range [][2]string{
		{".config/git/ignore", "one"},
		{"config", "[core]\nexcludesFile = ~/first\n"},
		{"first", "two"},
		{"second", "three"},
		{"config", "[core]\nexcludesFile = ~/second\nautocrlf = true\n"},
		{"second", "four"},
	} {
		home.Write(file[0], file[1])
		settle()
		s.agreesWithGit(file[:]...)
	}
}

func TestASurveyFollowsRareChanges(t *testing.T) {
	// Each case prepares a tree and a folder beside it, and returns the change.
	for name, prepare := range map[string]func(tree, beside gittest.Tree) func(){
		"an included config appears": func(tree, beside gittest.Tree) func() {
			beside.Write("ignore", "*.py")
			tree.Git("config", "include.path", beside.Path("local"))
			tree.Write("c.py", "")
			return func() { beside.Write("local", "[core]\nexcludesFile = "+beside.Path("ignore")) }
		},
		"an include depends on the branch": func(tree, beside gittest.Tree) func() {
			beside.Write("ignore", "*.py")
			beside.Write("local", "[core]\nexcludesFile = "+beside.Path("ignore"))
			tree.Git("config", "includeIf.onbranch:main.path", beside.Path("local"))
			tree.Write("c.py", "")
			return func() { tree.Git("switch", "-c", "other") }
		},
		"a nested worktree loses its repository": func(tree, beside gittest.Tree) func() {
			beside.Git("worktree", "add", tree.Path("lib"))
			return func() { beside.Remove(".git") }
		},
		"a rule lies outside a sparse checkout": func(tree, _ gittest.Tree) func() {
			tree.Write("far/.gitignore", "!keep.log\n")
			tree.Commit()
			tree.Git("sparse-checkout", "set", "src")
			return func() { tree.Write("far/keep.log", "") }
		},
		"two files of one size pass the limit": func(tree, _ gittest.Tree) func() {
			add := func(name string) {
				tree.Write(name, "")
				tree.Must(os.Truncate(tree.Path(name), policy.HashedBytes*2/3))
			}
			add("z.bin")
			return func() { add("y.bin") }
		},
		"an ignored repository replaces a link": func(tree, _ gittest.Tree) func() {
			tree.Write(".gitignore", "vendor/\n")
			tree.Must(os.Symlink("nowhere", tree.Path("vendor")))
			return func() {
				tree.Remove("vendor")
				tree.Write("vendor/x", "")
				tree.Git("-C", "vendor", "init")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := project(t)
			change := prepare(tree, project(t))
			s := newSurveyor(t, tree)
			change()
			s.agreesWithGit()
		})
	}
}

// A generator may put a whole folder in place just after git has looked at the old one.
func TestAFolderThatIsSwappedDuringASurvey(t *testing.T) {
	tree, beside := project(t), gittest.At(t, t.TempDir())
	git, err := exec.LookPath("git")
	tree.Must(err)
	beside.Write("new/b.txt", "other code\n")
	beside.Write("git", fmt.Sprintf(`#!/bin/sh
%q "$@" || exit
case "$*" in *diff-files*) cd %q && [ -d new ] && mv %[3]q old && mv new %[3]q;; esac
exit 0
`, git, beside.Dir, tree.Path("src")))
	tree.Must(os.Chmod(beside.Path("git"), 0o755))
	t.Setenv("PATH", beside.Dir+":"+os.Getenv("PATH"))
	settle()
	s := &surveyor{t: t, tree: tree}
	s.read()
	s.agreesWithGit()
}

func TestADamagedSurveyIsReplaced(t *testing.T) {
	s := newSurveyor(t, project(t))
	good := s.stored
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	for _, s.stored = range [][]byte{good[:len(good)/2], flipped, []byte("omh-survey/9\n....")} {
		s.agreesWithGit()
		if _, err := decodeSurvey(s.stored); err != nil {
			t.Error(err)
		}
	}
}

// Whatever is done to a tree, a survey gives what git gives.
func TestASurveyAgreesWithGit(t *testing.T) {
	const steps = 40
	for seed := range uint64(8) {
		dir := project(t).Dir
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			tree := gittest.At(t, dir)
			tree.Must(os.MkdirAll(tree.Path("out/deep"), 0o755))
			s := newSurveyor(t, tree)
			var story []string
			for range steps {
				for range 1 + random.IntN(2) {
					story = append(story, disturb(tree, random))
				}
				if random.IntN(3) > 0 {
					settle()
				}
				s.agreesWithGit(story...)
			}
		})
	}
}

// disturb does one thing to a tree, and says what. Many of them fail, as when a folder is in a file's way.
func disturb(tree gittest.Tree, random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	somePath := func() string {
		folder := pick("", "", "src", "out", "out/deep", "a.txt", "new/er")
		return filepath.Join(folder, pick("a.txt", "b.txt", "x.log", "out", "src", "deep", ":[odd] *"))
	}
	write := func(name, content string) {
		_ = os.MkdirAll(filepath.Dir(tree.Path(name)), 0o755)
		_ = os.WriteFile(tree.Path(name), []byte(content), 0o644)
	}
	name, other := somePath(), somePath()
	action := pick("write", "write", "write", "write", "remove", "remove", "mkdir", "rename", "rename", "link",
		"chmod", "ignore", "exclude", "stage", "init")
	switch action {
	case "write":
		write(name, pick("one\n", "two\n", "three\n"))
	case "remove":
		_ = os.RemoveAll(tree.Path(name))
	case "mkdir":
		_ = os.MkdirAll(tree.Path(name), 0o755)
	case "rename":
		_ = os.Rename(tree.Path(name), tree.Path(other))
	case "link":
		_ = os.Symlink(tree.Path(other), tree.Path(name))
	case "chmod":
		_ = os.Chmod(tree.Path(name), 0o755)
	case "ignore":
		other = pick("*", "out/", "out/*\n!out/a.txt", "*.log\n!src/x.log", "deep", "")
		write(filepath.Join(filepath.Dir(name), ".gitignore"), other)
	case "exclude":
		other = pick("src/", "b.txt", "")
		write(".git/info/exclude", other)
	case "stage":
		_ = exec.Command("git", "-C", tree.Dir, "add", "--all").Run()
	case "init":
		_ = exec.Command("git", "-C", filepath.Dir(tree.Path(name)), "init").Run()
	}
	return fmt.Sprintf("%s %q %q", action, name, other)
}
