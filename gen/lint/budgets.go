package lint

import (
	"omh/gen/emit/schema"
	"omh/gen/emit/skill"
	"omh/gen/ir"
)

// budgets bounds what omh adds to a model's context.
func (l *linter) budgets() {
	within := func(name string, pos ir.Pos, what string, size int) bool {
		limit := ir.Find(l.spec.Limits, name)
		if limit != nil && size > limit.Value {
			l.errs.Add(pos, "%s takes %d bytes and the budget is %d; shorten it, or raise limits.%s",
				what, size, limit.Value, name)
			return false
		}
		return true
	}
	index, fits := 0, true
	for _, s := range l.spec.Skills {
		within("SkillBytes", ir.Pos{File: s.Method.Path, Line: 1, Column: 1}, "this skill's SKILL.md",
			len(skill.Page(l.spec, s)))
		index += len("    - " + s.Display + ": " + s.Description + "\n") // a row of the index, as Hermes writes it
		fits = fits && within("SkillIndexBytes", s.Pos, "with this skill, the index in Hermes' prompt", index)
	}
	tools, fits := 0, true
	for _, o := range l.spec.Ops {
		if o.On("plugin") {
			tools += len(`{"name":"","description":"","parameters":}`) + len(o.Tool) + len(o.Summary) +
				len(schema.Tool(o))
			fits = fits && within("ToolSchemaBytes", o.Pos, "with this tool, the list of tool schemas", tools)
		}
	}
}
