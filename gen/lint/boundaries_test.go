package lint

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"omh/gen/ir"
)

func TestABoundaryNeedsItsFunctionAndItsTest(t *testing.T) {
	repo := fstest.MapFS{
		"runtime/core/gate/gate.go": {Data: []byte("package gate\ntype Org int\n" +
			"func (*Org) Check() {}\nfunc Decide() {}")},
		"tests/a/a_test.go": {Data: []byte("package a\nvar cases = map[string]int{`x`: 0, \"file\": 1}\n" +
			"var others = map[string]int{\"merge\": 1}\nfunc TestAll() { _ = cases }")},
	}
	for _, c := range []struct{ function, test, want string }{
		{"core/gate.Decide", "tests/a TestAll/file", ""},
		{"core/gate.Org.Check", "tests/a TestAll", ""},
		{"core/gate.Decid", "tests/a TestAll", "did you mean"},
		{"core/gate.Org", "tests/a TestAll", "no such function"},
		{"core/gate.Decide", "tests/a TestAll/merge", "needs a test"},
		{"core/gate.Decide", "", "needs a test"},
	} {
		boundary := &ir.Boundary{CLI: ir.Lane{EnforcedBy: []string{c.function}, Test: c.test}}
		l := &linter{repo: repo, spec: &ir.Spec{Boundaries: []*ir.Boundary{boundary}}}
		l.boundaries()
		if (len(l.errs) == 0) != (c.want == "") || !strings.Contains(fmt.Sprint(l.errs), c.want) {
			t.Errorf("%+v gives %v", c, l.errs)
		}
	}
}
