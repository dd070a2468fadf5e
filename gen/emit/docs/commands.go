package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/gen/ir"
)

func commandLineOps(spec *ir.Spec) []*ir.Op {
	ops := slices.DeleteFunc(slices.Clone(spec.Ops), func(o *ir.Op) bool { return !o.On("cli") })
	slices.SortFunc(ops, func(a, b *ir.Op) int { return cmp.Compare(a.Name, b.Name) })
	return ops
}

func commandLineArgs(o *ir.Op) []*ir.Field {
	return slices.DeleteFunc(o.Args.Fields(), func(f *ir.Field) bool { return f.CLI.Hidden })
}

func synopsis(o *ir.Op) string {
	words := []string{"omh", o.Name}
	for _, f := range commandLineArgs(o) {
		switch {
		case f.Presence == ir.Required && f.CLI.Position == "":
			words = append(words, f.Spelling()+" <value>")
		case f.Presence == ir.Required:
			words = append(words, f.Spelling())
		case f.CLI.Position != "":
			words = append(words, "["+f.Spelling()+"]")
		}
	}
	return strings.Join(words, " ")
}

// notes says what a field's type does not.
func notes(f *ir.Field) string {
	switch {
	case f.Presence == ir.Required:
		return "required"
	case f.Default != nil && f.Default != "" && f.Default != false:
		return fmt.Sprintf("default %v", f.Default)
	}
	return ""
}

func commands(p *page, spec *ir.Spec) {
	p.add("[The command line](../cli.md) has the exit codes. A list is a flag that may be repeated. " +
		"Every command takes these, in any position:")
	arguments(p, spec.GlobalFlags.Fields(), (*ir.Field).Spelling)
	for _, o := range commandLineOps(spec) {
		p.add("## omh %s", o.Name)
		p.add("%s", prose(o.Description()))
		facts := []string{"Effect: " + o.Effect + "."}
		if o.Result != nil {
			facts = append(facts, "Result: "+link("records.md", o.Result.Name)+".")
		}
		if o.Output == "wrapper" {
			facts = append(facts, "Prints JSON unless stdout is a terminal.")
		}
		if len(o.Aliases) > 0 {
			facts = append(facts, "Also called "+code(o.Aliases...)+".")
		}
		p.add("%s", strings.Join(facts, " "))
		arguments(p, commandLineArgs(o), (*ir.Field).Spelling)
		p.fence("sh", o.Examples)
	}
}

func arguments(p *page, fields []*ir.Field, name func(*ir.Field) string) {
	p.table([]string{"Argument", "Type", "", "Meaning"}, rowsOf(fields, func(f *ir.Field) []string {
		return []string{code(name(f)), typeName(f.Type), notes(f), prose(f.Doc)}
	}))
}

func tools(p *page, spec *ir.Spec) {
	for _, o := range spec.Ops {
		if !o.IsTool() {
			continue
		}
		p.add("## %s", o.Tool)
		p.add("%s. Surfaces: %s. Effect: %s. Result: %s.",
			prose(o.Summary), strings.Join(o.Expose, ", "), o.Effect, link("records.md", o.Result.Name))
		arguments(p, slices.DeleteFunc(o.Args.Fields(), func(f *ir.Field) bool { return f.CLI.Only }),
			func(f *ir.Field) string { return f.Name })
	}
}
