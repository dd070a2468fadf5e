// Package rules tells which classes of change a set of paths falls in, and which tests enforce their rules.
package rules

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"omh/gen/ir"
)

// Report lists the classes that the paths touch with their rules, then the command that runs their tests.
func Report(spec *ir.Spec, changed []string) string {
	var out strings.Builder
	packages, tests := map[string]bool{}, map[string]bool{}
	for _, class := range spec.ChangeClasses {
		if !slices.ContainsFunc(changed, func(name string) bool { return covers(class, name) }) {
			continue
		}
		fmt.Fprintf(&out, "%s\n", class.Name)
		for _, rule := range class.Rules {
			if len(rule.Tests) == 0 {
				rule.Rule += " (review-only)"
			}
			fmt.Fprintf(&out, "  - %s\n", rule.Rule)
			for _, test := range rule.Tests {
				dir, name, _ := strings.Cut(test, " ")
				function, _, _ := strings.Cut(name, "/")
				packages["./"+dir], tests[function] = true, true
			}
		}
		out.WriteString("\n")
	}
	switch {
	case out.Len() == 0:
		return "No class of change is touched.\n"
	case len(tests) > 0:
		fmt.Fprintf(&out, "go test -count=1 -run '^(%s)$' %s\n",
			strings.Join(slices.Sorted(maps.Keys(tests)), "|"), strings.Join(slices.Sorted(maps.Keys(packages)), " "))
	}
	return out.String()
}

func covers(class *ir.ChangeClass, name string) bool {
	return slices.ContainsFunc(class.Paths, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched || strings.HasSuffix(pattern, "/") && strings.HasPrefix(name, pattern)
	})
}
