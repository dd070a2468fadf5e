package lint

import (
	"regexp"
	"slices"
	"strings"

	"omh/gen/ir"
)

var generatedName = regexp.MustCompile(`\b(?:record|vocab|policy|catalog|registry)\.([A-Z]\w*)`)

// A usage is the set of names that something refers to.
type usage map[string]bool

func (u usage) record(r *ir.Record) {
	if r == nil || u["#"+r.Name] {
		return
	}
	u["#"+r.Name] = true
	for _, m := range r.Members {
		t := m.Type.Leaf()
		u.record(t.Record)
		if t.Vocab != nil {
			u["enum."+t.Vocab.Name] = true
		}
	}
}

// unused reports what neither the spec nor the hand-written Go refers to.
func (l *linter) unused() {
	used := usage{}
	for _, dir := range []string{"runtime", "cmd"} {
		l.files(dir, func(name, text string) {
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				for _, match := range generatedName.FindAllStringSubmatch(text, -1) {
					used[match[1]] = true
				}
			}
		})
	}
	// An emitter reads a table by its name.
	l.files("gen/emit", func(name, text string) {
		for _, t := range l.spec.Tables {
			if strings.Contains(text, `"`+t.Name+`"`) && !strings.HasSuffix(name, "_test.go") {
				used[t.Name] = true
			}
		}
	})
	l.markDeclared(used)
	report := func(d *ir.Decl, kind string, isUsed bool) {
		if !isUsed {
			l.errs.Add(d.Pos, "nothing uses the %s %s; use it or remove it", kind, d.Name)
		}
	}
	for _, r := range l.spec.Records {
		report(&r.Decl, "record", used["#"+r.Name])
	}
	for _, v := range l.spec.Vocabs {
		named := slices.ContainsFunc(v.Members, func(m *ir.Decl) bool { return used[v.Name+ir.GoName(m.Name)] })
		report(&v.Decl, "vocabulary", used["enum."+v.Name] || used[v.Name] || used[v.Name+"Values"] || named)
	}
	for _, s := range l.spec.Stores {
		report(&s.Decl, "store", used[s.Name])
	}
	for _, t := range l.spec.Tables {
		report(&t.Decl, "table", used[t.Name] || used[t.Name+"Row"])
	}
	for _, list := range l.spec.WordLists {
		report(&list.Decl, "word list", used[list.Name])
	}
	for _, m := range l.spec.Machines {
		report(&m.Decl, "machine", used[m.Name])
		for _, event := range m.Events.Members {
			moves := slices.ContainsFunc(m.Transitions, func(t ir.Transition) bool { return t.On == event.Name })
			report(event, "action", moves || used[m.Events.Name+ir.GoName(event.Name)])
		}
	}
}

// markDeclared follows the references inside the spec, starting from what the runtime reaches.
func (l *linter) markDeclared(used usage) {
	for _, r := range l.spec.Records {
		if used[r.Name] {
			used.record(r)
		}
	}
	for _, o := range l.spec.Ops {
		used.record(o.Args)
		used.record(o.Result)
	}
	for _, s := range l.spec.Stores {
		used.record(s.Record)
	}
	for _, t := range l.spec.Tables {
		used.record(t.Row)
	}
	for _, m := range l.spec.Machines {
		used["enum."+m.States.Name], used["enum."+m.Events.Name] = true, true
	}
}
