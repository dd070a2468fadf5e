package diff

import (
	"fmt"

	"omh/gen/ir"
)

// A role says who relies on a field, and so which changes to it break them.
type role int

const (
	named  role = iota // only its existence matters
	input              // callers supply it
	output             // callers read it
	stored             // files hold it
)

// An item is one thing that users can rely on.
type item struct {
	parent string // the item whose coming or going covers this one
	name   string // as an upgrade step would spell it
	role   role
	field  *ir.Field
	record *ir.Record // of a store
	detail string     // any other fact whose change is worth a line
}

// A surface is every item of a spec, keyed by a phrase that names it.
type surface map[string]item

func surfaceOf(spec *ir.Spec) surface {
	s := surface{}
	for _, skill := range spec.Skills {
		key := "skill " + skill.Name
		s[key] = item{name: skill.Name, detail: skill.Description}
		for _, name := range append([]string{skill.Display}, skill.Aliases...) {
			s["skill name "+name] = item{parent: key, name: name}
		}
	}
	for _, v := range spec.Vocabs {
		key := "vocabulary " + v.Name
		s[key] = item{name: v.Name}
		for _, m := range v.Members {
			s["member "+m.Name+" of "+key] = item{parent: key, name: m.Name}
		}
	}
	for _, f := range spec.GlobalFlags.Fields() {
		s["global flag "+f.Spelling()] = item{name: f.Spelling(), role: input, field: f}
	}
	for _, o := range spec.Ops {
		s.operation(o)
	}
	for _, store := range spec.Stores {
		key := "stored file " + store.Path
		s[key] = item{name: store.Path, role: stored, record: store.Record, detail: store.Record.Format()}
		s.fields(key, key, "", store.Record, stored)
	}
	return s
}

func (s surface) operation(o *ir.Op) {
	add := func(key, name string, spell func(*ir.Field) (spelling string, offered bool)) {
		s[key] = item{name: name}
		for _, f := range o.Args.Fields() {
			if spelling, offered := spell(f); offered {
				s["argument "+spelling+" of "+key] = item{parent: key, name: spelling, role: input, field: f}
			}
		}
		if o.Result != nil {
			s.fields(key, key, "", o.Result, output)
		}
	}
	if o.On("cli") {
		add("command `omh "+o.Name+"`", o.Name, func(f *ir.Field) (string, bool) { return f.Spelling(), !f.CLI.Hidden })
	}
	for _, host := range []string{"plugin", "mcp"} {
		if o.On(host) {
			add(host+" tool "+o.Tool, o.Tool, func(f *ir.Field) (string, bool) { return f.Name, !f.CLI.Only })
		}
	}
}

func (s surface) fields(owner, parent, prefix string, r *ir.Record, as role) {
	for _, f := range r.Fields() {
		key := fmt.Sprintf("key %s%s of %s", prefix, f.Name, owner)
		s[key] = item{parent: parent, name: f.Name, role: as, field: f}
		if nested := f.Type.Leaf().Record; nested != nil {
			s.fields(owner, key, prefix+f.Name+".", nested, as)
		}
	}
	for _, rule := range r.Rules {
		if as == stored {
			s[fmt.Sprintf("rule %q of %s", prefix+rule.String(), owner)] = item{parent: parent, role: stored}
		}
	}
}
