//go:build unix

package git

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omh/runtime/host/git/gittest"
)

// project returns a repository with one commit.
func project(t testing.TB) gittest.Tree {
	tree := gittest.New(t)
	tree.Write("a.txt", "one\n")
	tree.Write("src/b.txt", "two\n")
	tree.Write(".gitignore", "*.log\n")
	tree.Commit()
	return tree
}

func repoOf(tree gittest.Tree) Repo {
	repo, err := Discover(tree.Dir)
	tree.Must(err)
	return repo
}

func snapshot(t testing.TB, tree gittest.Tree) Snapshot {
	t.Helper()
	s, err := repoOf(tree).Snapshot(t.Context())
	tree.Must(err)
	return s
}

func describe(changes []Change) string {
	var parts []string
	for _, c := range changes {
		parts = append(parts, string(c.Kind)+" "+c.Path)
	}
	return strings.Join(parts, ", ")
}

// gitFiles returns the content of every file in the git directory.
func gitFiles(tree gittest.Tree) map[string]string {
	files := map[string]string{}
	tree.Must(filepath.WalkDir(tree.Path(".git"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			files[path] = string(data)
		}
		return err
	}))
	return files
}

const oddName = "\"odd\\ \n\r\t*é"

// Each edit must be seen, be read without a write to the repository, and
// look the same after it is committed.
func TestEditsAreSeenAndSurviveACommit(t *testing.T) {
	type step = func(gittest.Tree)
	write := func(name, content string) step { return func(tr gittest.Tree) { tr.Write(name, content) } }
	git := func(args ...string) step { return func(tr gittest.Tree) { tr.Git(args...) } }
	remove := func(name string) step { return func(tr gittest.Tree) { tr.Remove(name) } }
	link := func(name, to string) step {
		return func(tr gittest.Tree) { tr.Must(os.Symlink(to, tr.Path(name))) }
	}
	chmod := func(tr gittest.Tree) { tr.Must(os.Chmod(tr.Path("a.txt"), 0o755)) }
	commit := func(tr gittest.Tree) { tr.Commit() }
	edit, autocrlf := write("a.txt", "uno\n"), git("config", "core.autocrlf", "true")
	nested := []step{
		write("lib/c.txt", "c"),
		git("-C", "lib", "init"), git("-C", "lib", "add", "."), git("-C", "lib", "commit", "-mc"),
	}

	undoneEdit, addAll := write("a.txt", "one\n"), git("add", ".")
	toCRLF := write("a.txt", "one\r\n")
	upperCase := []step{
		write(".gitattributes", "a.txt filter=up"), git("config", "filter.up.clean", "tr a-z A-Z"),
		git("add", "--renormalize", "."), commit,
	}
	const modified = "modified a.txt"

	for name, test := range map[string]struct {
		given, when []step
		want        string
	}{
		"same size":         {nil, []step{edit}, modified},
		"rewritten as was":  {nil, []step{edit, undoneEdit}, ""},
		"staged and undone": {nil, []step{edit, addAll, undoneEdit}, ""},
		"untracked":         {nil, []step{write("new/x", "")}, "added new/x"},
		"intent to add":     {nil, []step{write("x", "x"), git("add", "-N", "x")}, "added x"},
		"ignored":           {nil, []step{write("x.log", "x")}, ""},
		"deleted":           {nil, []step{remove("src")}, "deleted src/b.txt"},
		"no longer tracked": {nil, []step{git("rm", "--cached", "a.txt")}, ""},
		"mode":              {nil, []step{chmod}, modified},
		"mode unwatched":    {[]step{git("config", "core.fileMode", "false")}, []step{chmod}, modified},
		"odd name":          {nil, []step{write(oddName, "x")}, "added " + oddName},
		"dangling link":     {nil, []step{link("l", "nowhere")}, "added l"},
		"file to link":      {nil, []step{remove("a.txt"), link("a.txt", "src")}, modified},
		"file to folder":    {nil, []step{remove("a.txt"), write("a.txt/x", "")}, "deleted a.txt, added a.txt/x"},
		"folder to file":    {nil, []step{remove("src"), write("src", "")}, "added src, deleted src/b.txt"},
		"folder to link": {
			nil, []step{write("z/b.txt", "two\n"), remove("src"), link("src", "z")},
			"added src, deleted src/b.txt, added z/b.txt",
		},
		"autocrlf": {[]step{autocrlf}, []step{write("a.txt", "1\r\n"), write("x", "x\r\n")}, modified + ", added x"},
		"indexed with CRLF": {
			[]step{write("a.txt", "1\r\n"), commit, autocrlf}, []step{write("a.txt", "2\r\n")}, modified,
		},
		"line ends alone":   {[]step{autocrlf}, []step{toCRLF}, modified},
		"line ends, staged": {[]step{write(".gitattributes", "* text=auto")}, []step{toCRLF, addAll}, modified},
		"clean filter":      {upperCase, []step{edit}, modified},
		"hidden by filter":  {upperCase, []step{write("a.txt", "One\n"), addAll}, modified},
		"assume unchanged":  {[]step{git("update-index", "--assume-unchanged", "a.txt")}, []step{edit}, modified},
		"skip worktree":     {[]step{git("update-index", "--skip-worktree", "a.txt")}, []step{edit}, modified},
		"sparse checkout":   {nil, []step{git("sparse-checkout", "set", "other")}, "deleted src/b.txt"},
		"nested repository": {nested, []step{write("lib/c.txt", "d")}, "modified lib/c.txt"},
		"new repository around tracked files": {
			[]step{git("-C", "src", "init")}, []step{write("src/new/x", "")}, "added src/new/x",
		},
		"submodule": {
			append(nested, git("submodule", "add", "./lib"), commit), []step{write("lib/d.txt", "d")},
			"added lib/d.txt",
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := project(t)
			for _, do := range test.given {
				do(tree)
			}
			before := snapshot(t, tree)
			settle()
			_, survey, err := repoOf(tree).QuickSnapshot(t.Context(), nil)
			tree.Must(err)
			for _, do := range test.when {
				do(tree)
			}
			untouched := gitFiles(tree)
			after := snapshot(t, tree)
			quick, _, err := repoOf(tree).QuickSnapshot(t.Context(), survey)
			tree.Must(err)
			if quick.Fingerprint() != after.Fingerprint() {
				t.Errorf("a survey gives other files: %s", describe(Diff(after, quick)))
			}
			if !maps.Equal(untouched, gitFiles(tree)) {
				t.Error("the snapshot wrote to .git")
			}
			if got := describe(Diff(before, after)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if same := before.Fingerprint() == after.Fingerprint(); same != (test.want == "") {
				t.Errorf("equal fingerprints: %t", same)
			}
			tree.Commit()
			if committed := snapshot(t, tree); committed.Fingerprint() != after.Fingerprint() {
				t.Errorf("committing changed the snapshot: %s", describe(Diff(after, committed)))
			}
		})
	}
}

func TestFirstCommitKeepsTheFingerprint(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		tree := gittest.New(t, "--object-format="+format)
		tree.Write("a", "a")
		tree.Must(os.Symlink("a", tree.Path("link")))
		before := snapshot(t, tree)
		tree.Commit()
		if before.Len() != 2 || before.Fingerprint() != snapshot(t, tree).Fingerprint() {
			t.Errorf("%s: %+v became %+v", format, before, snapshot(t, tree))
		}
	}
}

func TestConflictedFileIsReadFromDisk(t *testing.T) {
	tree := project(t)
	before := snapshot(t, tree)
	base := tree.Git("rev-parse", "HEAD")
	tree.Write("a.txt", "theirs\n")
	theirs := tree.Commit()
	tree.Git("checkout", "--detach", base)
	tree.Write("a.txt", "ours\n")
	tree.Git("read-tree", "-m", base, tree.Commit(), theirs)
	tree.Write("a.txt", "one\n")
	if got := snapshot(t, tree); got.Fingerprint() != before.Fingerprint() {
		t.Errorf("got %+v", got)
	}
}

func TestVariablesOfAnotherRepositoryAreIgnored(t *testing.T) {
	other, tree := gittest.New(t), project(t)
	want := snapshot(t, tree).Fingerprint()
	other.Write("x", "x")
	other.Commit()
	t.Setenv("GIT_DIR", other.Path(".git"))
	t.Setenv("GIT_WORK_TREE", other.Dir)
	t.Setenv("GIT_INDEX_FILE", other.Path(".git/index"))
	if got := snapshot(t, tree); got.Fingerprint() != want {
		t.Errorf("got %+v", got)
	}
}

func TestStoredSnapshot(t *testing.T) {
	tree := project(t)
	tree.Write(oddName, "x")
	taken := snapshot(t, tree)
	data, err := taken.MarshalBinary()
	tree.Must(err)
	var stored Snapshot
	tree.Must(stored.UnmarshalBinary(data))
	if stored.Fingerprint() != taken.Fingerprint() {
		t.Errorf("%+v became %+v", taken, stored)
	}
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{data[:i], flipped} {
			if err := stored.UnmarshalBinary(damaged); !errors.Is(err, ErrDamagedSnapshot) {
				t.Fatalf("damage at byte %d: %v", i, err)
			}
		}
	}
}

func BenchmarkSnapshot(b *testing.B) {
	for _, size := range []int{20, 20_000} {
		tree := gittest.New(b)
		for i := range size {
			name := fmt.Sprintf("pkg/dir%03d/file%05d.go", i/50, i)
			tree.Write(name, fmt.Sprint("package p // ", i%100))
			// Git rereads files that are as new as the index.
			tree.Must(os.Chtimes(tree.Path(name), time.Time{}, time.Now().Add(-time.Hour)))
		}
		tree.Commit()
		for _, state := range []string{"clean", "edited"} {
			b.Run(fmt.Sprintf("%d/%s/git-status", size, state), func(b *testing.B) {
				for b.Loop() {
					tree.Git("status")
				}
			})
			b.Run(fmt.Sprintf("%d/%s/fingerprint", size, state), func(b *testing.B) {
				for b.Loop() {
					snapshot(b, tree).Fingerprint()
				}
			})
			tree.Write("pkg/dir000/file00000.go", "package edited")
			tree.Write("new.go", "package p")
		}
	}
}

func TestALargeUntrackedFileIsKnownBySizeAndTime(t *testing.T) {
	tree := project(t)
	tree.Write("small", "one\n")
	tree.Write("data", "")
	tree.Must(os.Truncate(tree.Path("data"), 1<<40)) // It has no blocks, and reading it would take an hour.
	before := snapshot(t, tree)
	small, _ := before.Find("small")
	if same, _ := before.Find("a.txt"); small.ID != same.ID {
		t.Errorf("the small file was not read: %+v", small)
	}
	tree.Must(os.Chtimes(tree.Path("data"), time.Time{}, time.Now().Add(time.Hour)))
	if got := describe(Diff(before, snapshot(t, tree))); got != "modified data" {
		t.Errorf("after a write: %q", got)
	}
}

func TestAnUnreadableFileIsKnownByItsStamp(t *testing.T) {
	tree := gittest.New(t)
	tree.Write("left", "by a container")
	tree.Must(os.Chmod(tree.Path("left"), 0))
	if _, err := os.ReadFile(tree.Path("left")); err == nil {
		t.Skip("this user can read every file")
	}
	if got := snapshot(t, tree).Len(); got != 1 {
		t.Errorf("%d files", got)
	}
}
