package managed

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func newTree(t testing.TB) Tree {
	dir := t.TempDir()
	return Tree{
		Root:     filepath.Join(dir, "skills"),
		Manifest: filepath.Join(dir, "manifest.json"),
		Stage:    filepath.Join(dir, "stage"),
	}
}

// release makes files from "path=content" pairs.
func release(pairs ...string) []File {
	var files []File
	for _, pair := range pairs {
		path, content, _ := strings.Cut(pair, "=")
		files = append(files, File{Path: path, Data: []byte(content)})
	}
	return files
}

func TestUpdateTouchesOnlyWhatChanged(t *testing.T) {
	tree := newTree(t)
	ok(t, must(tree.Plan(release("same/a=1", "changed/a=1", "gone/deep/a=1"))).Apply())
	before := must(os.Stat(tree.abs("same/a")))

	plan := must(tree.Plan(release("same/a=1", "changed/a=2", "new/a=2")))
	got := fmt.Sprint(plan.Create, plan.Update, plan.Remove, plan.Unchanged, plan.Edited)
	if got != "[new/a] [changed/a] [gone/deep/a] [same/a] []" {
		t.Fatal(got)
	}
	ok(t, plan.Apply())
	holds(t, tree.abs("changed/a"), "2")
	absent(t, tree.abs("gone"))
	if !os.SameFile(before, must(os.Stat(tree.abs("same/a")))) {
		t.Error("an unchanged file was rewritten")
	}

	write(t, tree.abs("new/__pycache__/a.pyc"), "x")
	ok(t, must(tree.Plan(nil)).Apply())
	absent(t, tree.Root)
	absent(t, tree.Manifest)
}

func TestUserFiles(t *testing.T) {
	prepare := func(t *testing.T) Tree {
		tree := newTree(t)
		ok(t, must(tree.Plan(release("a/skill=1", "b/skill=1"))).Apply())
		write(t, tree.abs("a/skill"), "edited")
		write(t, tree.abs("c/skill"), "theirs")
		write(t, tree.abs("mine/skill"), "mine")
		return tree
	}
	t.Run("force backs up", func(t *testing.T) {
		tree, backup := prepare(t), t.TempDir()
		plan := must(tree.Plan(release("a/skill=2", "b/skill=2", "c/skill=2")))
		if got := fmt.Sprint(plan.Edited, must(plan.Foreign())); got != "[a/skill c/skill] [mine/skill]" {
			t.Fatal(got)
		}
		ok(t, plan.Force(backup))
		holds(t, filepath.Join(backup, "a/skill"), "edited")
		holds(t, filepath.Join(backup, "c/skill"), "theirs")
		holds(t, tree.abs("a/skill"), "2")
		holds(t, tree.abs("mine/skill"), "mine")
	})
	t.Run("uninstall keeps", func(t *testing.T) {
		tree := prepare(t)
		ok(t, must(tree.Plan(nil)).Apply())
		holds(t, tree.abs("a/skill"), "edited")
		holds(t, tree.abs("mine/skill"), "mine")
		absent(t, tree.abs("b"))
	})
}

func TestNothingIsRemovedThroughALink(t *testing.T) {
	tree, theirs := newTree(t), filepath.Join(t.TempDir(), "checkout")
	ok(t, must(tree.Plan(release("a/skill=1"))).Apply())
	ok(t, os.Rename(tree.abs("a"), theirs))
	if err := os.Symlink(theirs, tree.abs("a")); err != nil {
		t.Skip(err)
	}
	plan := must(tree.Plan(nil))
	if !slices.Equal(plan.Edited, []string{"a"}) {
		t.Fatalf("edited: %v", plan.Edited)
	}
	ok(t, plan.Apply())
	holds(t, filepath.Join(theirs, "skill"), "1")
}

// A source that vanishes stops Apply at that file, as a kill would.
func TestInterruptedUpdate(t *testing.T) {
	for stop := range 3 {
		for _, next := range [][]File{nil, release("a=3", "b=3")} {
			tree, source := newTree(t), filepath.Join(t.TempDir(), "source")
			ok(t, must(tree.Plan(release("a=1", "b=1", "old=1"))).Apply())
			write(t, source, "2")
			files := release("a=2", "b=2", "c=2")
			files[stop].Source = source
			plan := must(tree.Plan(files))
			ok(t, os.Remove(source))
			if plan.Apply() == nil {
				t.Fatal("the update was not interrupted")
			}
			write(t, tree.Stage, "half")

			plan = must(tree.Plan(next))
			ok(t, plan.Apply())
			if left, _ := os.ReadDir(tree.Root); len(plan.Edited) > 0 || len(left) != len(next) {
				t.Fatalf("stopped at %d: edited %v, left %v", stop, plan.Edited, left)
			}
			absent(t, tree.Stage)
		}
	}
}

func TestManifestCannotReachOutside(t *testing.T) {
	tree := newTree(t)
	write(t, tree.Manifest, `{"files": {"../notes": "sha256:0"}}`)
	if _, err := tree.Plan(nil); err == nil || !strings.Contains(err.Error(), "outside") {
		t.Fatalf("got %v", err)
	}
}

func TestLargeFilesAreComparedToTheirEnd(t *testing.T) {
	tree := newTree(t)
	source := filepath.Join(t.TempDir(), "omh")
	start := strings.Repeat("x", largeFile)
	files := []File{{Path: "omh", Source: source}}
	write(t, source, start+"1")
	ok(t, must(tree.Plan(files)).Apply())
	if p := must(tree.Plan(files)); len(p.Unchanged) != 1 {
		t.Fatalf("after installing: %+v", p)
	}
	write(t, source, start+"2")
	if p := must(tree.Plan(files)); len(p.Update) != 1 {
		t.Errorf("with a new source: %+v", p)
	}
	write(t, tree.abs("omh"), start+"3")
	if p := must(tree.Plan(files)); len(p.Edited) != 1 {
		t.Errorf("after an edit: %+v", p)
	}
}

func BenchmarkInstall(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "omh")
	write(b, binary, strings.Repeat("x", 20<<20))
	files := []File{{Path: "bin/omh", Source: binary, Executable: true}}
	for i := range 130 {
		files = append(files, File{Path: fmt.Sprintf("skill-%d/%d.md", i/2, i), Data: make([]byte, 3000)})
	}

	b.Run("fresh", func(b *testing.B) {
		for b.Loop() {
			ok(b, must(newTree(b).Plan(files)).Apply())
		}
	})
	tree := newTree(b)
	ok(b, must(tree.Plan(files)).Apply())
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			ok(b, must(tree.Plan(files)).Apply())
		}
	})
}
