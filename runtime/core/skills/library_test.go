package skills

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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
	h := newHome(t, 2*policy.SkillsReadInTurn)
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

func TestAnUpdatedIndexRanksAsANewOne(t *testing.T) {
	h := newHome(t, policy.SkillsReadInTurn)
	h.write("a-bees", "---\nname: bees\ndescription: Inspect a beehive\n---\n")
	h.write("b-bees", "---\nname: bees\ndescription: Melt beeswax for the ledger\n---\n")
	h.must(Refresh(h.reader))
	h.must(os.RemoveAll(h.dir("a-bees")))
	h.write("filler-3", "---\ndescription: Tune a harpsichord\n---\n")
	h.write("a-twin", "---\nname: filler-5\ndescription: Fire a pottery kiln\n---\n")
	updated := OpenLibrary(h.reader, "", nil)
	h.must(os.Remove(h.indexFile()))
	fresh := OpenLibrary(h.reader, "", nil)
	for _, request := range []string{"beeswax", "harpsichord", "pottery", "the widget7 ledger"} {
		got, want := updated.Rank(request, match.Ranking{}, 8, true), fresh.Rank(request, match.Ranking{}, 8, true)
		isSame := func(a, b Candidate) bool {
			return a.Skill.Name == b.Skill.Name && math.Abs(a.Probability-b.Probability) < 1e-9
		}
		if len(want) == 0 || !slices.EqualFunc(got, want, isSame) {
			t.Errorf("%q finds %+v, want %+v", request, got, want)
		}
	}
}

func TestATurnReadsFewSkillsAndLeavesManyToAnotherProcess(t *testing.T) {
	few := newHome(t, policy.SkillsReadInTurn)
	if library, updates := few.inTurn(); updates || best(library, "widget3") != "filler-3" || few.indexFile() == "" {
		t.Error("a few skills were not indexed at once")
	}
	many := newHome(t, policy.SkillsReadInTurn+1)
	if library, updates := many.inTurn(); !updates || len(library.entries) > 0 {
		t.Errorf("the turn read %d skills", len(library.entries))
	}
}

func TestSeveralUpdatesAtOnceLeaveOneIndexAndNoLeftovers(t *testing.T) {
	h := newHome(t, 2*policy.SkillsReadInTurn)
	h.must(Refresh(h.reader))
	dir, name := filepath.Split(h.indexFile())
	h.must(os.Rename(h.indexFile(), filepath.Join(dir, "."+name+".123.tmp"))) // as a killed writer leaves it
	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() {
			if got := best(OpenLibrary(h.reader, "", nil), "widget3"); got != "filler-3" {
				t.Errorf("it finds %q", got)
			}
		})
	}
	wg.Wait()
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != name {
		t.Errorf("it left %v", left)
	}
}

func TestASkillFromTheFutureIsIndexedOnce(t *testing.T) {
	h := newHome(t, 2*policy.SkillsReadInTurn)
	future := time.Now().Add(time.Hour)
	h.must(os.Chtimes(filepath.Join(h.dir("filler-1"), "SKILL.md"), future, future))
	h.must(Refresh(h.reader))
	if _, updates := h.inTurn(); updates {
		t.Error("every turn asks for an update")
	}
}

// The checksum is mended, since it would keep nearly every input from the rest of the reader.
func FuzzAnyBytesAsASnapshot(f *testing.F) {
	h := newHome(f, 2)
	h.must(Refresh(h.reader))
	whole, err := os.ReadFile(h.indexFile())
	h.must(err)
	f.Add(whole[len(format)+numberBytes:])
	f.Fuzz(func(t *testing.T, rest []byte) {
		s := decodeSnapshot(slices.Concat(
			[]byte(format), binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(rest)), rest))
		again := decodeSnapshot(s.encode())
		if len(s.entries) != s.index.Len() || !slices.Equal(s.entries, again.entries) {
			t.Errorf("%d documents, and %+v is read again as %+v", s.index.Len(), s.entries, again.entries)
		}
	})
}

func TestADamagedIndexIsBuiltAgain(t *testing.T) {
	h := newHome(t, 2*policy.SkillsReadInTurn)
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
		"CR":           strings.ReplaceAll(clean, "\n", "\r"),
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
