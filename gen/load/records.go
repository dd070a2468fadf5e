package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

// records reads every top-level definition that is not a class. Names come first, so
// that a record may refer to one in a later file. It reports whether the records can be walked.
func (l *loader) records() bool {
	var bodies []ast.Expr
	for _, file := range l.files {
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.Field)
			if !ok {
				continue
			}
			name, isDefinition := strings.CutPrefix(source(f.Label), "#")
			if !isDefinition || ir.Find(l.spec.Classes, name) != nil {
				continue
			}
			r := &ir.Record{Decl: ir.Decl{Name: name, Doc: comment(f), Pos: position(f.Pos())},
				GoPackage: attribute(f, "go")}
			if other := ir.Find(l.spec.Records, name); other != nil {
				l.errs.Add(r.Pos, "#%s is declared at %s too; rename one", name, other.Pos)
			} else if r.Doc == "" {
				l.errs.Add(r.Pos, "#%s needs a comment above it that says what it is", name)
			}
			l.spec.Records, bodies = append(l.spec.Records, r), append(bodies, f.Value)
		}
	}
	for i, r := range l.spec.Records {
		l.members(r, bodies[i])
	}
	for _, r := range l.spec.Records {
		if contains(r, r, map[*ir.Record]bool{}) {
			l.errs.Add(r.Pos, "#%s contains itself, so its documents have no bound on nesting", r.Name)
			return false
		}
	}
	for _, r := range l.spec.Records {
		l.distinctKeys(r)
	}
	return true
}

func (l *loader) members(r *ir.Record, body ast.Expr) {
	literal, ok := body.(*ast.StructLit)
	if !ok {
		l.errs.Add(r.Pos, "#%s must be a plain struct", r.Name)
		return
	}
	for _, decl := range literal.Elts {
		switch d := decl.(type) {
		case *ast.Field:
			r.Members = append(r.Members, l.field(d))
		case *ast.EmbedDecl:
			if t := l.typeOf(d.Expr); t.Record != nil {
				r.Members = append(r.Members,
					&ir.Field{Decl: ir.Decl{Name: t.Record.Name, Pos: position(d.Pos())}, Embedded: true, Type: t})
			}
		case *ast.CommentGroup:
		default:
			l.errs.Add(position(decl.Pos()),
				"a record holds only fields and embedded records; put conditions in rules: %s", r.Name)
		}
	}
}

func (l *loader) field(node *ast.Field) *ir.Field {
	name, _, _ := ast.LabelName(node.Label)
	f := &ir.Field{Decl: ir.Decl{Name: name, Doc: comment(node), Pos: position(node.Pos())}}
	f.Type, f.Default = l.fieldType(node.Value)
	switch collection := f.Type.Elem != nil; {
	case name == "":
		l.errs.Add(f.Pos, "a record is closed; give the field a name")
	case node.Constraint == token.ILLEGAL && (f.Default != nil || collection && f.Type.Min == nil):
		f.Presence = ir.Defaulted
	case f.Default != nil:
		l.errs.Add(f.Pos, "%s has a default, so write it without ! or ?", name)
	case node.Constraint == token.NOT:
		f.Presence = ir.Required
	case node.Constraint == token.OPTION && f.Type.Const == nil && (!collection || f.Type.Min == nil):
		f.Presence = ir.Optional
	default:
		l.errs.Add(f.Pos, "write %s! if the key is required, %[1]s? if it may be absent, or give it a *default", name)
	}
	f.CLI = l.cli(f, attribute(node, "cli"))
	return f
}

func (l *loader) cli(f *ir.Field, options string) ir.CLI {
	cli := ir.CLI{Flag: strings.ReplaceAll(f.Name, "_", "-")}
	for _, option := range strings.FieldsFunc(options, func(r rune) bool { return r == ',' || r == ' ' }) {
		switch key, value, _ := strings.Cut(option, "="); key {
		case "arg", "words", "rest":
			cli.Position = key
		case "flag":
			cli.Flag = value
		case "only":
			cli.Only = true
		case "hidden":
			cli.Hidden = true
		default:
			l.errs.Add(f.Pos, "@cli has no option %q; use arg, words, rest, flag=<name>, only or hidden", key)
		}
	}
	return cli
}

func (l *loader) distinctKeys(r *ir.Record) {
	seen := map[string]bool{"Check": true, "SetDefaults": true}
	for _, f := range r.Fields() {
		if seen[ir.GoName(f.Name)] {
			l.errs.Add(f.Pos, "the Go name %s is taken in %s; rename the field", ir.GoName(f.Name), r.Name)
		}
		seen[ir.GoName(f.Name)] = true
	}
}

func contains(outer, inner *ir.Record, seen map[*ir.Record]bool) bool {
	return slices.ContainsFunc(outer.Members, func(m *ir.Field) bool {
		r := m.Type.Leaf().Record
		if r == nil || seen[r] {
			return false
		}
		seen[r] = true
		return r == inner || contains(r, inner, seen)
	})
}

func (l *loader) rules() {
	entries(field(l.root, "rules"), func(name string, v cue.Value) {
		pos := where(v)
		r := resolve(l, pos, "record", l.spec.Records, name)
		if r == nil {
			return
		}
		l.cueError(v.Decode(&r.Rules), pos)
		use := func(key string, values ...any) {
			if f := resolve(l, pos, "field of "+name, r.Fields(), key); f != nil {
				for _, value := range values {
					l.checkValue(pos, f.Type, value)
				}
			}
		}
		for _, rule := range r.Rules {
			use(rule.When, rule.Is...)
			for _, key := range slices.Concat(rule.Requires, rule.Forbids) {
				use(key)
			}
			for _, key := range slices.Sorted(maps.Keys(rule.Equals)) {
				use(key, rule.Equals[key])
			}
		}
	})
}

func (l *loader) migrations() {
	entries(field(l.root, "migrations"), func(name string, v cue.Value) {
		if r := resolve(l, where(v), "record", l.spec.Records, name); r != nil {
			l.cueError(v.Decode(&r.Migrations), where(v))
			if slices.ContainsFunc(r.Migrations, func(m ir.Migration) bool { return m.Format() == r.Format() }) {
				l.errs.Add(where(v), "%s is the current format; give #%s a new schema_version", r.Format(), name)
			}
		}
	})
}

func (l *loader) stores() {
	l.spec.Stores = section(l, "stores", func(s *ir.Store, v cue.Value) {
		if s.Record = named(l, v, "record", "record", l.spec.Records); s.Record == nil {
			return
		}
		if s.Record.Format() == "" {
			l.errs.Add(s.Record.Pos, `#%s is stored, so it needs a field such as schema_version!: "name/v1"`,
				s.Record.Name)
		}
		l.storable(s.Record, s)
	})
}

// storable refuses unclassed strings, which is what keeps raw text and secrets off the disk.
func (l *loader) storable(r *ir.Record, s *ir.Store) {
	if r.GoPackage != "" {
		return
	}
	for _, m := range r.Members {
		switch t := m.Type.Leaf(); {
		case t.Record != nil:
			l.storable(t.Record, s)
		case t.Kind == ir.Document, t.Kind == ir.String && t.Class == nil && t.Vocab == nil && t.Const == nil:
			l.errs.Add(m.Pos,
				"%s is stored in %s, so it needs a class that redacts it, such as #Summary or #Ref, in place of string",
				m.Name, s.Name)
		}
	}
}

func comment(node ast.Node) string {
	var doc, trailing string
	for _, group := range ast.Comments(node) {
		if group.Doc {
			doc = group.Text()
		} else if group.Line {
			trailing = group.Text()
		}
	}
	return codec.OneLine(cmp.Or(doc, trailing))
}

func attribute(f *ast.Field, name string) string {
	for _, a := range f.Attrs {
		if key, body := a.Split(); key == name {
			return body
		}
	}
	return ""
}
