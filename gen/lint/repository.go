package lint

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

var testFunc = regexp.MustCompile(`(?m)^func ((?:Test|Fuzz)\w+)\(`)

// tests checks that each test which a rule or an upgrade relies on exists.
func (l *linter) tests() {
	for _, class := range l.spec.ChangeClasses {
		for _, rule := range class.Rules {
			for _, test := range rule.Tests {
				l.needTest(rule.Pos, test, `; name one that exists, or write "review-only"`)
			}
		}
	}
	for _, upgrade := range l.spec.Upgrades {
		l.needTest(upgrade.Pos, upgrade.Test, "; name one that exists")
	}
}

func (l *linter) needTest(pos ir.Pos, test, fix string) {
	dir, name, _ := strings.Cut(test, " ")
	if names := l.testsIn(dir); !slices.Contains(names, name) {
		l.errs.Add(pos, "%s has no test %s%s", dir, name, cmp.Or(codec.DidYouMean(name, names), fix))
	}
}

func (l *linter) testsIn(dir string) (names []string) {
	sources, _ := fs.Glob(l.repo, dir+"/*_test.go")
	for _, name := range sources {
		source, _ := fs.ReadFile(l.repo, name)
		for _, match := range testFunc.FindAllSubmatch(source, -1) {
			names = append(names, string(match[1]))
		}
	}
	scripts, _ := fs.Glob(l.repo, dir+"/testdata/*.txtar")
	for _, name := range scripts {
		names = append(names, "TestScripts/"+strings.TrimSuffix(path.Base(name), ".txtar"))
	}
	return names
}

// Placeholders returns the files in which a starting point is not finished.
func Placeholders(repo fs.FS) ir.Errors {
	l := &linter{repo: repo}
	for _, dir := range []string{"spec", "runtime"} {
		l.files(dir, func(name, text string) {
			if before, _, found := strings.Cut(text, Placeholder); found {
				line := 1 + strings.Count(before, "\n")
				pos := ir.Pos{File: name, Line: line, Column: len(before) - strings.LastIndex(before, "\n")}
				l.errs.Add(pos, "the starting point is not finished; replace each %s in this file", Placeholder)
			}
		})
	}
	return l.errs
}
