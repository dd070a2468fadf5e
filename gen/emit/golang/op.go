package golang

import (
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"omh/gen/emit/schema"
	"omh/gen/ir"
	"omh/runtime/kit/operation"
)

const (
	envPkg       = kitPath + "env"
	operationPkg = kitPath + "operation"
	viewPkg      = kitPath + "view"
)

func (e *emitter) ops() {
	byArea := map[string][]*ir.Op{}
	for _, o := range e.spec.Ops {
		byArea[o.Area()] = append(byArea[o.Area()], o)
	}
	areas := slices.Sorted(maps.Keys(byArea))
	for _, area := range areas {
		handler(e.file("op", byArea[area][0].Pos), area, byArea[area])
	}
	for _, o := range e.spec.Ops {
		f := e.file("op", o.Pos)
		record(f, o.Args)
		declare(f, ir.GoName(o.Name), o.Summary).Var().Id(ir.GoName(o.Name)).Op("=").Op("&").Id("Spec").
			Add(lines(entry(o)...))
	}

	f := e.index("op")
	declare(f, "Spec", "One row of the table.").
		Type().Id("Spec").Op("=").Qual(operationPkg, "Spec").Types(jen.Id("Handlers"))
	declare(f, "Handlers", "Supplies each area when one of its operations runs.").Type().Id("Handlers").Interface(
		each(areas, func(area string) jen.Code { return jen.Id(ir.GoName(area)).Params().Id(handlerName(area)) })...)
	declare(f, "All", "Every operation.").Var().Id("All").Op("=").Index().Op("*").Id("Spec").
		Add(lines(each(e.spec.Ops, func(o *ir.Op) jen.Code { return jen.Id(ir.GoName(o.Name)) })...))
	declare(f, "Global", "The flags that every command takes.").
		Var().Id("Global").Op("=").Add(arguments(e.spec.GlobalFlags))
	declare(f, "Groups", "The commands that only hold other commands.").
		Var().Id("Groups").Op("=").Index().Qual(operationPkg, "Group").
		Add(lines(each(slices.Sorted(maps.Keys(e.spec.Groups)), func(name string) jen.Code {
			var k keyed
			k.lit("Name", name)
			k.lit("Summary", e.spec.Groups[name])
			return jen.Values(k...)
		})...))
}

func handlerName(area string) string { return ir.GoName(area) + "Handler" }

func handler(f *jen.File, area string, ops []*ir.Op) {
	name := handlerName(area)
	declare(f, name, "What the "+area+" area must implement.").Type().Id(name).InterfaceFunc(func(g *jen.Group) {
		for _, o := range ops {
			comment(g, o.Summary)
			access, results := "Writer", jen.Error()
			if o.Effect == "read" {
				access = "Reader"
			}
			if o.Result != nil {
				results = jen.Params(jen.Op("*").Qual(recordPkg, o.Result.Name), jen.Error())
			}
			g.Id(ir.GoName(o.Name)).Params(jen.Op("*").Qual(envPkg, access), jen.Op("*").Id(o.Args.Name)).Add(results)
		}
	})
}

func entry(o *ir.Op) keyed {
	var k keyed
	k.lit("Name", o.Name)
	k.strings("Aliases", o.Aliases)
	k.lit("Summary", o.Summary)
	k.lit("Doc", o.Doc)
	k.strings("Examples", o.Examples)
	k.code("Effect", jen.Qual(operationPkg, ir.GoName(o.Effect)))
	k.code("Surfaces", jen.Custom(jen.Options{Separator: "|"}, each(o.Expose, func(s string) jen.Code {
		return jen.Qual(envPkg, ir.GoName(s))
	})...))
	k.lit("ForWrappers", o.Output == "wrapper")
	if o.IsTool() || o.On("hook") {
		k.lit("Tool", o.Tool)
	}
	if o.On("mcp") {
		k.lit("ToolSchema", string(schema.Tool(o)))
	}
	if len(o.Args.Fields()) > 0 {
		k.code("Args", arguments(o.Args))
	}
	if len(o.FlagRules) > 0 {
		k.code("FlagRules", jen.Index().Qual(operationPkg, "FlagRule").Add(lines(each(o.FlagRules, flagRule)...)))
	}
	if o.View != nil {
		k.code("View", jen.Op("&").Qual(viewPkg, "Layout").Add(lines(layout(o.View)...)))
	}
	constructor := func(t jen.Code) jen.Code {
		return jen.Func().Params().Qual(codecPkg, "Record").Add(inline([]jen.Code{jen.Return(jen.New(t))}))
	}
	k.code("NewArgs", constructor(jen.Id(o.Args.Name)))
	if o.Result != nil {
		k.code("NewResult", constructor(jen.Qual(recordPkg, o.Result.Name)))
	}
	k.code("Run", run(o))
	return k
}

func flagRule(rule operation.FlagRule) jen.Code {
	var k keyed
	k.code("Kind", jen.Qual(operationPkg, ir.GoName(string(rule.Kind))))
	k.strings("Keys", rule.Keys)
	return jen.Values(k...)
}

func arguments(r *ir.Record) jen.Code {
	return jen.Index().Qual(operationPkg, "Arg").Add(lines(each(r.Fields(), argument)...))
}

func argument(f *ir.Field) jen.Code {
	var k keyed
	k.lit("Key", f.Name)
	if !f.CLI.Hidden {
		k.lit("Flag", f.CLI.Flag)
	}
	if f.CLI.Position != "" {
		k.code("Position", jen.Qual(operationPkg,
			map[string]string{"arg": "OneWord", "words": "Words", "rest": "Rest"}[f.CLI.Position]))
	}
	k.lit("Required", f.Presence == ir.Required)
	k.lit("CLIOnly", f.CLI.Only)
	leaf := f.Type.Leaf()
	k.lit("IsPath", leaf.Class != nil && leaf.Class.Treatment == "locate")
	k.lit("Help", strings.TrimSuffix(f.Doc, "."))
	if leaf.Vocab != nil {
		k.strings("Choices", ir.Names(leaf.Vocab.Members))
	}
	return jen.Values(k...)
}

func layout(v *ir.View) keyed {
	var k keyed
	k.lit("Text", v.Text)
	k.lit("Title", v.Title)
	k.strings("Facts", v.Facts)
	if len(v.Tables) > 0 {
		tables := each(v.Tables, func(t ir.ViewTable) jen.Code {
			var k keyed
			k.lit("Rows", t.Rows)
			k.strings("Columns", t.Columns)
			return jen.Values(k...)
		})
		k.code("Tables", jen.Index().Qual(viewPkg, "TableLayout").Add(lines(tables...)))
	}
	k.lit("Empty", v.Empty)
	k.lit("Quote", v.Quote)
	k.lit("Next", v.Next)
	return k
}

// run is the typed call of the handler. A read operation is handed the half of the environment that cannot write.
func run(o *ir.Op) jen.Code {
	access := jen.Id("w")
	if o.Effect == "read" {
		access = jen.Op("&").Id("w").Dot("Reader")
	}
	call := jen.Id("h").Dot(ir.GoName(o.Area())).Call().Dot(ir.GoName(o.Name)).
		Call(access, jen.Id("args").Assert(jen.Op("*").Id(o.Args.Name)))
	results := []jen.Code{call}
	if o.Result == nil {
		results = []jen.Code{jen.Nil(), call}
	}
	return jen.Func().
		Params(jen.Id("h").Id("Handlers"), jen.Id("w").Op("*").Qual(envPkg, "Writer"),
			jen.Id("args").Qual(codecPkg, "Record")).
		Params(jen.Qual(codecPkg, "Record"), jen.Error()).
		Block(jen.Return(results...))
}
