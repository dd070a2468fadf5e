package skilldir

import "testing"

func FuzzParsePage(f *testing.F) {
	f.Add("---\nname: a\ndescription: &d b\nmetadata: {<<: {x: *d}, hermes: {tags: [a]}}\n---\nBody\n")
	f.Add("---\na: &a [*a]\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		page, failure := ParsePage([]byte(text))
		if (page == nil) == (failure == nil) || failure != nil && (failure.Cause == "" || failure.Line < 1) {
			t.Errorf("%v, %v", page, failure)
		}
	})
}
