package golang

import (
	"github.com/dave/jennifer/jen"

	"omh/gen/ir"
)

// lookup emits the function that finds a table's row by its key, and the list of the keys.
func lookup(f *jen.File, t *ir.Table) {
	key := ir.Find(t.Row.Fields(), t.Key)
	doc := "Returns the row with that " + t.Key + ", or nil."
	if key.Type.Vocab != nil && !t.Partial {
		doc = "Returns the row with that " + t.Key + ". Every member of the vocabulary has one."
	}
	cases := jen.Switch(jen.Id("key")).BlockFunc(func(g *jen.Group) {
		for i, row := range t.Rows {
			g.Case(literal(key.Type, row[t.Key])).Block(jen.Return(jen.Op("&").Id(t.Name).Index(jen.Lit(i))))
		}
		g.Default().Block(jen.Return(jen.Nil()))
	})
	declare(f, t.Name+"Row", doc).Func().Id(t.Name+"Row").
		Params(jen.Id("key").Add(goType(key.Type))).
		Op("*").Qual(recordPkg, t.Row.Name).
		Block(cases)

	keys := each(t.Rows, func(row map[string]any) jen.Code { return literal(key.Type, row[t.Key]) })
	declare(f, t.Name+"Keys", "The "+t.Key+" of each row, in order.").Var().Id(t.Name+"Keys").
		Op("=").Index().Add(goType(key.Type), lines(keys...))
}
