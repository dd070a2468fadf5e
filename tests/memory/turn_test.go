package memory_test

import (
	"slices"
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/runtime/core/memory"
	"omh/tests/harness"
)

// chatter is what people type between requests. No note bears on it.
var chatter = []string{
	"ok", "thanks, that works", "go ahead", "yes please", "what did you change?", "try again", "looks good to me",
	"can you explain that more simply", "continue", "no, the other one", "good morning", "is it done?", "undo that",
}

func TestATurnGetsTheNoteThatBearsOnItAndUsuallyNone(t *testing.T) {
	unrelated := slices.Concat(labelled(t, "clinic.tsv").unrelated, chatter)
	for name, want := range map[string]struct{ found, stray int }{"recall.tsv": {70, 3}, "clinic.tsv": {55, 3}} {
		set := labelled(t, name)
		w := remember(harness.NewUser(t), set.notes)
		var found, stray int
		for query, note := range set.answers {
			text, _ := memory.ForTurn(&w.Reader, query, nil)
			if strings.Contains(text, note) {
				found++
			}
			if len(text) > policy.MemoryTurnBytes {
				t.Errorf("%q got %d bytes", query, len(text))
			}
		}
		for _, message := range unrelated {
			if text, _ := memory.ForTurn(&w.Reader, message, nil); text != "" {
				stray++
				t.Logf("%q got %q", message, text)
			}
		}
		t.Logf("%s: %d of %d turns get their note; %d of %d unrelated turns get one",
			name, found, len(set.answers), stray, len(unrelated))
		if found < want.found || stray > want.stray {
			t.Errorf("%s: want at least %d and at most %d", name, want.found, want.stray)
		}
	}
}

func TestManyNotesOnOneSubjectDoNotSilenceEachOther(t *testing.T) {
	notes := labelled(t, "clinic.tsv").notes
	for _, service := range []string{"search", "mail", "maps", "video", "chat", "login"} {
		notes = append(notes, "The "+service+" runs on Kubernetes")
	}
	notes = append(notes, "Terraform runs only in CI", "The Terraform state is locked by DynamoDB",
		"Ask the platform team before upgrading Terraform", "Secrets never go into Terraform variables")
	w := remember(harness.NewUser(t), notes)
	for message, want := range map[string]string{
		"tidy up the kubernetes folder": "on Kubernetes", "how do we use terraform?": "Terraform",
	} {
		if text, _ := memory.ForTurn(&w.Reader, message, nil); !strings.Contains(text, want) {
			t.Errorf("%q got %q", message, text)
		}
	}
}

func TestAmongAFewNotesOneSharedWordIsEnough(t *testing.T) {
	const note = "The parser takes no new dependencies; it has to stay tiny"
	w := remember(harness.NewUser(t), []string{note, "We deploy on Thursdays only"})
	for _, message := range []string{"add a dependency on acme/fast-json", "pull in the fast-json library for speed"} {
		text, ids := memory.ForTurn(&w.Reader, message, nil)
		if !strings.Contains(text, note) || len(ids) != 1 || !slices.Equal(recalled(t, w, message), []string{note}) {
			t.Errorf("%q got %q", message, text)
		}
	}
	for _, message := range chatter {
		if text, _ := memory.ForTurn(&w.Reader, message, nil); text != "" {
			t.Errorf("%q got %q", message, text)
		}
	}
}

func TestANoteComesOnceInAChatWithItsDate(t *testing.T) {
	w := remember(harness.NewUser(t), []string{"We deploy on Thursdays only", "Invoices have no gaps"})
	text, shown := memory.ForTurn(&w.Reader, "can we deploy today?", nil)
	if !strings.HasSuffix(text, "\n- "+w.Now.UTC().Format("2006-01-02")+": We deploy on Thursdays only") {
		t.Errorf("the first turn got %q", text)
	}
	if again, _ := memory.ForTurn(&w.Reader, "then deploy tomorrow", shown); again != "" {
		t.Errorf("the second turn got %q", again)
	}
}

func TestLongNotesInConflictAreBothShown(t *testing.T) {
	reason := strings.Repeat("because the carrier collects parcels at noon ", 8)
	notes := []string{"Labels are printed " + reason + "on Mondays", "Labels are printed " + reason + "on Fridays"}
	w := remember(harness.NewUser(t), notes)
	text, ids := memory.ForTurn(&w.Reader, "when does the carrier get the labels?", nil)
	if len(ids) != 2 || len(text) > policy.MemoryTurnBytes || !strings.Contains(text, "in conflict") {
		t.Errorf("%d notes in %d bytes: %s", len(ids), len(text), text)
	}
}
