package memory_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omh/tests/harness"
)

func BenchmarkTheHookWithAThousandSkillsAndTenThousandRecords(b *testing.B) {
	u := harness.NewUser(b)
	methods, _ := filepath.Glob(filepath.Join(harness.Repo(), "spec/catalog/skills/*/method.md"))
	for i := range 1000 {
		method, err := os.ReadFile(methods[i%len(methods)])
		u.Must(err)
		page := fmt.Sprintf("---\nname: job%d\ndescription: Keep ledger%d up to date\n---\n%s", i, i, method)
		u.Write(filepath.Join(u.Home, ".hermes", "skills", fmt.Sprint("job", i), "SKILL.md"), page)
	}
	time.Sleep(3 * time.Second) // Every turn reads again a skill that was written moments before it was indexed.
	u.OK("setup", "--yes")
	base := labelled(b, "recall.tsv").notes
	notes := make([]string, 10000)
	for i := range notes {
		notes[i] = fmt.Sprintf("%s, in service %d", base[i%len(base)], i)
	}
	// A turn gets only a note that stands out from the rest.
	notes[0] = "Invoices are exported as CSV with semicolons, never with commas"
	remember(u, notes)
	u.OK("memory", "recall", "invoices") // builds the index of the records

	chats := 0
	turn := func() {
		chats++
		const message = `{"user_message": "should the invoices CSV be exported with semicolons?"}`
		r := u.Run(message, "call", "omh_hook_pre_llm_call", "--surface=hook", fmt.Sprint("--session=s", chats))
		if !strings.Contains(r.Stdout, "never with commas") {
			b.Fatal(r)
		}
	}
	turn() // A first turn may build an index.
	for b.Loop() {
		turn()
	}
}
