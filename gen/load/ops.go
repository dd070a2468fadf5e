package load

import (
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"omh/gen/ir"
)

func (l *loader) ops() {
	groups := field(l.root, "groups")
	l.cueError(groups.Decode(&l.spec.Groups), where(groups))
	l.spec.GlobalFlags = resolve(l, ir.Pos{File: specDir}, "record", l.spec.Records, "GlobalFlags")
	if l.spec.GlobalFlags == nil {
		return
	}
	l.spec.Ops = section(l, "ops", func(o *ir.Op, v cue.Value) {
		if o.Tool == "" {
			o.Tool = "omh_" + strings.NewReplacer(" ", "_", "-", "_").Replace(o.Name)
		}
		if field(v, "result").Exists() {
			o.Result = named(l, v, "result", "record", l.spec.Records)
		}
		if o.Result == nil && !slices.Equal(o.Expose, []string{"cli"}) && !field(v, "result").Exists() {
			l.errs.Add(o.Pos, "a tool must answer with a record; add a result")
		}
		l.arguments(o, v.LookupPath(cue.MakePath(cue.Def("args"))))
		l.flagRules(o, field(v, "flags"))
		if o.View != nil && o.Result != nil {
			l.view(o, where(field(v, "view")))
		}
	})
	for _, o := range l.spec.Ops {
		for parent := o.Name; o.On("cli") && strings.Contains(parent, " "); {
			parent = parent[:strings.LastIndex(parent, " ")]
			if l.spec.Groups[parent] == "" && ir.Find(l.spec.Ops, parent) == nil {
				l.errs.Add(o.Pos, `the command %q has no summary; add groups: %[1]q: "..."`, parent)
			}
		}
	}
}

func (l *loader) arguments(o *ir.Op, v cue.Value) {
	o.Args = &ir.Record{Decl: ir.Decl{Name: ir.GoName(o.Name) + "Args", Doc: "The arguments of " + o.Name + ".",
		Pos: o.Pos}}
	if !v.Exists() {
		return
	}
	body, _ := v.Source().(ast.Expr)
	if f, ok := v.Source().(*ast.Field); ok {
		body = f.Value
	}
	l.members(o.Args, body)
	l.distinctKeys(o.Args)
	for _, f := range o.Args.Fields() {
		onCommandLine := o.On("cli") && !f.CLI.Hidden
		switch {
		case f.Doc == "":
			l.errs.Add(f.Pos, "the argument %s needs a comment above it: that is its help", f.Name)
		case onCommandLine && (f.Type.Kind == ir.Map || f.Type.Leaf().Kind == ir.Object):
			l.errs.Add(f.Pos, "the argument %s is not flat; take a #Path to a JSON file, or mark it @cli(hidden)",
				f.Name)
		case onCommandLine && slices.Contains(l.spec.GlobalSpellings(), f.Spelling()):
			l.errs.Add(f.Pos, "--%s is a global flag; choose another name", f.CLI.Flag)
		case f.CLI.Position != "" && (f.CLI.Position == "rest") != (f.Type.Kind == ir.List):
			l.errs.Add(f.Pos, "@cli(rest) takes a list; @cli(arg) and @cli(words) take one value")
		}
	}
}

var placeholder = regexp.MustCompile(`\{([^}]*)\}`)

func (l *loader) view(o *ir.Op, pos ir.Pos) {
	paths := append([]string{o.View.Text, o.View.Quote, o.View.Next}, o.View.Facts...)
	for _, match := range placeholder.FindAllStringSubmatch(o.View.Title, -1) {
		paths = append(paths, match[1])
	}
	for _, path := range paths {
		if path != "" {
			l.follow(pos, o.Result, path)
		}
	}
	for _, table := range o.View.Tables {
		t := l.follow(pos, o.Result, table.Rows)
		if t != nil && t.Kind != ir.List && t.Kind != ir.Map {
			l.errs.Add(pos, "%s is not a list, so it cannot be the rows of a table", table.Rows)
		} else if t != nil {
			for _, column := range table.Columns {
				l.follow(pos, t.Elem.Record, column)
			}
		}
	}
}

// follow returns the type at a dotted path of keys, or nil after reporting the key that is not there.
func (l *loader) follow(pos ir.Pos, r *ir.Record, path string) (t *ir.Type) {
	path, _, _ = strings.Cut(path, " as ")
	for key := range strings.SplitSeq(path, ".") {
		if r == nil {
			l.errs.Add(pos, "%q looks inside something that is not a record", path)
			return nil
		}
		f := resolve(l, pos, "field of "+r.Name, r.Fields(), key)
		if f == nil {
			return nil
		}
		t, r = f.Type, f.Type.Record
	}
	return t
}
