package splice

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const skillDir = `/home/o'neil/team #2/[omh], a: b/skills`

func hermesEdits() []Edit {
	alias := Set([]string{"model", "aliases", "gpt5.1"}, "openai/gpt-5.1")
	alias.Shorthand = "default"
	return []Edit{
		Append([]string{"skills", "external_dirs"}, skillDir), Append([]string{"plugins", "enabled"}, "omh"), alias,
	}
}

func samples(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/hermes-config/*.yaml")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	files := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[strings.TrimSuffix(filepath.Base(path), ".yaml")] = data
	}
	return files
}

// failer is what testing.T and rapid.T share.
type failer interface{ Fatalf(string, ...any) }

// roundTrip applies edits, and checks that they hold, that they are idempotent
// and that the inverse patch restores src. It returns a refusal to the caller.
func roundTrip(t failer, f Format, src []byte, edits ...Edit) ([]byte, error) {
	out, all := src, Patch{}
	for _, e := range edits {
		next, patch, err := f.Apply(out, e)
		if _, isRefusal := errors.AsType[*Refusal](err); isRefusal {
			return nil, err
		}
		values, err := f.Decode(next)
		if err != nil || !e.Holds(values) {
			t.Fatalf("%s does not hold (%v) in:\n%s", e.Key(), err, next)
		}
		if _, again, err := f.Apply(next, e); err != nil || len(again) > 0 {
			t.Fatalf("a second %s made %v, %v", e.Key(), again, err)
		}
		out, all = next, append(all, patch...)
	}
	if back, ok := all.Inverse().Apply(out); !ok || !bytes.Equal(back, src) {
		t.Fatalf("undo gave %q, want %q", back, src)
	}
	return out, nil
}

func TestSamples(t *testing.T) {
	refusals := map[string]string{
		"either-anchored-list-shared-with-alias": "line 2: skills.external_dirs is shared with another key " +
			"through the anchor &my_dirs",
		"refuse-bad-escape":           "line 2: not valid YAML",
		"refuse-custom-tag":           "line 2: a value has a custom !tag",
		"refuse-enabled-is-a-boolean": "line 2: plugins.enabled is a yes or no, but must be a list",
		"refuse-latin1":               "line 2: the file is not saved as UTF-8",
		"refuse-second-document":      "line 2: a second YAML document",
		"refuse-skills-is-a-number":   "line 3: skills is a number",
		"refuse-tab-indentation":      "line 2: not valid YAML: a tab",
		"refuse-top-level-list":       "line 1: the file holds a list",
		"refuse-unclosed-quote":       "line 2: not valid YAML: a quote is opened",
		"refuse-uneven-indentation":   "line 5: not valid YAML",
		"refuse-unknown-alias":        "line 2: not valid YAML: a value starts with *",
		"refuse-utf16":                "line 1: the file is not saved as UTF-8",
	}
	for name, src := range samples(t) {
		t.Run(name, func(t *testing.T) {
			out, err := roundTrip(t, YAML, src, hermesEdits()...)
			if want, refused := refusals[name]; refused || err != nil {
				if !refused || err == nil || !strings.HasPrefix(err.Error(), want) ||
					strings.Contains(err.Error(), "SECRET") {
					t.Fatalf("got %v, want %q", err, want)
				}
				return
			}
			for _, e := range hermesEdits() {
				if out, err = YAML.Retract(out, e, 0); err != nil {
					t.Fatal(err)
				}
			}
			if bytes.Contains(out, []byte("omh")) || bytes.Contains(out, []byte("gpt")) {
				t.Errorf("our values are still in:\n%s", out)
			}
			if bytes.Count(out, []byte("#")) != bytes.Count(src, []byte("#")) {
				t.Errorf("a comment is lost from:\n%s", out)
			}
		})
	}
}

func TestLayout(t *testing.T) {
	enable := Append([]string{"plugins", "enabled"}, "omh")
	server := Set([]string{"mcp", "omh"}, map[string]any{"args": []any{"serve"}, "command": `C:\omh`})
	drop := Delete([]string{"mcp", "omh"}, nil)
	for _, c := range []struct {
		format    Format
		edit      Edit
		src, want string
	}{
		{YAML, enable, "", "plugins:\n  enabled:\n    - omh\n"},
		{YAML, enable, "a:\r\n    b: 1\r\n", "a:\r\n    b: 1\r\nplugins:\r\n    enabled:\r\n        - omh\r\n"},
		{YAML, enable, "plugins:\n  enabled:\n  - a # x\n  # y\n", "plugins:\n  enabled:\n  - a # x\n  - omh\n  # y\n"},
		{YAML, enable, "plugins:\n  enabled: ~ # none\n", "plugins:\n  enabled: # none\n    - omh\n"},
		{YAML, enable, "plugins:\n  enabled: '[]'\n", "plugins:\n  enabled:\n    - omh\n"},
		{YAML, enable, "plugins:\n  enabled: omh\n", "plugins:\n  enabled:\n    - omh\n"},
		{YAML, enable, "plugins:\n  enabled: a # x", "plugins:\n  enabled:\n    - a # x\n    - omh"},
		{YAML, enable, "plugins: {enabled: [a]}", "plugins: {enabled: [a, omh]}"},
		{
			YAML, enable,
			"a: &a {enabled: [b]}\nplugins: *a\n",
			"a: &a {enabled: [b]}\nplugins:\n  <<: *a\n  enabled:\n    - 'b'\n    - omh\n",
		},
		{YAML, enable, "plugins: {}\nplugins: {}\n", "plugins: {}\nplugins: {enabled: [omh]}\n"},
		{
			YAML, enable,
			"a: \"\\\\'\n\tb\"\nc: 2024-2-9 1:00:00\nplugins: {=: 1,\n\td: '='}",
			"a: \"\\\\'\n\tb\"\nc: 2024-2-9 1:00:00\nplugins: {=: 1,\n\td: '=', enabled: [omh]}",
		},
		{YAML, Append([]string{"l"}, "no"), "l: [no]", "l: [no, 'no']"},
		{YAML, hermesEdits()[2], "model: m\n", "model:\n  default: m\n  aliases:\n    'gpt5.1': 'openai/gpt-5.1'\n"},
		{YAML, Remove(enable.Path, "omh"), "plugins:\n  enabled:\n  - omh\n", "plugins:\n  enabled: []\n"},
		{
			YAML, Remove(enable.Path, "omh"),
			"plugins:\n  enabled:\n  - omh # why\n  - a\n",
			"plugins:\n  enabled:\n  # why\n  - a\n",
		},
		{YAML, Remove(enable.Path, "omh"), "plugins: {enabled: [a, omh, b]}", "plugins: {enabled: [a, b]}"},
		{
			YAML, Delete([]string{"memory", "provider"}, "omh"),
			"memory:\n  provider: omh\n  a: 1\n",
			"memory:\n  a: 1\n",
		},
		{
			YAML, Delete([]string{"memory", "provider"}, "omh"),
			"memory:\n  provider: other\n",
			"memory:\n  provider: other\n",
		},

		{JSON, Set([]string{"a", "b"}, "<c>"), "", "{\n  \"a\": {\n    \"b\": \"<c>\"\n  }\n}\n"},
		{JSON, Set([]string{"b"}, true), "{\n\t\"a\": 1 // one\n}", "{\n\t\"a\": 1, // one\n\t\"b\": true\n}"},
		{
			JSON, Set([]string{"b"}, true),
			"\ufeff{\r\n \"a\": 1,\r\n} // end",
			"\ufeff{\r\n \"a\": 1,\r\n \"b\": true,\r\n} // end",
		},
		{JSON, server, `{"mcp":{"x":1e400}}`, `{"mcp":{"x":1e400, "omh": {"args": ["serve"], "command": "C:\\omh"}}}`},
		{JSON, Set([]string{"b"}, true), "{/* none */}", `{"b": true/* none */}`},
		{JSON, drop, "{\"mcp\": {\n  \"a\": 1, // one\n  \"omh\": {}\n}}", "{\"mcp\": {\n  \"a\": 1 // one\n}}"},

		{
			TOML, server,
			"x = nan # keep\r\n",
			"x = nan # keep\r\n\r\n[mcp.omh]\r\nargs = [\"serve\"]\r\ncommand = \"C:\\\\omh\"\r\n",
		},
		{
			TOML, drop,
			"a = 1\n\n[mcp.omh]\nargs = [\n 'x',\n]\n[mcp.omh.env]\nK = 'v'\n\n# next\n[z]\n",
			"a = 1\n\n# next\n[z]\n",
		},
		{TOML, drop, "s = '''\n[mcp.omh]\n'''\n[mcp]\nomh = {a = 1}\n", "s = '''\n[mcp.omh]\n'''\n[mcp]\n"},
	} {
		if got, err := roundTrip(t, c.format, []byte(c.src), c.edit); string(got) != c.want {
			t.Errorf("%s %s on %q:\n got %q, %v\nwant %q", c.edit.Op, c.edit.Key(), c.src, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	server := Set([]string{"mcp", "omh"}, map[string]any{"command": "omh"})
	for _, c := range []struct {
		format    Format
		src, want string
	}{
		{YAML, "mcp:\n  omh: SECRET\n", "line 2: mcp.omh already has another value"},
		{YAML, "a: 1\nb:\u00a0SECRET\nc: 2\n", "line 2: not valid YAML: a no-break space"},
		{YAML, "```yaml\na: 1\n```\n", "line 1: not valid YAML: a value starts with"},
		{YAML, "# a\n\t# b\nc: 1\n", "line 2: not valid YAML: a tab"},
		{YAML, "a: 1\nb: \"SECRET\\'s\"\n", "line 2: not valid YAML: a backslash"},
		{YAML, "a: 1\nb: =\n", "line 2: not valid YAML: a lone ="},
		{YAML, "a:\n- 2023-02-30\n", "line 2: not valid YAML: a value looks like a date"},
		{YAML, "a: 1\n\ufeffb: 2\n", "line 2: the line starts with an invisible"},
		{YAML, "a: [${SECRET}/b]\n", "line 1: not valid YAML: a comma or closing bracket"},
		{YAML, "a: &a {mcp: {x: 1}}\n<<: *a\n", "line 1: mcp is inherited"},
		{YAML, "a: &a [*a]\n", "line 1: the alias *a is inside"},
		{YAML, "a: " + strings.Repeat("[", 2000) + strings.Repeat("]", 2000), "line 1: values are nested"},
		{YAML, strings.Repeat("#", maxBytes+1), "the file is larger than 1 MiB"},
		{JSON, "{\n\"key\": SECRET}", "line 2: not valid JSON"},
		{JSON, "{\n\"mcp\": [1]}", "line 2: mcp is a list"},
		{YAML, strings.Repeat("#", maxBytes), "the file would grow past 1 MiB"},
		{JSON, "[" + strings.Repeat("1,", maxJSONItems) + "1]", "the file holds more than 500000 values"},
		{JSON, "[]", "line 1: the file must hold a JSON object"},
		{JSON, strings.Repeat("[", 1<<20), "line 1: values are nested"},
		{TOML, "a = 1\nkey = SECRET\n", "line 2: not valid TOML"},
		{TOML, "a = 1\na = 'SECRET'\n", "line 2: not valid TOML: key a is already defined"},
		{TOML, "a = 1SECRET\nb = 1e9999\n", "line 1: not valid TOML"},
		{TOML, "a =\u00a01\n", "line 1: not valid TOML: a no-break space"},
		{TOML, strings.Repeat("a.", 1<<18) + "a = 1", "the file has too many keys"},
		{TOML, "a = " + strings.Repeat("[", 1<<18), "the file has too many keys"},
		{JSON, "{\"a\": 1\n\"b\": 2}", `line 2: not valid JSON at column 1: invalid character '"' after object value`},
		{YAML, "a:\n  # b\n  \t\n  c: 1\n", "line 3: not valid YAML: a tab"},
		{TOML, "a = 1\nmcp = {x = 1}\n", "line 2: mcp is written inline"},
		{TOML, "\n[mcp.omh]\ncommand = 'SECRET'\n", "line 2: mcp.omh already has another value"},
	} {
		_, _, err := c.format.Apply([]byte(c.src), server)
		if err == nil || !strings.HasPrefix(err.Error(), c.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.40q: got %v, want %q", c.src, err, c.want)
		}
	}
}

func TestRevertAfterAChangeElsewhere(t *testing.T) {
	enable := hermesEdits()[1]
	sources := []string{
		"plugins: # none\n", "plugins:\n  enabled: a\n", "plugins:\n  enabled: ~\n", "plugins: {enabled: '[]'}\n",
	}
	for _, src := range sources {
		out, patch, _ := YAML.Apply([]byte(src), enable)
		got, ok := YAML.Revert([]byte("a: 1\n"+string(out)+"z: 2\n"), enable, patch)
		if !ok || string(got) != "a: 1\n"+src+"z: 2\n" {
			t.Errorf("%q became %q", src, got)
		}
	}
	out, patch, _ := YAML.Apply([]byte("a:\n  b: 1\n"), enable)
	if got, ok := YAML.Revert(append(out, "  disabled: [c]\n"...), enable, patch); ok {
		t.Errorf("the user's key moved to another section in %q", got)
	}
}

func TestRetractLeavesAnEmptySectionThatHidesAnother(t *testing.T) {
	got, err := YAML.Retract([]byte("plugins: {a: 1}\nplugins: {enabled: [omh]}\n"), hermesEdits()[1], 0)
	if want := "plugins: {a: 1}\nplugins: {}\n"; string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

// Expanded, this file would hold 2^60 values.
func TestNestedAliasesAreNotExpanded(t *testing.T) {
	src := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		src += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	if _, err := roundTrip(t, YAML, []byte(src), hermesEdits()...); err != nil {
		t.Fatal(err)
	}
}

func TestDecodeFollowsYAML11(t *testing.T) {
	got, err := YAML.Decode([]byte("b: &b {x: 1, y: 2}\nv: [off, 'off', 1:30, 1e3, ~]\n" +
		"m: {x: 0, <<: {y: 9}, <<: [*b, {y: 8}]}\nd: 1\nd: z\n"))
	want := map[string]any{
		"b": map[string]any{"x": Literal("1"), "y": Literal("2")},
		"v": []any{false, "off", Literal("1:30"), "1e3", nil},
		"m": map[string]any{"x": Literal("0"), "y": Literal("2")},
		"d": "z",
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
