package match

import (
	"slices"
	"strings"
	"testing"
)

func TestNormalize(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffＤｅｐｌｏｙ":       "deploy",
		"Größe déjà":         "grosse deja",
		"de\u0301ja\u0300":   "deja",
		"don’t re\u200bview": "don't review",
		"ﾃﾞﾊﾞｯｸﾞ 배포":         "デバッグ 배포",
		"bad \xff byte":      "bad \ufffd byte",
	} {
		if got := Normalize(text); got != want {
			t.Errorf("Normalize(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFormsOfAWordAgree(t *testing.T) {
	for _, forms := range []string{
		"deploy deploys deploying deployed deployment Deployments", "Thursday thursdays", "plan plans planned planning",
		"migrate migrating migration", "verify verified verification", "cache caches cached caching", "fix fixes fixed",
		"code coding coded", "query queries", "optimize optimization",
		"cancel cancelled canceled", "connect connection",
		"class classes", "add added adding", "use used using uses", "release released", "status statuses",
	} {
		terms := Terms(forms)
		if len(terms) != len(strings.Fields(forms)) || len(slices.Compact(slices.Clone(terms))) != 1 {
			t.Errorf("Terms(%q) = %q, want one stem for all", forms, terms)
		}
	}
}

func TestDifferentWordsStayApart(t *testing.T) {
	for _, pair := range [][2]string{
		{"plan", "plane"}, {"not", "note"}, {"new", "news"}, {"c", "c++"}, {"string", "str"},
	} {
		if got := similarity(pair[0], pair[1]); got != 0 {
			t.Errorf("similarity(%q, %q) = %v, want 0", pair[0], pair[1], got)
		}
	}
}

func TestTerms(t *testing.T) {
	for text, want := range map[string][]string{
		"We deploy on the Thursdays": {"deploy", "thursday"},
		"배포는 목요일":                    {"배포", "포는", "목요", "요일"},
		"周四部署":                       {"周", "周四", "四", "四部", "部", "部署", "署"},
		"redis를 써":                   {"redi", "를", "써"},
		" ?! ":                       nil,
	} {
		if got := Terms(text); !slices.Equal(got, want) {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSimilarity(t *testing.T) {
	same := similarity("Deploying on Thursdays", "thursday deployment")
	some := similarity("Deploying on Thursdays", "deploy the database")
	if same != 1 || some != 0.5 || similarity("", "") != 0 {
		t.Errorf("got %v for the same terms and %v for one of two, want 1 and 0.5", same, some)
	}
}

func TestPassagesKeepOnlyTheRequest(t *testing.T) {
	for text, want := range map[string]string{
		`translate "ship it now" for me`:            "translate for me",
		"translate 'don't ship it' for me":          "translate for me",
		"「出荷して」を訳して":                                "を訳して",
		"it's the users' page, isn't it":            "it s the users page isnt it",
		`a 5" screen`:                               "a 5 screen",
		"explain\n```\nship it\n```\nthanks":        "explain thanks",
		"explain ```ship it``` briefly":             "explain briefly",
		"explain\r\n> ship it":                      "explain",
		"explain https://example.com/ship now":      "explain now",
		"why\n2026-01-02 10:00:01 shipping started": "why",
		"don't ship it, just explain":               "just explain",
		"please do not ship it just explain":        "just explain",
		"no need to ship but explain":               "but explain",
		"don't forget to ship":                      "dont forget to ship",
		"the tests don't pass":                      "the tests dont pass",
		"배포하지 말고 설명해":                               "설명해",
		"不要部署,只解释":                                  "只解释",
		"不要なコード":                                    "不要なコード",
		"no shipping, just explain":                 "just explain",
		"no shipping needed, explain":               "explain",
		"no sound, even on speakers":                "no sound even on speakers",
		"explain without shipping it":               "explain",
		"don't allow empty names":                   "dont allow empty names",
		"别部署,解释":                                    "解释",
		"proofread this: ship it\nand ship it now":  "proofread this",
		"&gt; ship it\nexplain":                     "explain",
		"urgent: ship it":                           "urgent ship it",
		"translate https://example.com/ship now":    "translate now",
		"erkläre ‚liefere es‘ kurz":                 "erklare kurz",
		"pas besoin de livrer, explique":            "explique",
	} {
		var request []string
		for _, p := range passages(window(text)) {
			if isRequest(p) {
				request = append(request, spell(tokenize(p.text)))
			}
		}
		if got := strings.Join(request, " "); got != want {
			t.Errorf("the request in %q is %q, want %q", text, got, want)
		}
	}
}

func TestGreetingsDoNotHideTheRequestOfALongMessage(t *testing.T) {
	log := strings.Repeat("10:00:01 shipped order 12\n", 1000)
	for _, text := range []string{"Hi team,\n\nexplain\n" + log, log + "explain\nThanks!"} {
		if got := RequestTerms(text); !slices.Equal(got, []string{"explain"}) {
			t.Errorf("the request is %q", got)
		}
	}
}

func TestMoodOf(t *testing.T) {
	for text, want := range map[string]mood{
		"invoice totals": moodTitle, "the lift is broken": moodRemark,
		"my knee hurts": moodPersonal, "保存できない": moodUnknown, "고쳐줘": moodOrder,
		"can cats swim": moodQuestion, "can you look": moodOrder,
		"we really need a plan": moodOrder, "schreib es auf": moodOrder,
	} {
		if got := moodOf(tokenize(text)); got != want {
			t.Errorf("the mood of %q is %d, want %d", text, got, want)
		}
	}
}

func TestLexiconFindsConcepts(t *testing.T) {
	lexicon, err := ParseLexicon("\ufeff# note\r\n\r\nship: roll out, despleg*, bereitstell*, 배포, デプロイ\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		"Rolling out today": 1, "desplegándolo": 1, "Softwarebereitstellung": 1, "재배포해줘": 1, "今デプロイして": 1,
		"roll the dice": 0, "despl": 0, "배": 0,
	} {
		if got := len(lexicon.extract(text).concepts); got != want {
			t.Errorf("%q names %d concepts, want %d", text, got, want)
		}
	}
}

func TestLexiconFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"a: one\nno colon": "line 2: write a concept",
		"a: one\n\na: two": `line 3: concept "a" clashes with line 1`,
		"a: one,, two":     "line 1: term \"\" has no word",
		"a: two words*":    "line 1: term \"two words*\": * may only end",
	} {
		if _, err := ParseLexicon(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("ParseLexicon(%q) = %v, want %q", text, err, want)
		}
	}
}

func BenchmarkTerms(b *testing.B) {
	for b.Loop() {
		Terms("We deploy the billing service on Thursdays, after the migration has been verified. 배포는 목요일")
	}
}

func similarity(a, b string) float64 { return Cosine(distinctTerms(a), distinctTerms(b)) }

func TestSplitMessageFindsTheRequestAmongOtherText(t *testing.T) {
	got := SplitMessage("We use Django. Add a search box, with filters. Don't deploy it.\n```\nprint(1)\n```")
	for part, want := range map[string]string{
		got.Request: "add search box filter", got.Context: "use django", got.Material: "print 1",
	} {
		if terms := strings.Join(Terms(part), " "); terms != want {
			t.Errorf("got %q, want %q", terms, want)
		}
	}
}
