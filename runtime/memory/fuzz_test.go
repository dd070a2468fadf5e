package memory

import (
	"slices"
	"strings"
	"testing"
)

func FuzzIndex(f *testing.F) {
	f.Add("s\t1\nid\t0\tapproved\tproject\tp\t\t\t\t\t2027-01-02T06:11:19Z\tdeploy day\t\na fault\n")
	f.Fuzz(func(t *testing.T, text string) {
		first, second := index{stamp: "s"}, index{}
		if !first.parse(text, "s") {
			return
		}
		var written strings.Builder
		if _, err := first.WriteTo(&written); err != nil || !second.parse(written.String(), "s") || !slices.Equal(first.rows, second.rows) {
			t.Errorf("%+v came back as %+v", first.rows, second.rows)
		}
	})
}
