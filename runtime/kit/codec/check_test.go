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
	if err := codec.Decode([]byte(`{"schema_version":"note/v1","status":"a","owner":"x","items":[{"text":"one"}]}`), &n); err != nil {
		t.Fatal(err)
	}
	if got, _ := codec.Encode(&n); string(got) != `{"schema_version":"note/v3","status":"a","items":[{"title":"one","done":true}]}`+"\n" {
		t.Errorf("migrated to %s", got)
	}
	if err := codec.Decode([]byte(`{"more":1,"schema_version":"note/v4"}`), &n); !errors.Is(err, codec.ErrNewer) {
		t.Errorf("a later format gave %v", err)
	}
}

func TestSecretsAreRedacted(t *testing.T) {
	letters := strings.Repeat("aB3dE6", 6)
	for _, text := range []string{
		"ghp_" + letters, "xghp_" + letters, "github_pat_" + letters, "sk-" + letters, "sk-ant-api03-" + letters, "xoxb-12-" + letters,
		"AIza" + letters, "glpat-" + letters, "sk_live_" + letters, "Bearer " + letters, "postgres://app:" + letters + "@db/x",
		"API_KEY=" + letters, `"password": "` + letters + `"`, "secret: " + letters, "--password " + letters, "--api-key=" + letters,
		"eyJhbGciOiJI.eyJ" + letters + ".x", "-----BEGIN RSA PRIVATE KEY-----\n" + letters,
		"hf_" + letters, "pplx-" + letters, "tvly-dev-" + letters, "fc-" + letters, "ntn_" + letters, "sk_" + letters, "(dop_v1_" + letters + ")",
		"GOCSPX-" + letters, "syt_Ym90_" + letters + "_x1", "SG." + letters[:22] + "." + letters, "M" + letters[:25] + ".GaB3dE." + letters,
		"https://" + letters + "@git.example.com/x", "https://example.com/a?x=1&X-Amz-Signature=" + letters, "curl -s -u me:" + letters,
		"Authorization: Bot " + letters, "FAL_KEY=" + letters, "AccountKey=" + letters + "==;", "PASSPHRASE=" + letters,
		"my_hf_" + letters, "run-npm_" + letters, "xgsk_" + letters, "a-xai-" + letters, `"password"` + "\n\n  : \"" + letters + `"`, "token\n= " + letters,
		"a\r\npassword:\r\n\r\n  " + letters + "\r\nb",
	} {
		if got := codec.Redact("use " + text + " here"); strings.Contains(got, "aB3dE6") || !strings.HasPrefix(got, "use ") || codec.HasSecret(got) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestOrdinaryTextIsNotASecret(t *testing.T) {
	for _, text := range []string{
		"token_store.py", "the token: expired", "task-management-system-overview-page", "reset the password for user 12", "max_tokens=4096",
		"git@example.com:team/repo.git", "https://example.com:8080/a@b", "password: required", "GITHUB_TOKEN is unset", "--token-budget 200000",
		"fc-cache", "hf_hub_download_with_retries_and_cache", "npm_config_registry_url_override", "task_0123456789abcdef0123456789abcdef",
		"SORT_KEY=name", "?key=name", "curl -u $USER:$PASS host", "docker run -u 1000:1000 image", "20270102T100146091940Z-implement-coding-handling-e77762",
		"secret_store_integration_test.go", "oc_a0553eda9014c201e6969b478895c230", "0123456789abcdef0123456789abcdef01234567",
	} {
		if codec.HasSecret(text) {
			t.Errorf("%q became %q", text, codec.Redact(text))
		}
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
		codec.At(now): true, codec.At(now.Add(-time.Hour)): true, codec.At(now.Add(-2 * time.Hour)): false, codec.At(now.Add(time.Minute)): false, "x": false,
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
