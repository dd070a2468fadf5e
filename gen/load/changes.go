package load

import (
	"cuelang.org/go/cue"

	"omh/gen/ir"
)

func (l *loader) upgrades() {
	l.spec.Upgrades = section[ir.Upgrade](l, "upgrades", nil)
}

func (l *loader) changeClasses() {
	l.spec.ChangeClasses = section(l, "changes", func(class *ir.ChangeClass, v cue.Value) {
		for rules, _ := field(v, "rules").List(); rules.Next(); {
			var rule ir.ChangeRule
			rule.Rule, _ = field(rules.Value(), "rule").String()
			rule.Pos = where(rules.Value())
			if tests := field(rules.Value(), "tests"); tests.Kind() == cue.ListKind {
				l.cueError(tests.Decode(&rule.Tests), rule.Pos)
			}
			class.Rules = append(class.Rules, rule)
		}
	})
}
