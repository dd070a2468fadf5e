package golang

import (
	"github.com/dave/jennifer/jen"

	"omh/gen/ir"
)

func (e *emitter) vocabs() {
	for _, v := range e.spec.Vocabs {
		f := e.file("vocab", v.Pos)
		declare(f, v.Name, v.Doc).Type().Id(v.Name).String()
		f.Comment("The members of " + v.Name + ".")
		f.Const().DefsFunc(func(g *jen.Group) {
			for _, m := range v.Members {
				g.Id(v.Name + ir.GoName(m.Name)).Id(v.Name).Op("=").Lit(m.Name).Comment(m.Doc)
			}
		})
		f.Comment(v.Name + "Values lists the members in order.")
		f.Var().Id(v.Name + "Values").Op("=").Index().Id(v.Name).Add(lines(each(v.Members, func(m *ir.Decl) jen.Code {
			return member(v, m.Name)
		})...))
		f.Comment("Meaning returns what the member means.")
		f.Func().Params(jen.Id("v").Id(v.Name)).Id("Meaning").Params().String().Block(
			jen.Switch(jen.Id("v")).BlockFunc(func(g *jen.Group) {
				for _, m := range v.Members {
					g.Case(member(v, m.Name)).Block(jen.Return(jen.Lit(m.Doc)))
				}
				g.Default().Block(jen.Return(jen.Lit("")))
			}),
		)
	}
}

func member(v *ir.Vocab, name string) *jen.Statement {
	return jen.Qual(vocabPkg, v.Name+ir.GoName(name))
}

func members(v *ir.Vocab, names []string) *jen.Statement {
	return jen.Index().Qual(vocabPkg, v.Name).Values(each(names, func(name string) jen.Code {
		return member(v, name)
	})...)
}
