package load

import (
	"io/fs"
	"regexp"

	"omh/gen/ir"
)

// SkillRules loads what Hermes asks of any skill. It reads two small files, and not the rest of the spec.
func SkillRules(repo fs.FS) (*ir.SkillRules, error) {
	l := &loader{repo: repo, spec: &ir.Spec{}}
	l.parseFile(repo, "spec/policy/scanner.cue")
	l.parseFile(repo, "spec/policy/hermes_tools.cue")
	if !l.compile("scanner") {
		return nil, l.errs.Err()
	}
	rules := &ir.SkillRules{}
	var format struct{ Name string }
	var scanner []struct{ Doc, Pattern string }
	l.decode("skill_format", rules)
	l.decode("skill_format", &format)
	l.decode("hermes_tools", &rules.Tools)
	l.decode("scanner", &scanner)

	compile := func(section, pattern string) *regexp.Regexp {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			l.errs.Add(where(field(l.root, section)), "%v", err)
		}
		return compiled
	}
	rules.Name = compile("skill_format", format.Name)
	for _, rule := range scanner {
		rules.Scanner = append(rules.Scanner, ir.ScannerRule{Doc: rule.Doc, Pattern: compile("scanner", rule.Pattern)})
	}
	l.limits()
	limit := func(name string) int {
		if found := resolve(l, ir.Pos{File: specDir}, "limit", l.spec.Limits, name); found != nil {
			return found.Value
		}
		return 0
	}
	rules.DescriptionChars = limit("SkillDescription")
	rules.PageChars = limit("SkillPageChars")
	rules.InstallBytes = limit("SkillInstallBytes")
	return rules, l.errs.Err()
}

// decode fills a Go value from a top-level field.
func (l *loader) decode(name string, into any) {
	v := field(l.root, name)
	l.cueError(v.Decode(into), where(v))
}
