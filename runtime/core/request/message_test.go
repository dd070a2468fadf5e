package request

import (
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/env"
)

func read(t *testing.T, in record.MessageInput, stdin string) Message {
	t.Helper()
	reader := &env.Reader{Stdin: strings.NewReader(stdin), InputLimit: policy.InputBytes}
	m, err := Read(reader, in, "slack", record.MessageMeta{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAMessageHasOneDigestWhicheverWayItCame(t *testing.T) {
	want := read(t, record.MessageInput{Message: "fix\nit"}, "").Digest()
	for stdin, in := range map[string]record.MessageInput{
		"\ufefffix\r\nit\r\n":       {Stdin: true},
		`{"text": " fix\nit"}`:      {EventJSON: "-"},
		`{"message": "fix\r\nit"} `: {EventJSON: "-"},
	} {
		if got := read(t, in, stdin).Digest(); got != want {
			t.Errorf("%q has another digest", stdin)
		}
	}
}

func TestAMessageMayEndInsideACharacter(t *testing.T) {
	if got := read(t, record.MessageInput{Stdin: true}, "caf\xc3").Text; got != "caf\ufffd" {
		t.Errorf("got %q", got)
	}
}

func TestThreadKey(t *testing.T) {
	long := strings.Repeat("x", 150)
	for ids, want := range map[string]string{
		`"other": 1`:                                      "slack:channel:8f434346648f",
		`"channel": {"id": -7}, "id": 1e3`:                "slack:-7:1e3",
		`"channel": "C", "guild_id": 9`:                   "slack:C:target-",
		`"id": "ghp_` + long + `"`:                        "slack:channel:ref-",
		`"id": "` + long + `", "channel": "` + long + `"`: "slack:ref-",
	} {
		key := read(t, record.MessageInput{EventJSON: "-"}, `{"text": "hi", `+ids+`}`).ThreadKey("")
		if !strings.HasPrefix(key, want) || !fitsKey(key) {
			t.Errorf("%s gives %s, want %s...", ids, key, want)
		}
	}
}
