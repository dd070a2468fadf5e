package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/gen/ir"
)

func byName[D ir.Declaration](list []D) []D {
	return slices.SortedFunc(slices.Values(list), func(a, b D) int {
		return cmp.Compare(a.Declared().Name, b.Declared().Name)
	})
}

func typeName(t *ir.Type) string {
	name := string(t.Kind)
	switch {
	case t.Const != nil:
		return code(fmt.Sprint(t.Const))
	case t.Class != nil:
		name = fmt.Sprintf("[%s](records.md#classes)", t.Class.Name)
	case t.Vocab != nil:
		name = link("vocabularies.md", t.Vocab.Name)
	case t.Record != nil:
		name = link("records.md", t.Record.Name)
	case t.Kind == ir.List:
		name = "list of " + typeName(t.Elem)
	case t.Kind == ir.Map:
		name = "map of " + typeName(t.Elem)
	}
	if t.Min != nil {
		name += fmt.Sprintf(", at least %d", *t.Min)
	}
	if t.Max != nil {
		name += fmt.Sprintf(", at most %d", *t.Max)
	}
	return name
}

func records(p *page, spec *ir.Spec) {
	p.add("A key marked `?` is left out when it has no value. " +
		"`omh schema <format>` prints the JSON Schema of a record that has a format name.")
	p.add("## Classes")
	p.table([]string{"Class", "Characters", "Meaning"}, rowsOf(spec.Classes, func(c *ir.Class) []string {
		return []string{c.Name, fmt.Sprint(c.Max), c.Doc}
	}))
	for _, r := range byName(spec.Records) {
		p.add("## %s", r.Name)
		p.add("%s", prose(r.Doc))
		p.table([]string{"Key", "Type", "Meaning"}, rowsOf(r.Fields(), func(f *ir.Field) []string {
			return []string{code(f.Name) + map[ir.Presence]string{ir.Optional: "?"}[f.Presence], typeName(f.Type),
				prose(f.Doc)}
		}))
		var rules []string
		for _, rule := range r.Rules {
			rules = append(rules, "- "+rule.String())
		}
		p.add("%s", strings.Join(rules, "\n"))
	}
}

func stores(p *page, spec *ir.Spec) {
	p.add("Paths are below the omh home, and `*` stands for an id. Files have mode 0600.")
	sorted := slices.SortedFunc(slices.Values(spec.Stores), func(a, b *ir.Store) int {
		return cmp.Compare(a.Path, b.Path)
	})
	p.table([]string{"Path", "Record", "Holds"}, rowsOf(sorted, func(s *ir.Store) []string {
		return []string{code(s.Path), link("records.md", s.Record.Name), prose(s.Doc)}
	}))
}

func vocabularies(p *page, spec *ir.Spec) {
	for _, v := range byName(spec.Vocabs) {
		p.add("## %s", v.Name)
		p.add("%s", prose(v.Doc))
		p.table([]string{"Member", "Meaning"},
			rowsOf(v.Members, func(m *ir.Decl) []string { return []string{code(m.Name), prose(m.Doc)} }))
	}
}
