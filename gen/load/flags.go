package load

import (
	"cuelang.org/go/cue"

	"omh/gen/ir"
	"omh/runtime/kit/operation"
)

// flagRules reads which of an operation's arguments exclude or need one another.
func (l *loader) flagRules(o *ir.Op, list cue.Value) {
	for items, err := list.List(); err == nil && items.Next(); {
		item := items.Value()
		var rule operation.FlagRule
		if subject, err := field(item, "flag").String(); err == nil {
			rule.Keys = []string{subject}
		}
		entries(item, func(name string, v cue.Value) {
			var keys []string
			if v.Decode(&keys) == nil {
				rule.Kind = operation.RuleKind(name)
				rule.Keys = append(rule.Keys, keys...)
			}
		})
		for _, key := range rule.Keys {
			resolve(l, where(item), "argument of "+o.Name, o.Args.Fields(), key)
		}
		o.FlagRules = append(o.FlagRules, rule)
	}
}
