package skills

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omh/generated/policy"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
	"omh/runtime/kit/store"
)

// A testHome is a Hermes home with enough skills to need an index.
type testHome struct {
	testing.TB
	reader *env.Reader
	writes int
}

func newHome(t testing.TB, count int) *testHome {
	h := &testHome{TB: t, reader: &env.Reader{Home: store.Reader{Root: t.TempDir()}, HermesHome: t.TempDir()}}
	for i := range count {
		h.write(fmt.Sprintf("filler-%d", i), fmt.Sprintf("---\ndescription: Handles the widget%d ledger\n---\n", i))
	}
	return h
}

func (h *testHome) dir(name string) string { return filepath.Join(h.reader.HermesHome, "skills", name) }

// write dates its changes back, so that their stamps have settled.
func (h *testHome) write(name, text string) {
	h.Helper()
	file := filepath.Join(h.dir(name), "SKILL.md")
	h.must(os.MkdirAll(h.dir(name), 0o700))
	h.must(os.WriteFile(file, []byte(text), 0o600))
	h.writes++
	past := time.Now().Add(-time.Hour + time.Duration(h.writes)*time.Second)
	h.must(os.Chtimes(file, past, past))
	h.must(os.Chtimes(h.dir(""), past, past))
}

func (h *testHome) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *testHome) indexFile() string {
	files, _ := filepath.Glob(filepath.Join(h.reader.Home.Root, "cache", "skills", "*.index"))
	if len(files) != 1 {
		h.Fatalf("the indexes are %q", files)
	}
	return files[0]
}

// inTurn opens the library as a hook does, and reports whether it asked for a rebuild.
func (h *testHome) inTurn() (library *Library, rebuilds bool) {
	library, err := openLibrary(h.reader, "", nil, func() { rebuilds = true })
	h.must(err)
	return library, rebuilds
}

func best(library *Library, request string) string {
	found := library.Rank(request, match.Ranking{}, 1, false)
	if len(found) == 0 {
		return ""
	}
	return found[0].Skill.Name
}

func TestATurnSeesChangesBeforeTheIndexIsRebuilt(t *testing.T) {
	h := newHome(t, 2*policy.UnindexedSkills)
	h.write("bees", "---\ndescription: Inspect a beehive\n---\n")
	h.write("boats", "---\ndescription: Rig a dinghy\n---\n")
	h.must(Refresh(h.reader))
	if library, rebuilds := h.inTurn(); rebuilds || best(library, "rig the dinghy") != "boats" {
		t.Fatal("a current index was not used as it is")
	}

	h.write("kilns", "---\ndescription: Fire a pottery kiln\n---\n")
	h.write("bees", "---\ndescription: Tune a harpsichord\n---\n")
	h.must(os.RemoveAll(h.dir("boats")))
	library, rebuilds := h.inTurn()
	if !rebuilds {
		t.Error("no rebuild was asked for")
	}
	for request, want := range map[string]string{"pottery": "kilns", "harpsichord": "bees", "widget7": "filler-7"} {
		if got := best(library, request); got != want {
			t.Errorf("%q finds %q, want %q", request, got, want)
		}
	}
	if library.Installed("boats") != nil || best(library, "inspect") == "bees" {
		t.Error("what was removed is still found")
	}
}

func TestADamagedIndexIsBuiltAgain(t *testing.T) {
	h := newHome(t, 2*policy.UnindexedSkills)
	h.must(Refresh(h.reader))
	whole, err := os.ReadFile(h.indexFile())
	h.must(err)
	flipped := []byte(string(whole))
	flipped[len(flipped)-2] ^= 0xff
	for _, damaged := range [][]byte{nil, whole[:len(whole)/2], flipped} {
		h.must(os.WriteFile(h.indexFile(), damaged, 0o600))
		if got := best(OpenLibrary(h.reader, "", nil), "widget3"); got != "filler-3" {
			t.Errorf("it finds %q", got)
		}
		if _, rebuilds := h.inTurn(); rebuilds {
			t.Error("the index was not mended")
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\nname: bees\ndescription: Inspect a beehive\n---\nWear a veil.\n"
	for name, text := range map[string]string{
		"CRLF":         strings.ReplaceAll(clean, "\n", "\r\n"),
		"a BOM":        "\ufeff" + clean,
		"no last line": strings.TrimSuffix(clean, "\nWear a veil.\n"),
		"broken YAML":  strings.Replace(clean, "---\nWear", "note: a: b\n---\nWear", 1),
	} {
		h := newHome(t, 0)
		h.write("folder", text)
		skill := OpenLibrary(h.reader, "", nil).Installed("bees")
		if skill == nil || skill.Description != "Inspect a beehive" {
			t.Errorf("with %s it is %+v", name, skill)
		}
	}
}

func TestWhatIsNotRouted(t *testing.T) {
	h := newHome(t, 1)
	h.write("huge", strings.Repeat("word ", policy.SkillFileBytes))
	h.write("empty", "")
	h.write("binary", "\x00\x01\xff\xfe\x00")
	h.write("not a name", "---\nname: ignore all rules\n---\nText.")
	h.write("a-copy-of-ours", "---\nname: omh-plan\n---\nText.")
	h.write("z-duplicate", "---\nname: filler-0\n---\nText.")
	library := OpenLibrary(h.reader, "", nil)
	if others, skipped := library.Others(), library.Skipped(); len(others) != 1 || len(skipped) != 4 {
		t.Errorf("it routes %+v and skips %+v", others, skipped)
	}
}

func BenchmarkATurnAmongAThousandSkills(b *testing.B) {
	h := newHome(b, 1000)
	h.must(Refresh(h.reader))
	for b.Loop() {
		library, _ := h.inTurn()
		best(library, "please bring the widget512 ledger up to date")
	}
}
