package view_test

import (
	"testing"

	"omh/runtime/check"
	"omh/runtime/view"
)

type row struct {
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

type result struct {
	Count int    `json:"count"`
	Note  string `json:"note"`
	Rows  []row  `json:"rows"`
	Next  string `json:"next_action"`
}

func (*result) Check(*check.Context) {}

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
       column, and [2Jan escape is
       dropped

Next: run it
`
	if got := view.Of(r, layout).Render(view.Screen{Width: 40}); got != want {
		t.Errorf("got:\n%s", got)
	}
}
