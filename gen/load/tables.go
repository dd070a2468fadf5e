package load

import (
	"regexp"
	"slices"
	"time"

	"cuelang.org/go/cue"

	"omh/gen/ir"
)

func (l *loader) product() {
	v := field(l.root, "product")
	l.cueError(v.Decode(&l.spec.Product), ir.Pos{File: specDir})
}

func (l *loader) classes() {
	l.spec.Classes = section(l, "classes", func(class *ir.Class, v cue.Value) {
		matchesEmpty, err := regexp.MatchString(class.Pattern, "")
		if err != nil {
			l.errs.Add(where(field(v, "pattern")), "%v", err)
		}
		class.RefusesEmpty = !matchesEmpty
	})
}

func (l *loader) vocabs() {
	l.spec.Vocabs = section(l, "vocab", func(vocab *ir.Vocab, v cue.Value) {
		entries(field(v, "members"), func(name string, member cue.Value) {
			doc, _ := member.String()
			vocab.Members = append(vocab.Members, &ir.Decl{Name: name, Doc: doc, Pos: where(member)})
		})
	})
}

func (l *loader) limits() {
	l.spec.Limits = section(l, "limits", func(limit *ir.Limit, v cue.Value) {
		text, err := field(v, "duration").String()
		if (err == nil) == field(v, "value").Exists() {
			l.errs.Add(limit.Pos, "a limit has either a value or a duration")
		} else if err == nil {
			if limit.Duration, err = time.ParseDuration(text); err != nil || limit.Duration <= 0 {
				l.errs.Add(limit.Pos, `%q is not a duration; write one such as "90s" or "6h"`, text)
			}
		}
	})
	for _, inner := range l.spec.Limits {
		if inner.Within != "" {
			l.nested(inner)
		}
	}
}

// nested checks that a limit is reached before the one around it. The order is strict, so it has no cycle.
func (l *loader) nested(inner *ir.Limit) {
	switch outer := resolve(l, inner.Pos, "limit", l.spec.Limits, inner.Within); {
	case outer == nil:
	case (inner.Duration == 0) != (outer.Duration == 0):
		l.errs.Add(inner.Pos, "%s is within %s, but only one of them is a duration; name a limit of the same kind",
			inner.Name, outer.Name)
	case inner.Duration >= outer.Duration && inner.Value >= outer.Value:
		l.errs.Add(inner.Pos, "%s is within %s but is not below it; lower the first or raise the second",
			inner.Name, outer.Name)
	}
}

func (l *loader) machines() {
	l.spec.Machines = section(l, "machines", func(m *ir.Machine, v cue.Value) {
		m.States = named(l, v, "states", "vocabulary", l.spec.Vocabs)
		m.Events = named(l, v, "events", "vocabulary", l.spec.Vocabs)
		if m.States == nil || m.Events == nil {
			return
		}
		states := func(pos ir.Pos, names ...string) {
			for _, name := range names {
				resolve(l, pos, "member of "+m.States.Name, m.States.Members, name)
			}
		}
		states(where(field(v, "initial")), m.Initial)
		states(where(field(v, "final")), m.Final...)
		taken := map[[2]string]bool{}
		for i, t := range m.Transitions {
			pos := where(field(v, "transitions").LookupPath(cue.MakePath(cue.Index(i))))
			states(pos, t.To)
			states(pos, t.From...)
			resolve(l, pos, "member of "+m.Events.Name, m.Events.Members, t.On)
			for _, from := range t.From {
				if taken[[2]string{from, t.On}] {
					l.errs.Add(pos, "%s already has a transition on %s; remove one", from, t.On)
				}
				taken[[2]string{from, t.On}] = true
			}
		}
	})
}

func (l *loader) wordLists() {
	l.spec.WordLists = section[ir.WordList](l, "wordlists", nil)
}

// tables has CUE check each row against the row's record, which also fills in its defaults.
func (l *loader) tables() {
	if l.catalogIsBroken { // many tables are made from the skills, and each would repeat the mistake
		return
	}
	l.spec.Tables = section(l, "tables", func(t *ir.Table, v cue.Value) {
		t.Row = named(l, v, "row", "record", l.spec.Records)
		if t.Row == nil || l.onlyTables != nil && !slices.Contains(l.onlyTables, t.Name) {
			return
		}
		definition := l.root.LookupPath(cue.MakePath(cue.Def(t.Row.Name)))
		mistakesBefore := len(l.errs)
		rows, _ := field(v, "rows").List()
		for rows.Next() {
			var data map[string]any
			if !l.knownMembers(rows.Value(), &ir.Type{Kind: ir.Object, Record: t.Row}) {
				continue
			}
			row := definition.Unify(rows.Value())
			err := row.Validate(cue.Concrete(true))
			if err == nil {
				err = row.Decode(&data)
			}
			if err != nil {
				l.cueError(err, where(rows.Value()))
				continue
			}
			t.Rows = append(t.Rows, data)
		}
		if t.Key != "" && len(l.errs) == mistakesBefore {
			l.tableKey(t, v)
		}
	})
}

// tableKey checks that a lookup finds one row for each key, and a row for each member of a vocabulary.
func (l *loader) tableKey(t *ir.Table, v cue.Value) {
	key := named(l, v, "key", "field of "+t.Row.Name, t.Row.Fields())
	if key == nil {
		return
	}
	pos := where(field(v, "key"))
	if key.Type.Kind != ir.String || key.Presence == ir.Optional {
		l.errs.Add(pos, "the key of a table must be a string that every row has")
		return
	}
	seen := map[any]bool{}
	for _, row := range t.Rows {
		if seen[row[t.Key]] {
			l.errs.Add(pos, "two rows of %s have the %s %q; remove one", t.Name, t.Key, row[t.Key])
		}
		seen[row[t.Key]] = true
	}
	if key.Type.Vocab == nil || t.Partial {
		return
	}
	for _, member := range key.Type.Vocab.Members {
		if !seen[member.Name] {
			l.errs.Add(pos, "%s has no row for %q; add one, or set partial: true", t.Name, member.Name)
		}
	}
}

// knownMembers reports a mistyped vocabulary member in one line, where CUE would give a line for each member.
func (l *loader) knownMembers(v cue.Value, t *ir.Type) bool {
	before := len(l.errs)
	switch {
	case t.Vocab != nil:
		if name, err := v.String(); err == nil && name != "" && ir.Find(t.Vocab.Members, name) == nil {
			resolve(l, where(v), "member of "+t.Vocab.Name, t.Vocab.Members, name)
		}
	case t.Kind == ir.List:
		for items, err := v.List(); err == nil && items.Next(); {
			l.knownMembers(items.Value(), t.Elem)
		}
	case t.Kind == ir.Object:
		for _, f := range t.Record.Fields() {
			l.knownMembers(field(v, f.Name), f.Type)
		}
	}
	return len(l.errs) == before
}
