package splice

import (
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func seeded(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
}

// yamlConfigs draws configs that are all editable, in the layouts people use.
func yamlConfigs() *rapid.Generator[[]byte] {
	return rapid.Custom(func(t *rapid.T) []byte {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "layout") }
		step := pick(" ", "  ", "    ")
		comment := func() string { return pick("", "", " # note: [x]", "\n\n# - old") }
		item := func() string { return pick("a", "'b #1'", `"c\"]"`, "~/문서", "'no'") }
		list := func() string {
			dash := "\n" + step + pick("", step) + "- "
			return pick("", " ~", " []", " '[]'", " "+item(), " ["+item()+", "+item()+",]",
				dash+item()+comment()+dash+item()) + comment()
		}
		other := func(key string) string {
			return pick("", "\n"+step+key+": off"+comment(),
				"\n"+step+key+": |+\n"+step+step+"skills:\n", "\n"+step+key+":")
		}
		section := func(name, key string) string {
			head := pick(name, `"`+name+`"`) + ":"
			return pick("", head+comment(), head+" {}", head+" {x: 1, "+key+": "+pick("[]", "~", item())+"}",
				head+comment()+other("before")+pick("", "\n"+step+key+":"+list())+other("after"))
		}
		parts := []string{
			section("skills", "external_dirs"), section("plugins", "enabled"),
			pick("", "model: m", "model:"+other("x")),
		}
		body := strings.Join(rapid.Permutation(parts).Draw(t, "order"), "\n")
		body = pick("", "\ufeff") + pick(body, body+"\n", "---\n"+body+"\n...\n")
		return []byte(strings.ReplaceAll(body, "\n", pick("\n", "\r\n")))
	})
}

func TestEveryYAMLLayoutTakesTheEdits(t *testing.T) {
	seeded(t)
	rapid.Check(t, func(t *rapid.T) {
		src, edits := yamlConfigs().Draw(t, "config"), hermesEdits()
		edits[0].Value = "/" + rapid.String().Draw(t, "dir")
		out, err := roundTrip(t, YAML, src, edits...)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, src)
		}
		for _, e := range edits {
			if out, err = YAML.Retract(out, e, 0); err != nil {
				t.Fatalf("%v from:\n%s", err, src)
			}
			if values, _ := YAML.Decode(out); e.Holds(values) {
				t.Fatalf("%s survives in:\n%s", e.Key(), out)
			}
		}
	})
}

func TestRetractRestoresJSONAndTOMLValues(t *testing.T) {
	seeded(t)
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "layout") }
		gap := func() string { return pick("", " ", "\n  ", " // },\n", "/* , */", "\r\n\t") }
		object := func(member string) string { return "{" + gap() + pick("", member+gap()+pick("", ",")) + gap() + "}" }
		format, src := JSON, object(pick(`"a":[1,"}"]`, `"mcp":`+gap()+object(`"x":`+gap()+object(`"y":null`))))
		if rapid.Bool().Draw(t, "toml") {
			format = TOML
			src = pick("", "a = 1", "a = '''\n[mcp]\n'''\n") + pick("", "\n[mcp.x]\nb = 2 # c", "\r\n[[t]]\r\n")
		}
		name := "k" + rapid.String().Draw(t, "name")
		edit := Set([]string{"mcp", name}, map[string]any{"args": []any{rapid.String().Draw(t, "arg")}})
		out, err := roundTrip(t, format, []byte(src), edit)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, src)
		}
		before, _ := format.Decode([]byte(src))
		_, kept := Lookup(before, edit.Path...)
		out, err = format.Retract(out, edit, kept)
		if after, _ := format.Decode(out); err != nil || !reflect.DeepEqual(after, before) {
			t.Fatalf("%q became %q, %v", src, out, err)
		}
	})
}

// fuzz checks that any input is refused or edited reversibly, and never panics.
func fuzz(f *testing.F, format Format, edits ...Edit) {
	f.Fuzz(func(t *testing.T, src []byte) {
		out, err := roundTrip(t, format, src, edits...)
		if err != nil {
			out = src
		}
		for _, e := range edits {
			retracted, err := format.Retract(out, e, 0)
			if _, broken := format.Decode(retracted); err == nil && broken != nil {
				t.Fatalf("retracting %s broke the file: %v", e.Key(), broken)
			}
		}
	})
}

func FuzzYAML(f *testing.F) {
	for _, src := range samples(f) {
		f.Add(src)
	}
	f.Add([]byte("plugins: {enabled: [a: b, omh, ? c]}"))
	fuzz(f, YAML, hermesEdits()...)
}

func FuzzJSON(f *testing.F) {
	objects := []string{
		"null", "{}", `{"omh":{"command":"omh"},}`, "{ // none\n}", "{\n\t\"x\": [1] /* one */\n}",
	}
	for _, inner := range objects {
		f.Add(fmt.Appendf(nil, "{\n\t\"mcp\": %s\n}", inner))
	}
	fuzz(f, JSON, Set([]string{"mcp", "omh"}, map[string]any{"command": "omh"}))
}

func FuzzTOML(f *testing.F) {
	tables := []string{
		"", "mcp.x = 1", "[mcp]\nomh.command = 'omh'", "[[a]]\nb = \"\"\"\n\"\"\"\n[mcp.omh]\ncommand = 'omh'\n",
	}
	for _, src := range tables {
		f.Add([]byte(src))
	}
	fuzz(f, TOML, Set([]string{"mcp", "omh"}, map[string]any{"command": "omh"}))
}
