package golang

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"omh/gen/ir"
)

func (e *emitter) classes() {
	for _, c := range e.spec.Classes {
		var k keyed
		k.lit("Expect", c.Expect)
		k.lit("Max", c.Max)
		k.lit("Pattern", c.Pattern)
		k.lit("Forbid", c.Forbid)
		k.code("Treatment", jen.Qual(codecPkg, ir.GoName(c.Treatment)))
		declare(e.file("record", c.Pos), c.Name, c.Doc).Var().Id(c.Name).Op("=").Op("&").Qual(codecPkg, "Class").
			Add(lines(k...))
	}
}

func (e *emitter) records() {
	for _, r := range e.spec.Records {
		f := e.file("record", r.Pos)
		if r.GoPackage != "" {
			declare(f, r.Name, r.Doc).Type().Id(r.Name).Op("=").Qual(kitPath+r.GoPackage, r.Name)
		} else {
			record(f, r)
		}
	}
	declare(e.index("record"), "New", "Returns an empty record by its name in the spec, or nil.").
		Func().Id("New").Params(jen.Id("name").String()).Qual(codecPkg, "Record").Block(
		jen.Switch(jen.Id("name")).Block(each(e.spec.Records, func(r *ir.Record) jen.Code {
			return jen.Case(jen.Lit(r.Name)).Block(jen.Return(jen.New(jen.Id(r.Name))))
		})...),
		jen.Return(jen.Nil()),
	)
}

func record(f *jen.File, r *ir.Record) {
	declare(f, r.Name, r.Doc).Type().Id(r.Name).StructFunc(func(g *jen.Group) {
		for _, m := range r.Members {
			if m.Embedded {
				g.Add(goType(m.Type))
				continue
			}
			comment(g, m.Doc)
			g.Id(ir.GoName(m.Name)).Add(fieldType(m)).Tag(tags(m))
		}
	})
	validator(f, r)
	defaults(f, r)
	migrations(f, r)
}

func goType(t *ir.Type) *jen.Statement {
	switch {
	case t.Vocab != nil:
		return jen.Qual(vocabPkg, t.Vocab.Name)
	case isTime(t):
		return jen.Qual(codecPkg, "Time")
	case t.Record != nil:
		return jen.Qual(recordPkg, t.Record.Name)
	case t.Kind == ir.Document:
		return jen.Qual(codecPkg, "Document")
	case t.Kind == ir.List:
		return jen.Index().Add(goType(t.Elem))
	case t.Kind == ir.Map:
		return jen.Map(jen.String()).Add(goType(t.Elem))
	}
	return jen.Id(map[ir.Kind]string{ir.String: "string", ir.Int: "int", ir.Float: "float64", ir.Bool: "bool"}[t.Kind])
}

func isTime(t *ir.Type) bool { return t.Class != nil && t.Class.Name == "Time" }

// isPointer is true where absent and zero are different things.
func isPointer(f *ir.Field) bool {
	return f.Presence == ir.Optional && (f.Type.Kind == ir.Object || f.Type.Kind == ir.Int || f.Type.Kind == ir.Float)
}

func fieldType(f *ir.Field) *jen.Statement {
	if isPointer(f) {
		return jen.Op("*").Add(goType(f.Type))
	}
	return goType(f.Type)
}

// tags tells the decoder what the absence of a key means; see codec.Field.
func tags(f *ir.Field) map[string]string {
	switch {
	case f.Presence == ir.Required:
		return map[string]string{"json": f.Name}
	case f.Presence == ir.Defaulted:
		return map[string]string{"json": f.Name, "check": "default"}
	case f.Type.Elem != nil:
		return map[string]string{"json": f.Name + ",omitempty"}
	case f.Type.RefusesEmpty():
		return map[string]string{"json": f.Name + ",omitzero", "check": "nonempty"}
	}
	return map[string]string{"json": f.Name + ",omitzero"}
}

func defaults(f *jen.File, r *ir.Record) {
	var assignments []jen.Code
	for _, field := range r.Fields() {
		if !isZero(field.Default) {
			assignments = append(assignments, self(field).Op("=").Add(literal(field.Type, field.Default)))
		}
	}
	if len(assignments) > 0 {
		f.Comment("SetDefaults gives each field that has a default its value.")
		f.Func().Params(jen.Id("r").Op("*").Id(r.Name)).Id("SetDefaults").Params().Block(assignments...)
	}
}

func migrations(f *jen.File, r *ir.Record) {
	if len(r.Migrations) == 0 {
		return
	}
	steps := each(r.Migrations, func(m ir.Migration) jen.Code {
		var k keyed
		k.lit("From", m.Format())
		k.code("Rename", jen.Map(jen.String()).String().Add(mapLiteral(m.Rename)))
		k.strings("Remove", m.Remove)
		k.code("Add", jen.Map(jen.String()).Any().Add(mapLiteral(m.Add)))
		return lines(k...)
	})
	f.Comment("Migrations lead from each earlier format to this one.")
	f.Func().Params(jen.Op("*").Id(r.Name)).Id("Migrations").Params().Index().Qual(codecPkg, "Migration").
		Block(jen.Return(jen.Index().Qual(codecPkg, "Migration").Add(lines(steps...))))
}

func mapLiteral[V any](m map[string]V) jen.Code {
	return jen.Values(each(slices.Sorted(maps.Keys(m)), func(key string) jen.Code {
		return jen.Lit(key).Op(":").Lit(m[key])
	})...)
}

func self(f *ir.Field) *jen.Statement { return jen.Id("r").Dot(ir.GoName(f.Name)) }
