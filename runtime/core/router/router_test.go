package router

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
)

func defaultRouter(t testing.TB) *Router {
	chosen := &record.Settings{}
	codec.SetDefaults(chosen)
	router, err := New(chosen)
	if err != nil {
		t.Fatal(err)
	}
	return router
}

func TestCalls(t *testing.T) {
	router := defaultRouter(t)
	for text, want := range map[string]string{
		"/PLAN the move":                "plan",
		"$ralph finish it":              "ultrawork",
		"/omh which one fits":           HomeSkill,
		"@bot, /debug this":             "debug",
		"/plan을 세워줘":                    "plan",
		"ulw: is the build green?":      "ultrawork",
		"Ultrawork process the backlog": "ultrawork",
		"please use ultraqa on login":   "ultraqa",
		"ralph fix the tests":           "ultrawork",
		"omh-wiki tidy my notes":        "wiki",
		"ultrawork로 전부 고쳐줘":             "ultrawork",
		"ultraworkで全部直して":               "ultrawork",

		"can you use ultrawork for it?": "ultrawork",
		"ultrawork can you fix it all?": "ultrawork",
		"ultrawork quickly fix these":   "ultrawork",
		"ultrawork apply changes":       "ultrawork",
		"ultrawork alles reparieren":    "ultrawork",
		"nutze ultraqa für den Login":   "ultraqa",
		"用ultrawork修复测试":                "ultrawork",

		"use the debug skill on this":          "debug",
		"look at it with the `omh-plan` skill": "plan",
		"please apply our code review skill":   "code-review",
		"it is slow. Use skill ultraperf.":     "ultraperf",
		"debugスキルを使って":                         "debug",
		"disable the debug skill":              "",
		"the plan skill is too wordy":          "",
		"don't use the plan skill":             "",
		"use plan B":                           "",

		"ultrawork run failed tests":      "ultrawork",
		"ultrawork run and fix the tests": "ultrawork",

		"ultrawork run failed":           "",
		"ultrawork job crashed with 137": "",
		"ralplan output looks wrong":     "",
		"ultrawork please stop":          "",
		"ultrawork use cases?":           "",
		"ultrawork really messed it up":  "",
		"ultrawork, what does it do":     "",
		"ralplan gave me an odd plan":    "",
		"ultrawork stürzt dauernd ab":    "",
		"ultrawork 이거 왜 재시작돼":            "",
		"ultrawork 太贵了":                  "",
		"@plan what do you think":        "",
		"/plan/notes.md is gone":         "",
		"$context->get() is null":        "",
		"$loop = 3;":                     "",
		"see /plan":                      "",
		"plan a picnic":                  "",
		"Maestro card declined":          "",
		"ultrawork.md has a typo":        "",
		"ultrawork stopped halfway":      "",
		"ultrawork's output is odd":      "",
		"ultrawork or loop, which?":      "",
		"ultrawork가 자꾸 멈춰":               "",
		"ultraworkが止まらない":                "",
		"ultrawork为什么一直重启":               "",
		"ultrawork ist viel zu teuer":    "",
	} {
		var got string
		if skill := router.readCall(text).skill; skill != nil {
			got = skill.Name
		}
		if got != want {
			t.Errorf("%q calls %q, want %q", text, got, want)
		}
	}
}

func TestEveryNameCallsItsSkill(t *testing.T) {
	router := defaultRouter(t)
	for _, skill := range catalog.Skills {
		for _, name := range append([]string{skill.Name, skill.Display}, skill.Aliases...) {
			if got := router.Decide("/"+name+" please", Options{}).SelectedSkill; got != skill.Name {
				t.Errorf("/%s selects %s", name, got)
			}
		}
	}
	for _, dropped := range catalog.DroppedNames {
		for _, name := range dropped.Names {
			answer := router.Decide("$"+name, Options{}).Clarification
			if skills.Lookup(name) != nil || !strings.Contains(answer, dropped.Answer) {
				t.Errorf("$%s is answered with %q", name, answer)
			}
		}
	}
}

func TestLanguageOf(t *testing.T) {
	for text, want := range map[string]vocab.Language{
		"ok": "en",
		"what is the meaning of 木漏れ日 in this poem": "en",
		"이 PR 리뷰해줘":                                "ko",
		"障害報告書を作成":                                 "ja",
		"帮我 review 这个 pull request":                "zh",
		"revisa este código":                       "es",
		"corrige le bug de la page login":          "fr",
		"A\u0308nderungen pru\u0308fen":            "de",
		"bitte den Build reparieren":               "de",
	} {
		if got := LanguageOf(text); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestAnyMessageGetsAValidRouteAndAShortHintWithoutItsWords(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	router := defaultRouter(t)
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"/", "$", "@", "<@", " ", "\n", `"`, ", ", " and ", " then ", ". ", "。", "\xff", "ultrawork", "review",
		"write a blog post", "zqxmark", bannerStart, "use ", "the ", " skill", "スキル", "`",
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "pieces"), "")
		route := router.Decide(text, Options{Limit: 9})
		if err := codec.Scrub(route); err != nil {
			t.Fatal(err)
		}
		hint := router.Hint(Turn{Message: text}).Text
		if len(hint) > policy.RouteHintBytes || strings.Contains(hint, "zqxmark") {
			t.Fatalf("the hint is %q", hint)
		}
	})
}

func BenchmarkDecide(b *testing.B) {
	router := defaultRouter(b)
	for b.Loop() {
		router.Decide("the checkout test fails since yesterday's deploy, can you find out why", Options{})
	}
}

func TestAnOperatingModelShiftsOpenChoicesAndNotClearOnes(t *testing.T) {
	plain := defaultRouter(t)
	for _, shift := range policy.RouteShifts {
		shifted := defaultRouter(t)
		shifted.settings.OperatingModelID = shift.OperatingModel
		moved := 0
		for _, verb := range []string{"look into", "work on", "go over", "take care of", "get going on", "check"} {
			for _, object := range []string{"the pricing question", "the onboarding", "the move", "this list"} {
				before := plain.Decide(verb+" "+object, Options{}).CandidateSkill
				after := shifted.Decide(verb+" "+object, Options{}).CandidateSkill
				if after != before {
					moved++
				}
				if after != before && !slices.Contains(shift.Favoured, after) {
					t.Errorf("%s sends %q to %s", shift.OperatingModel, verb+" "+object, after)
				}
			}
		}
		plainCase := shifted.Decide("the app crashes with a KeyError on start", Options{}).SelectedSkill
		if moved == 0 || plainCase != "debug" {
			t.Errorf("%s moves %d open choices, and sends a crash to %s", shift.OperatingModel, moved, plainCase)
		}
	}
}
