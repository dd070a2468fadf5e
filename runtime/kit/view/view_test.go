package view_test

import (
	"testing"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/view"
)

type row struct {
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

type result struct {
	Count int    `json:"count"`
	Note  string `json:"note"`
	Rows  []row  `json:"rows"`
	First *row   `json:"first"`
	Next  string `json:"next_action"`
}

func (*result) Check(*codec.Context) {}

func TestRender(t *testing.T) {
	r := &result{Count: 2, Next: "run it", Rows: []row{
		{"한글", "wide letters take two cells"},
		{"plain", "a long cell wraps under its own column, and \x1b[2Jan escape is dropped"},
	}}
	layout := &view.Layout{
		Title: "{count} rows", Facts: []string{"note", "count"}, Next: "next_action",
		Tables: []view.TableLayout{{Rows: "rows", Columns: []string{"name", "detail"}}},
	}
	const want = `2 rows
count:  2

NAME   DETAIL
한글   wide letters take two cells
plain  a long cell wraps under its own
       column, and an escape is dropped

Next: run it
`
	if got := view.Of(r, layout).Render(view.Screen{Width: 40}); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestLayouts(t *testing.T) {
	both := []view.TableLayout{{Rows: "rows", Columns: []string{"name", "detail as why"}}}
	for name, c := range map[string]struct {
		result result
		layout view.Layout
		want   string
	}{
		"one of a kind": {result{Count: 1}, view.Layout{Title: "{count} row(s)"}, "1 row\n"},
		"no rows": {result{}, view.Layout{Title: "{count} row(s)", Tables: both, Empty: "Add one."},
			"0 rows\n\nAdd one.\n"},
		"a blank column": {
			result{Rows: []row{{Detail: "because"}}}, view.Layout{Tables: both, Empty: "Add one."}, "WHY\nbecause\n",
		},
		"too wide for columns": {
			result{Rows: []row{{"a-name-that-takes-up-most-room", "a few words"}}}, view.Layout{Tables: both},
			"name:  a-name-that-takes-up-most-room\nwhy:   a few words\n",
		},
		"a path too long for any layout": {
			result{Rows: []row{{"a", "/a/path/that/is/wider/than/the/whole/screen"}}}, view.Layout{Tables: both},
			"NAME  WHY\na     /a/path/that/is/wider/than/the/whole/screen\n",
		},
		"a quotation": {result{Note: "one\n  two"}, view.Layout{Quote: "note"}, "one\n  two\n"},
		"a quotation from a record that is absent": {result{Count: 1},
			view.Layout{Title: "{count} row(s)", Quote: "first.name"}, "1 row\n"},
		"a bare command": {
			result{Next: "omh goal unblock --goal export --blocker blocker-1"}, view.Layout{Next: "next_action"},
			"Next: omh goal unblock --goal export --blocker blocker-1\n",
		},
		"a command in a sentence": {
			result{Next: "When it is fixed, run `omh verify run --run r1` again."}, view.Layout{Next: "next_action"},
			"Next: When it is fixed, run\n      `omh verify run --run r1` again.\n",
		},
	} {
		if got := view.Of(&c.result, &c.layout).Render(view.Screen{Width: 40}); got != c.want {
			t.Errorf("%s: got:\n%s", name, got)
		}
	}
}
