package memory_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/memory"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

// A recallSet is notes, the note that each query should find, and queries that should find none.
type recallSet struct {
	notes, unrelated []string
	answers          map[string]string
}

func labelled(t testing.TB, name string) recallSet {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	set := recallSet{answers: map[string]string{}}
	for line := range strings.Lines(string(data)) {
		switch note, query, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t"); {
		case note == "":
			set.unrelated = append(set.unrelated, query)
		case note[0] != '#':
			set.notes, set.answers[query] = append(set.notes, note), note
		}
	}
	delete(set.answers, "")
	return set
}

// remember gives a user's project approved notes.
func remember(u *harness.User, notes []string) *env.Writer {
	w := u.Writer()
	var approved []memory.Approved
	for _, note := range notes {
		approved = append(approved, memory.Approved{Capture: memory.Defaults(note)})
	}
	if added, skipped, err := memory.Import(w, approved); err != nil || added != len(notes) {
		u.T.Fatalf("imported %d of %d: %v, %v", added, len(notes), skipped, err)
	}
	return w
}

func recalled(t *testing.T, w *env.Writer, query string) (summaries []string) {
	pack, err := memory.Pack(&w.Reader, query, vocab.ExecutorCodex)
	if err != nil {
		t.Fatal(err)
	}
	for _, item := range pack.IncludedRecords {
		summaries = append(summaries, item.Summary)
	}
	return summaries
}

func TestTheRightRecordIsInTheTopThree(t *testing.T) {
	unrelated := labelled(t, "clinic.tsv").unrelated
	for name, want := range map[string]struct{ found, stray int }{"recall.tsv": {85, 9}, "clinic.tsv": {85, 6}} {
		set := labelled(t, name)
		w := remember(harness.NewUser(t), set.notes)
		var found, stray int
		for query, note := range set.answers {
			if got := recalled(t, w, query); slices.Contains(got[:min(3, len(got))], note) {
				found++
			}
		}
		for _, query := range unrelated {
			if recalled(t, w, query) != nil {
				stray++
			}
		}
		t.Logf("%s: %d of %d in the top three; %d of %d unrelated queries recall something",
			name, found, len(set.answers), stray, len(unrelated))
		if found < want.found || stray > want.stray {
			t.Errorf("%s: want at least %d and at most %d", name, want.found, want.stray)
		}
		for _, query := range []string{
			"banana bread recipe", "who won the match", "quantum entanglement", "the", "we use only", "오늘 날씨", "!!!",
		} {
			if got := recalled(t, w, query); got != nil {
				t.Errorf("%q recalled %q", query, got)
			}
		}
	}
}

func TestRecallCrossesWordsAndLanguages(t *testing.T) {
	notes := []string{
		"We deploy on Thursdays only", "환불은 일주일이 걸린다", "Passwords are hashed with argon2", "Standup is on Monday",
	}
	w := remember(harness.NewUser(t), notes)
	for query, note := range map[string]int{
		"thursday": 0, "when do we ship": 0, "배포는 언제 하나요": 0, "デプロイはいつですか": 0, "什么时候发布": 0,
		"cuándo es el despliegue": 0, "refund": 1, "환불 기간": 1, "Passwort": 2,
	} {
		if got := recalled(t, w, query); !slices.Equal(got, notes[note:note+1]) {
			t.Errorf("%q recalled %q", query, got)
		}
	}
}

func TestAPackKeepsToItsBudgetAndSaysSo(t *testing.T) {
	var notes []string
	for i := range 10 {
		notes = append(notes, fmt.Sprintf("Deployment rule %d: %s", i, strings.Repeat("배포 ", 100)))
	}
	pack, err := memory.Pack(&remember(harness.NewUser(t), notes).Reader, "fix the deployment", vocab.ExecutorCodex)
	if err != nil {
		t.Fatal(err)
	}
	size := 0
	for _, item := range pack.IncludedRecords {
		data, _ := codec.Encode(&item)
		size += len(data)
	}
	if size == 0 || size > policy.RecallPackBytes || !pack.Truncated ||
		pack.RecordCount+pack.OmittedCount != len(notes) ||
		pack.ExcludedRecords[0].Reason != vocab.MemoryOmissionOverBudget {
		t.Errorf("%d bytes in %+v", size, pack)
	}
}

func TestImportCanBeRepeatedAndSkipsSecrets(t *testing.T) {
	w := remember(harness.NewUser(t), []string{"We deploy on Thursdays only"})
	added, skipped, err := memory.Import(w, []memory.Approved{
		{Capture: memory.Defaults("We deploy on Thursdays only")},
		{Capture: memory.Defaults("The admin password is hunter22")},
		{Capture: memory.Defaults("Invoices have no gaps")},
	})
	if added != 1 || len(skipped) != 1 || err != nil {
		t.Errorf("added %d, skipped %v, error %v", added, skipped, err)
	}
}

func TestTheIndexIsOnlyACache(t *testing.T) {
	u := harness.NewUser(t)
	w := remember(u, []string{"We deploy on Thursdays only", "Invoices have no gaps"})
	caches, _ := filepath.Glob(filepath.Join(w.Home.Root, "memory", "*", "index.cache"))
	whole, _ := os.ReadFile(caches[0])
	for at := range len(whole) {
		garbled := slices.Clone(whole)
		garbled[at] ^= 0x55
		for _, damaged := range [][]byte{whole[:at], garbled} {
			u.Must(os.WriteFile(caches[0], damaged, 0o600))
			if got := recalled(t, w, "invoice"); len(got) != 1 {
				t.Fatalf("with the index damaged at %d: %q", at, got)
			}
		}
	}
	ledger := filepath.Join(filepath.Dir(caches[0]), "memories.jsonl")
	lines, _ := os.ReadFile(ledger)
	_, rest, _ := strings.Cut(string(lines), "\n")
	if err := os.WriteFile(ledger, []byte("\uFEFF"+strings.ReplaceAll(rest, "\n", "\r\n\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if gone, kept := recalled(t, w, "deploy"), recalled(t, w, "invoice"); gone != nil || len(kept) != 1 {
		t.Errorf("after a line was deleted in an editor: %q and %q", gone, kept)
	}
}

func TestConcurrentFirstCapturesShareOneProject(t *testing.T) {
	u := harness.NewUser(t)
	gitDir := fstest.MapFS{"HEAD": {Data: []byte("ref: refs/heads/main\n")}}
	if err := os.CopyFS(filepath.Join(u.Dir, ".git"), gitDir); err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for i := range 12 {
		wg.Go(func() { u.Run("", "memory", "capture", fmt.Sprint("Fact number ", i%6)) })
	}
	wg.Wait()
	var status record.MemoryStatus
	u.JSON(&status, "memory", "status")
	if status.Pending != 6 {
		t.Errorf("six facts, each captured twice, left %d", status.Pending)
	}
}

func TestTheToolSchemaIsSmall(t *testing.T) {
	tool := op.All[slices.IndexFunc(op.All, func(s *op.Spec) bool { return s.Tool == "omh_memory" })]
	if size := len(tool.Summary) + len(tool.ToolSchema); size >= 700 {
		t.Errorf("omh_memory takes %d bytes", size)
	}
}

func BenchmarkRecallOverTenThousandRecords(b *testing.B) {
	base := labelled(b, "recall.tsv").notes
	notes := make([]string, 10000)
	for i := range notes {
		notes[i] = fmt.Sprintf("%s, in service %d", base[i%len(base)], i)
	}
	u := harness.NewUser(b)
	remember(u, notes)
	for b.Loop() {
		r := u.Run("", "memory", "recall", "which day can we do deployments")
		if !strings.Contains(r.Stdout, "Thursdays") {
			b.Fatal(r)
		}
	}
}
