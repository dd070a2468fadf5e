package match

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// testBlob encodes a model in which every feature of a label's one phrase votes for it.
func testBlob(t testing.TB) string {
	t.Helper()
	lexicon, err := ParseLexicon("fault: crash, 崩溃")
	if err != nil {
		t.Fatal(err)
	}
	weights := Weights{
		Labels:       []string{None, "debug", "review"},
		Lexicon:      lexicon,
		UnseenRarity: 1,
	}
	for label, phrase := range []string{"hello", "crash", "review"} {
		for _, feature := range lexicon.Features(phrase) {
			row := Row{Key: feature.Key, Rarity: 1, ByLabel: make([]float32, 3)}
			row.ByLabel[label] = 8
			if feature.source != nil {
				weights.Rows = append(weights.Rows, row)
			}
		}
	}
	blob, err := weights.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return string(blob)
}

func testModel(t testing.TB) Model {
	t.Helper()
	model, err := Open(testBlob(t))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestRank(t *testing.T) {
	ranking := testModel(t).Rank("It crashes")
	best, next := ranking.Candidates[0], ranking.Candidates[1]
	if best.Label != "debug" || best.Probability < 0.9 || ranking.Words != 2 {
		t.Errorf("got %+v from %d words, want debug from 2", best, ranking.Words)
	}
	if got := ranking.Cues(best); !slices.Equal(got, []string{"crashes"}) || ranking.Cues(next) != nil {
		t.Errorf("cues are %q and %q, want crashes and none", got, ranking.Cues(next))
	}
}

func TestRankReadsTheRequest(t *testing.T) {
	model := testModel(t)
	log := strings.Repeat("worker seven began to review item 12/40 (id=9f3)\n", 25_000)
	for name, text := range map[string]string{
		"another language": "程序崩溃了",
		"log after":        "explain this crash\n" + log,
		"log before":       log + "explain this crash",
		"padding":          strings.Repeat(" \n", 5000) + "crash" + strings.Repeat("\n", 5000),
		"quotation":        `crash on "review review"`,
		"refusal":          "don't review it, find the crash",
		"bare trace":       "Traceback (most recent call last):\n    crash()",
	} {
		if got := model.Rank(text).Candidates; got[0].Label != "debug" || got[0].Probability <= got[1].Probability {
			t.Errorf("%s: got %+v, want debug", name, got[0])
		}
	}
}

func TestAnyTextGivesADistribution(t *testing.T) {
	model := testModel(t)
	pieces := []string{
		"crash", " ", "\n", "```", "\"", "'", "“", "「", "」", "崩", "배", "\xff", "\xe3\x81",
		"don't ", "말고", "http://", ".", "é", "\u0301", "c++", "> ", "\x00",
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for round := range 1000 {
		var text strings.Builder
		for range dice.IntN(10 + round%50/49*4000) {
			text.WriteString(pieces[dice.IntN(len(pieces))])
		}
		ranking := model.Rank(text.String())
		total := ranking.None
		for _, candidate := range ranking.Candidates {
			total += candidate.Probability
			ranking.Cues(candidate)
		}
		if !(math.Abs(total-1) < 1e-9) {
			t.Fatalf("probabilities of %q sum to %v", text.String(), total)
		}
		Terms(text.String())
	}
}

func TestOpenRefusesADamagedBlob(t *testing.T) {
	blob := testBlob(t)
	for length := range len(blob) {
		if _, err := Open(blob[:length]); err == nil {
			t.Fatalf("opened the first %d of %d bytes", length, len(blob))
		}
	}
}

func TestOpenDoesNotAllocate(t *testing.T) {
	blob := testBlob(t)
	if got := testing.AllocsPerRun(10, func() { _, _ = Open(blob) }); got != 0 {
		t.Errorf("Open allocates %v times", got)
	}
}

func TestEncodeRefusesWhatItCannotHold(t *testing.T) {
	for want, labels := range map[string][]string{
		"at most 4096 labels": make([]string, 4097), "one word": {"two words"},
	} {
		if _, err := (Weights{Labels: labels}).Encode(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWideRowKeepsItsStrongestWeights(t *testing.T) {
	row := Row{ByLabel: slices.Concat(slices.Repeat([]float32{1}, 200), make([]float32, 800))}
	row.ByLabel[199], row.ByLabel[999] = -9, 7
	value := row.encode(1)
	pairs := string(value[1:])
	kept := []float32{weightFor(pairs, 0), weightFor(pairs, 199), weightFor(pairs, 999)}
	if len(value) > maxValueBytes || !slices.Equal(kept, []float32{1, -9, 7}) {
		t.Errorf("encoded as %v", value)
	}
}

func BenchmarkRank(b *testing.B) {
	model := testModel(b)
	request := "the checkout page crashes when I apply a coupon, can you find out why?"
	for _, message := range []struct{ name, text string }{
		{"request", request},
		{"1MB log", request + strings.Repeat("\n2026-01-02 10:00:01 INFO worker started job 12", 22_000)},
		{"1MB line", strings.Repeat("“崩溃, 'a ", 100_000)},
	} {
		b.Run(message.name, func(b *testing.B) {
			for b.Loop() {
				model.Rank(message.text)
			}
		})
	}
}
