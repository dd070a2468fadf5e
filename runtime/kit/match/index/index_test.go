package index

import (
	"math"
	"slices"
	"strings"
	"testing"

	"omh/runtime/kit/match"
)

func testLanguage(t testing.TB) Language {
	t.Helper()
	subjects, err := match.ParseLexicon("weather: weather, forecast, rain, 天气")
	if err != nil {
		t.Fatal(err)
	}
	return NewLanguage(match.Model{}, subjects)
}

func indexOf(language Language, documents []Document) Index {
	var builder Builder
	for _, document := range documents {
		builder.Add(language.VectorOf(document))
	}
	return builder.Index()
}

func testDocuments() []Document {
	return []Document{
		{Name: "sky", Description: "The forecast for a town"},
		{Name: "stockwatch", Description: "Prices of shares"},
		{Name: "helper", Description: "Odd jobs", Examples: []string{"descale the kettle", "the kettle is furry"}},
		{Name: "invoices", Description: "Send invoices"},
		{Name: "handbook", Description: "Everything", Body: strings.Repeat("invoices holidays parking laptops ", 50)},
	}
}

func TestWhatLeadsToADocument(t *testing.T) {
	language, documents := testLanguage(t), testDocuments()
	all := indexOf(language, documents)
	for request, want := range map[string]string{
		"will it rain":                          "sky",
		"明天天气":                                  "sky",
		"how is my stock doing":                 "stockwatch",
		"my kettle needs help":                  "helper",
		"send the invoices":                     "invoices",
		"where is the parking":                  "handbook",
		"don't send invoices, get the forecast": "sky",
	} {
		found := language.Search(request, all)
		if len(found) == 0 || documents[found[0].Document].Name != want {
			t.Errorf("%q finds %+v, want %s", request, found, want)
		}
	}
	if found := language.Search("zzz", all); len(found) > 0 {
		t.Errorf("nothing is shared, yet it finds %+v", found)
	}
}

func TestTwoIndexesRankAsOne(t *testing.T) {
	language, documents := testLanguage(t), testDocuments()
	const request = "send invoices for the kettle if it rains"
	one := language.Search(request, indexOf(language, documents))
	two := language.Search(request, indexOf(language, documents[:4]), nil, indexOf(language, documents[4:]))
	if len(one) < 3 || len(one) != len(two) {
		t.Fatalf("got %+v and %+v", one, two)
	}
	for i := range one {
		if one[i].Document != two[i].Document || math.Abs(one[i].Score-two[i].Score) > 1e-9 {
			t.Errorf("%+v differs from %+v", one[i], two[i])
		}
	}
}

func TestKeptDocumentsRankAsIfTheyWereWeighedAgain(t *testing.T) {
	language, documents := testLanguage(t), testDocuments()
	builder := Builder{Earlier: indexOf(language, documents[:4])}
	builder.Keep(3)
	builder.Add(language.VectorOf(documents[4]))
	builder.Keep(0)
	kept, fresh := builder.Index(), indexOf(language, []Document{documents[3], documents[4], documents[0]})
	const request = "send invoices for the kettle if it rains"
	got, want := language.Search(request, kept), language.Search(request, fresh)
	isSame := func(a, b Match) bool { return a.Document == b.Document && a.Score == b.Score }
	if len(want) != 3 || !slices.EqualFunc(got, want, isSame) || len(kept) != len(fresh) {
		t.Errorf("got %+v in %d bytes, want %+v in %d", got, len(kept), want, len(fresh))
	}
}

func FuzzAnyBytesAsAnIndex(f *testing.F) {
	language := testLanguage(f)
	f.Add([]byte(indexOf(language, testDocuments()[:2])))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		builder := Builder{Earlier: data}
		for document := range min(Index(data).Len(), 3) {
			builder.Keep(document)
		}
		for _, x := range []Index{data, builder.Index()} {
			for _, m := range language.Search("the forecast for shares", x) {
				if m.Document >= x.Len() {
					t.Errorf("it finds document %d of %d", m.Document, x.Len())
				}
			}
		}
	})
}

func TestChancesFallWithRivalsAndAreSharedByEquals(t *testing.T) {
	strong := Match{Score: 1, Share: 0.4}
	alone := Chances([]Match{strong}, Rivals{})[0]
	if alone < 0.9 || alone > 1 {
		t.Errorf("a strong match has a chance of %.2f", alone)
	}
	for name, chance := range map[string]float64{
		"a weak match":   Chances([]Match{{Score: 0.2, Share: 0.1}}, Rivals{})[0],
		"a reply":        Chances([]Match{strong}, Rivals{Reply: 0.9})[0],
		"a fault report": Chances([]Match{strong}, Rivals{Specific: 1, Fault: 1})[0],
		"one of two":     Chances([]Match{strong, strong}, Rivals{})[0],
	} {
		if chance > 0.5 {
			t.Errorf("%s has a chance of %.2f", name, chance)
		}
	}
}
