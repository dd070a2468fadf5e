package memory_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omh/runtime/core/memory"
	"omh/tests/harness"
)

// linesOf returns the long lines of one file of each of omh's skills, which are varied text that is at hand.
func linesOf(u *harness.User, name string) (lines []string) {
	files, _ := filepath.Glob(filepath.Join(harness.Repo(), "spec/catalog/skills/*", name))
	for _, file := range files {
		text, err := os.ReadFile(file)
		u.Must(err)
		lines = append(lines, strings.Split(string(text), "\n")...)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return len(line) < 30 || len(line) > 400 })
}

// fill gives a user 1,000 skills of about 8 KB and 10,000 memories, and returns the skills' files.
func fill(u *harness.User) (files []string) {
	random := rand.New(rand.NewPCG(1, 2))
	requests, steps := linesOf(u, "examples.txt"), linesOf(u, "method.md")
	for i := range 1000 {
		page := fmt.Sprintf("---\nname: job%d\ndescription: %q\n---\n", i, requests[random.IntN(len(requests))])
		for len(page) < 8000 {
			page += steps[random.IntN(len(steps))] + "\n"
		}
		files = append(files, filepath.Join(u.Home, ".hermes/skills", fmt.Sprint(i%25, "/job", i), "SKILL.md"))
		u.Write(files[i], page)
	}
	notes := []memory.Approved{{Capture: memory.Defaults("Invoices are exported with semicolons, never with commas")}}
	for _, i := range random.Perm(len(requests))[:9999] {
		notes = append(notes, memory.Approved{Capture: memory.Defaults(requests[i])})
	}
	_, _, err := memory.Import(u.Writer(), notes) // a few read as secrets, and are left out
	u.Must(err)
	time.Sleep(3 * time.Second) // a skill that was written moments before it was indexed is read again
	u.OK("setup", "--yes")
	return files
}

func BenchmarkAThousandSkillsAndTenThousandMemories(b *testing.B) {
	u := harness.NewUser(b)
	files := fill(u)
	chats := 0
	turn := func(message string) string {
		chats++
		event := fmt.Sprintf(`{"user_message": %q}`, message)
		return u.Run(event, "call", "omh_hook_pre_llm_call", "--surface=hook", fmt.Sprint("--session=s", chats)).Stdout
	}
	// edit changes the time of some skills, as a write that has settled does.
	edit := func(files []string) {
		chats++
		written := time.Unix(1e9+int64(chats), 0)
		for _, file := range files {
			u.Must(os.Chtimes(file, written, written))
		}
	}
	b.Run("a turn that gets a memory", func(b *testing.B) {
		for b.Loop() {
			if got := turn("should invoices be exported with semicolons?"); !strings.Contains(got, "never with") {
				b.Fatal(got)
			}
		}
	})
	b.Run("small talk", func(b *testing.B) {
		for b.Loop() {
			turn("thanks, that works")
		}
	})
	b.Run("a command after one skill was edited", func(b *testing.B) {
		for b.Loop() {
			edit(files[:1])
			u.OK("recommend", "plan the move")
		}
	})
	b.Run("the whole index, and the turn that starts it", func(b *testing.B) {
		var inTurns time.Duration
		for b.Loop() {
			edit(files)
			start := time.Now()
			turn("plan the move")
			inTurns += time.Since(start)
			u.OK("recommend", "plan the move")
		}
		b.ReportMetric(inTurns.Seconds()*1000/float64(b.N), "ms/turn")
	})
}
