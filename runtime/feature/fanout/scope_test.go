package fanout

import (
	"strings"
	"testing"
)

func TestScopes(t *testing.T) {
	for _, c := range []struct {
		scope, path string
		covered     bool
	}{
		{"src", "src/a/b.go", true}, {"src", "src2/a.go", false}, {".", "a", true}, {`src\a`, "src/a/b", true},
		{"src/*.py", "src/a.py", true}, {"src/*.py", "src/x/a.py", false}, {"src/**/*.py", "src/a.py", true},
		{"**/*_test.go", "a/b/c_test.go", true}, {"app/[id]", "app/[id]/page.tsx", true},
		{"app/[id]", "app/i/page.tsx", false},
		{"a*a", "a", false}, {"src", "SRC/a", false},
	} {
		cleaned, err := cleanScope(c.scope)
		if got := len(OutOfScope([]string{cleaned}, []string{c.path})) == 0; err != nil || got != c.covered {
			t.Errorf("%s covers %s: %v, %v", c.scope, c.path, got, err)
		}
	}
}

func TestAChoiceInBracesIsRefused(t *testing.T) {
	if _, err := cleanScope("src/*.{js,ts}"); err == nil {
		t.Error("it would cover no file and overlap no scope")
	}
}

// Over all short scopes and paths: two scopes that cover one path are always seen to overlap.
func TestNoOverlapIsMissed(t *testing.T) {
	joined := func(segments ...string) (all [][]string) {
		for _, a := range segments {
			all = append(all, []string{a})
			for _, b := range segments {
				all = append(all, []string{a, b})
			}
		}
		return all
	}
	scopes, paths := joined("a", "b", "ab", "*", "a*", "*b", "b*a", "**"), joined("a", "b", "ab", "ba", "bab")
	for _, a := range scopes {
		for _, b := range scopes {
			for _, path := range paths {
				if scope(a).covers(path) && scope(b).covers(path) && !scope(a).overlaps(b) {
					t.Fatalf("%v and %v both cover %v", a, b, path)
				}
			}
		}
	}
	for _, apart := range []string{"src/*.py src/*.md", "src/a src/ab", "a*/x b*/x", "docs/** src/**"} {
		if a, b, _ := strings.Cut(apart, " "); parseScope(a).overlaps(parseScope(b)) {
			t.Errorf("%s are taken to overlap", apart)
		}
	}
}
