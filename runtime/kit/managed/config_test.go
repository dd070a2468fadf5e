package managed

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"omh/runtime/kit/managed/splice"
)

var revert = Request{Withdraw: func(splice.Edit) bool { return true }}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	ok(t, os.MkdirAll(filepath.Dir(path), 0o755))
	ok(t, os.WriteFile(path, []byte(content), 0o644))
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Fatalf("%s holds %q, %v; want %q", filepath.Base(path), got, err, want)
	}
}

func absent(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("%s is there (%v)", path, err)
	}
}

const userConfig = "model:\n  api_key: SECRET # mine\nplugins:\n  enabled: ~\n"

func newConfig(t *testing.T) Config {
	dir := t.TempDir()
	c := Config{Path: filepath.Join(dir, "config.yaml"), Format: splice.YAML, UndoDir: filepath.Join(dir, "undo")}
	write(t, c.Path, userConfig)
	return c
}

func register(dir string) Request {
	return Request{
		Add: []splice.Edit{
			splice.Append([]string{"skills", "dirs"}, dir),
			splice.Append([]string{"plugins", "enabled"}, "omh"),
		},
		Withdraw: func(e splice.Edit) bool { return e.Op == splice.OpAppend },
	}
}

func alias(target string) Request {
	return Request{Add: []splice.Edit{splice.Set([]string{"model", "aliases", "fast"}, target)}}
}

func TestRevertRestoresBytesAfterManyChanges(t *testing.T) {
	c := newConfig(t)
	for _, r := range []Request{register("/old"), alias("a"), register("/new"), alias("b")} {
		ok(t, must(c.Plan(r)).Apply())
	}
	holds(t, c.Path, "model:\n  api_key: SECRET # mine\n  aliases:\n    fast: 'b'\n"+
		"plugins:\n  enabled:\n    - omh\nskills:\n  dirs:\n    - '/new'\n")
	if record := string(must(os.ReadFile(c.undoPath()))); strings.Contains(record, "SECRET") {
		t.Fatalf("the undo record copies the config:\n%s", record)
	}
	if must(c.Plan(register("/new"))).Changes() {
		t.Fatal("a repeated request changes the file")
	}
	listed := must(Configs(c.UndoDir))
	if !slices.Equal(listed, []Config{c}) {
		t.Fatalf("listed %v", listed)
	}
	ok(t, must(listed[0].Plan(revert)).Apply())
	holds(t, c.Path, userConfig)
	absent(t, c.undoPath())
}

func TestRevertAfterARewriteTakesOnlyOurValues(t *testing.T) {
	c := newConfig(t)
	ok(t, must(c.Plan(register("/omh"))).Apply())
	ok(t, must(c.Plan(alias("a"))).Apply())
	write(t, c.Path, "model:\n  aliases:\n    fast: theirs\n"+
		"plugins:\n  enabled:\n  - omh\n  - weather\nskills:\n  dirs:\n  - /omh\n")
	ok(t, must(c.Plan(revert)).Apply())
	holds(t, c.Path, "model:\n  aliases:\n    fast: theirs\nplugins:\n  enabled:\n  - weather\n")
}

func TestRevertKeepsAValueThatTheUserHadAlready(t *testing.T) {
	c := newConfig(t)
	write(t, c.Path, "plugins: {enabled: [omh]}\n")
	change := must(c.Plan(register("/omh")))
	if want := []string{"skills:", "  dirs:", "    - '/omh'"}; !slices.Equal(change.Lines(), want) {
		t.Fatalf("shows %q", change.Lines())
	}
	ok(t, change.Apply())
	ok(t, must(c.Plan(revert)).Apply())
	holds(t, c.Path, "plugins: {enabled: [omh]}\n")
}

func TestRevertRemovesAFileThatWeCreated(t *testing.T) {
	c := newConfig(t)
	ok(t, os.Remove(c.Path))
	ok(t, must(c.Plan(register("/omh"))).Apply())
	ok(t, must(c.Plan(revert)).Apply())
	absent(t, c.Path)
}

func TestDiscardIsFinal(t *testing.T) {
	c := newConfig(t)
	r := register("/omh")
	r.Discard = []splice.Edit{splice.Delete([]string{"model", "api_key"}, nil)}
	ok(t, must(c.Plan(r)).Apply())
	ok(t, must(c.Plan(revert)).Apply())
	holds(t, c.Path, "model: {}\n  # mine\nplugins:\n  enabled: ~\n")
}

// A failed comparison stops Apply exactly where a kill before the rename would.
func TestInterruptedChange(t *testing.T) {
	for _, installed := range []bool{false, true} {
		for _, rerun := range []bool{false, true} {
			c := newConfig(t)
			if installed {
				ok(t, must(c.Plan(register("/old"))).Apply())
			}
			before := string(must(os.ReadFile(c.Path)))
			change := must(c.Plan(register("/new")))
			write(t, c.Path, "theirs: 1\n")
			if err := change.Apply(); !errors.Is(err, ErrChanged) {
				t.Fatalf("got %v", err)
			}
			holds(t, c.Path, "theirs: 1\n")
			write(t, c.Path, before)
			write(t, siblingTemp(change.Target), before)

			if rerun {
				ok(t, must(c.Plan(register("/new"))).Apply())
				holds(t, c.Path, string(change.after))
			}
			ok(t, must(c.Plan(revert)).Apply())
			holds(t, c.Path, userConfig)
			absent(t, c.undoPath())
			absent(t, siblingTemp(change.Target))
		}
	}
}

func TestLinkAndModeSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("symlinks need a privilege, and modes do not apply")
	}
	c := newConfig(t)
	target := filepath.Join(filepath.Dir(c.Path), "dotfiles", "hermes.yaml")
	write(t, target, userConfig)
	ok(t, os.Chmod(target, 0o640))
	ok(t, os.Remove(c.Path))
	ok(t, os.Symlink("dotfiles/hermes.yaml", c.Path))

	change := must(c.Plan(register("/omh")))
	ok(t, change.Apply())
	holds(t, target, string(change.after))
	link := must(os.Readlink(c.Path))
	mode := must(os.Stat(target)).Mode()
	if link != "dotfiles/hermes.yaml" || mode != 0o640 {
		t.Fatalf("link %q, mode %v", link, mode)
	}
}
