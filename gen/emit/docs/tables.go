package docs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"omh/gen/ir"
)

func skills(p *page, spec *ir.Spec) {
	columns := []string{"Installed as", "Name", "Description", "Also answers to"}
	p.table(columns, rowsOf(byName(spec.Skills), func(s *ir.Skill) []string {
		return []string{fmt.Sprintf("[%s](../../skills/%[1]s/SKILL.md)", s.Display), code(s.Name), s.Description,
			code(s.Aliases...)}
	}))
}

// tablesOf writes the tables of one generated package, a column for each key. The skills have a page of their own.
func tablesOf(pkg string) func(*page, *ir.Spec) {
	return func(p *page, spec *ir.Spec) {
		for _, t := range byName(spec.Tables) {
			if t.Package != pkg || t.Name == "Skills" {
				continue
			}
			p.add("## %s", t.Name)
			p.add("%s", prose(t.Doc))
			keys := ir.Names(t.Row.Fields())
			p.table(keys, rowsOf(t.Rows, func(row map[string]any) (cells []string) {
				for _, key := range keys {
					cells = append(cells, prose(cell(row[key])))
				}
				return cells
			}))
		}
	}
}

func cell(value any) string {
	var parts []string
	switch v := value.(type) {
	case nil:
	case []any:
		for _, item := range v {
			parts = append(parts, cell(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if text := cell(v[key]); text != "" {
				parts = append(parts, key+": "+text)
			}
		}
		return "(" + strings.Join(parts, "; ") + ")"
	default:
		return fmt.Sprint(v)
	}
	return strings.Join(parts, ", ")
}

func wordLists(p *page, spec *ir.Spec) {
	p.table([]string{"List", "Meaning", "Words"}, rowsOf(byName(spec.WordLists), func(l *ir.WordList) []string {
		return []string{l.Name, prose(l.Doc), code(l.Words...)}
	}))
}

func limits(p *page, spec *ir.Spec) {
	p.table([]string{"Limit", "Value", "Meaning"}, rowsOf(byName(spec.Limits), func(l *ir.Limit) []string {
		value := fmt.Sprint(l.Value)
		if l.Duration != 0 {
			value = strings.Replace(strings.Replace(l.Duration.String(), "m0s", "m", 1), "h0m", "h", 1)
		}
		return []string{l.Name, value, prose(l.Doc)}
	}))
}

func machines(p *page, spec *ir.Spec) {
	for _, m := range byName(spec.Machines) {
		p.add("## %s", m.Name)
		p.add("%s States: %s. Events: %s.",
			prose(m.Doc), link("vocabularies.md", m.States.Name), link("vocabularies.md", m.Events.Name))
		lines := []string{"stateDiagram-v2", "  [*] --> " + m.Initial}
		for _, t := range m.Transitions {
			for _, from := range t.From {
				lines = append(lines, fmt.Sprintf("  %s --> %s: %s", from, t.To, strings.ReplaceAll(t.On, ":", "#58;")))
			}
		}
		for _, state := range m.Final {
			lines = append(lines, "  "+state+" --> [*]")
		}
		p.fence("mermaid", lines)
	}
}

func contributing(p *page, spec *ir.Spec) {
	p.add("`go run ./cmd/omhgen rules [git-ref]` prints the classes that a change touches, " +
		"and the command that runs their tests.")
	for _, class := range spec.ChangeClasses {
		p.add("## %s", class.Name)
		p.add("%s Paths: %s.", class.Doc, code(class.Paths...))
		p.table([]string{"Rule", "Enforced by"}, rowsOf(class.Rules, func(r ir.ChangeRule) []string {
			if len(r.Tests) == 0 {
				return []string{prose(r.Rule), "review-only"}
			}
			return []string{prose(r.Rule), code(r.Tests...)}
		}))
	}
}
