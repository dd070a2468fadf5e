package router

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"omh/runtime/kit/match"
)

func testInput() Input {
	in := Input{
		Skills: []Skill{
			{Name: "debug", Description: "Find the cause of a fault", Related: []string{"deploy"}},
			{Name: "deploy", Description: "Release a service"},
		},
		Lexicon: "crash: crash, 崩溃\nship: ship, デプロイ",
	}
	for _, thing := range []string{"app", "server", "worker", "site", "importer", "gateway", "parser", "queue"} {
		in.Examples = append(in.Examples,
			Example{"debug", "en", "the " + thing + " crashes at start"},
			Example{"deploy", "en", "ship the " + thing + " to production"},
			Example{match.None, "en", "thanks for the lovely " + thing},
		)
	}
	return in
}

func mustTrain(t testing.TB, in Input) []byte {
	t.Helper()
	blob, err := Train(in)
	if err != nil {
		t.Fatal(err)
	}
	return blob
}

func TestTrainedModelRoutesUnseenText(t *testing.T) {
	model, err := match.Open(string(mustTrain(t, testInput())))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"my editor crashed": "debug", "shipping the docs": "deploy", "thanks a lot": match.None,
		"程序崩溃了": "debug", "デプロイして": "deploy",
	} {
		ranking := model.Rank(text)
		if got := (outcome{top: ranking.Candidates, none: ranking.None}).decide(likeliest); got != want {
			t.Errorf("%q goes to %s, want %s", text, got, want)
		}
	}
}

func TestOrderOfInputDoesNotMatter(t *testing.T) {
	reversed := testInput()
	slices.Reverse(reversed.Skills)
	slices.Reverse(reversed.Examples)
	if !bytes.Equal(mustTrain(t, testInput()), mustTrain(t, reversed)) {
		t.Error("the same input in another order gave another model")
	}
}

func TestTrainRefusesBadInput(t *testing.T) {
	for want, spoil := range map[string]func(*Input){
		"no skills":           func(in *Input) { in.Skills = nil },
		`"none" is taken`:     func(in *Input) { in.Skills[0].Name = match.None },
		`labelled "ghost"`:    func(in *Input) { in.Examples[0].Label = "ghost" },
		"lexicon: line 3: wr": func(in *Input) { in.Lexicon += "\nno colon" },
	} {
		in := testInput()
		spoil(&in)
		if _, err := Train(in); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestParseExamples(t *testing.T) {
	got, err := ParseExamples("debug", "\ufeff[en]\r\n it broke\\nagain \r\n\r\n[bug] no sound\r\n[KO]\r\n안 돼")
	want := []Example{{"debug", "en", "it broke\nagain"}, {"debug", "en", "[bug] no sound"}, {"debug", "ko", "안 돼"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	for text, want := range map[string]string{
		"\nit broke":         "line 2: a request comes before any language",
		"[en]\na\n[it]\nb":   "line 3: unknown language [it]",
		"[en]\na\nb\na":      "line 4: the request repeats line 2",
		"\xff\xfe[\x00e\x00": "line 1: the text is not UTF-8",
	} {
		if _, err := ParseExamples("debug", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("ParseExamples(%q) = %v, want %q", text, err, want)
		}
	}
}

func TestEvaluateHoldsExamplesOut(t *testing.T) {
	in := testInput()
	// Only a model that had seen this mislabelled row could get it right.
	in.Examples = append(in.Examples, Example{"deploy", "de", "the zyxwv qwertz crashes at start"})
	report, err := Evaluate(in, 4)
	if err != nil {
		t.Fatal(err)
	}
	wantLanguages := []Accuracy{{"en", Share{24, 24}, Share{16, 16}}, {"de", Share{0, 1}, Share{1, 1}}}
	if !slices.Equal(report.Languages, wantLanguages) || report.Thresholds[0].WrongDispatch != (Share{1, 25}) {
		t.Errorf("got %#v", report)
	}
	for _, want := range []string{"4-fold", "96.0%", "1  debug / deploy (related)"} {
		if !strings.Contains(report.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
	if _, err := Evaluate(in, 1); err == nil {
		t.Error("one fold was accepted")
	}
}

func TestExpAndLogAreAccurate(t *testing.T) {
	for x := 0.001; x < 30; x *= 1.3 {
		if math.Abs(exp(-x)/math.Exp(-x)-1) > 1e-7 || math.Abs(log(x)-math.Log(x)) > 1e-7 {
			t.Errorf("at %v: exp(-x) = %v and log(x) = %v", x, exp(-x), log(x))
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	var in Input
	dice := rand.New(rand.NewPCG(1, 1))
	for skill := range 73 {
		name := fmt.Sprint("skill", skill)
		in.Skills = append(in.Skills, Skill{Name: name})
		for range 50 {
			text := fmt.Sprintf("please cue%dx%d the thing%d with part%d",
				skill, dice.IntN(10), dice.IntN(2000), dice.IntN(2000))
			in.Examples = append(in.Examples, Example{name, "en", text})
		}
	}
	for b.Loop() {
		mustTrain(b, in)
	}
}

func TestCommentsAndLayoutDoNotRetrain(t *testing.T) {
	tokens := goTokens([]byte("package p\nvar x = f(1, 2)\n"))
	wrapped := goTokens([]byte("// Why.\npackage p\n\nvar x = f(\n\t1, // one\n\t2,\n)\n"))
	if !slices.Equal(tokens, wrapped) {
		t.Errorf("%q differs from %q", wrapped, tokens)
	}
	if slices.Equal(tokens, goTokens([]byte("package p\nvar x = f(1, 3)\n"))) {
		t.Error("a changed number is not seen")
	}
}

func TestChatsTeachTheKindOfTurnAndWhatToIgnore(t *testing.T) {
	in := testInput()
	var err error
	in.Chats, err = ParseChats(
		"# Why.\n[task debug]\nthe report crashes\\non Mondays\n[reply]\nyes please\n[Image #1]\n")
	if err != nil || len(in.Chats) != 3 || in.Chats[0].Text != "the report crashes\non Mondays" {
		t.Fatalf("got %q: %v", in.Chats, err)
	}
	in.Asides = Asides{Before: []string{"We are a small bakery."}, After: []string{"No rush."}}
	model, err := match.Open(string(mustTrain(t, in)))
	if err != nil {
		t.Fatal(err)
	}
	task, reply := model.Rank("We are a small bakery. The queue crashes. No rush."), model.Rank("yes")
	if task.Task < 0.5 || task.Candidates[0].Label != "debug" || reply.Reply < 0.5 {
		t.Errorf("the task scores %.2f for %s, and the reply %.2f", task.Task, task.Candidates[0].Label, reply.Reply)
	}
	if _, err := ParseChats("[chore]\nsweep"); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
		t.Errorf("an unknown kind of turn gives %v", err)
	}
}
