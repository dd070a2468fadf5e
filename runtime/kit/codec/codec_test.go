package codec_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"omh/runtime/kit/codec"
)

type item struct {
	Title string `json:"title"`
	Done  bool   `json:"done"`
}

// note is at its third format: "text" became "title", then "owner" went and "done" came.
type note struct {
	SchemaVersion string `json:"schema_version"`
	Status        string `json:"status"`
	Count         *int   `json:"count,omitzero"`
	Items         []item `check:"default" json:"items"`
}

func (n *note) Check(c *codec.Context) { codec.Const(c, "schema_version", &n.SchemaVersion, "note/v3") }

func (*note) Migrations() []codec.Migration {
	return []codec.Migration{
		{From: "note/v1", Rename: map[string]string{"items.text": "title"}},
		{From: "note/v2", Remove: []string{"owner"}, Add: map[string]any{"items.done": true}},
	}
}

func TestDecodingIsStrict(t *testing.T) {
	const head = `{"schema_version":"note/v3",`
	for document, cause := range map[string]string{
		head + `"status":"prepared","STATUS":"observed"}`:         `unknown key "STATUS"`,
		head + `"status":"prepared","status":"observed"}`:         "duplicate",
		head + `"status":null}`:                                   "status must be a string",
		head + `"count":0}`:                                       "status is missing",
		head + `"status":"a","count":1.5}`:                        "count must be a whole number",
		head + `"status":"a","items":[{"title":1}]}`:              "items[0].title must be a string",
		head + `"status":"a","items":` + strings.Repeat("[", 1e6): "items[0] must be an object",
		head + `"status":"a"} {}`:                                 "more after the document",
		head + "\n\"status\":\"a\",\n}":                           "line 2",
		head + `"status":"a","items":[`:                           "not valid JSON",
		"":                                                        "empty",
	} {
		if err := codec.Decode([]byte(document), new(note)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.80s: got %v, want %q", document, err, cause)
		}
	}
}

func TestAbsentIsNotZero(t *testing.T) {
	var absent, zero note
	err := errors.Join(
		codec.Decode([]byte(`{"schema_version":"note/v3","status":""}`), &absent),
		codec.Decode([]byte(`{"schema_version":"note/v3","status":"","count":0}`), &zero))
	if err != nil || absent.Count != nil || zero.Count == nil {
		t.Errorf("%v: %+v, %+v", err, absent, zero)
	}
}

func TestEarlierFormatsMigrateAndLaterOnesAreNamed(t *testing.T) {
	var n note
	const first = `{"schema_version":"note/v1","status":"a","owner":"x","items":[{"text":"one"}]}`
	const third = `{"schema_version":"note/v3","status":"a","items":[{"title":"one","done":true}]}`
	if err := codec.Decode([]byte(first), &n); err != nil {
		t.Fatal(err)
	}
	if got, _ := codec.Encode(&n); string(got) != third+"\n" {
		t.Errorf("migrated to %s", got)
	}
	if err := codec.Decode([]byte(`{"more":1,"schema_version":"note/v4"}`), &n); !errors.Is(err, codec.ErrNewer) {
		t.Errorf("a later format gave %v", err)
	}
}

func TestAStoredKeyThatIsNoSlipComesFromANewerRelease(t *testing.T) {
	const head = `{"schema_version":"note/v3","status":"a",`
	if err := codec.DecodeStored([]byte(head+`"reviewer":"x"}`), new(note)); !errors.Is(err, codec.ErrNewer) {
		t.Errorf("a new key gave %v", err)
	}
	err := codec.DecodeStored([]byte(head+`"cuont":1}`), new(note))
	if errors.Is(err, codec.ErrNewer) || !strings.Contains(err.Error(), `did you mean "count"`) {
		t.Errorf("a mistyped key gave %v", err)
	}
}

func TestAControlCharacterCannotSmuggleASecret(t *testing.T) {
	class := &codec.Class{Max: 100, Treatment: codec.Line}
	if got := class.Clean("ghp_abcdefghij\x1bklmnopqrstuvwxyzABCDEFGHIJ"); got != codec.Redacted {
		t.Errorf("got %q", got)
	}
}

func TestAStampInTheFutureIsNotFresh(t *testing.T) {
	now := time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)
	for stamp, want := range map[codec.Time]bool{
		codec.At(now):                     true,
		codec.At(now.Add(-time.Hour)):     true,
		codec.At(now.Add(-2 * time.Hour)): false,
		codec.At(now.Add(time.Minute)):    false,
		"x":                               false,
	} {
		if stamp.Fresh(now, time.Hour) != want {
			t.Errorf("%s: fresh should be %v", stamp, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"schema_version":"note/v1","status":"a","count":3,"items":[{"text":"é"}]}`)
	f.Fuzz(func(t *testing.T, document string) {
		var first, second note
		if codec.Decode([]byte(document), &first) != nil {
			return
		}
		once, _ := codec.Encode(&first)
		err := codec.Decode(once, &second)
		if twice, _ := codec.Encode(&second); err != nil || string(once) != string(twice) {
			t.Errorf("%s came back as %s: %v", once, twice, err)
		}
	})
}

func FuzzClean(f *testing.F) {
	f.Add("token=abc123456 https://u:p@h/x \x1b[0m ~/a")
	f.Fuzz(func(t *testing.T, text string) {
		for _, treatment := range []codec.Treatment{codec.Line, codec.Bare} {
			class := &codec.Class{Max: 10000, Pattern: `^[^\x00-\x1f\x7f]*$`, Treatment: treatment}
			if clean := class.Clean(text); !class.Accepts(clean) || len(text) < 1000 && codec.HasSecret(clean) {
				t.Errorf("%s left %q", treatment, clean)
			}
		}
	})
}
