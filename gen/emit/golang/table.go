package golang

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/dave/jennifer/jen"

	"omh/gen/ir"
)

func (e *emitter) product() {
	constant := func(name, doc, value string) {
		declare(e.index("policy"), name, doc).Const().Id(name).Op("=").Lit(value)
	}
	constant("Name", "The product's name, which is also its plugin's.", e.spec.Product.Name)
	constant("Version", "This release.", e.spec.Product.Version)
	constant("Description", "What the product does.", e.spec.Product.Description)
	constant("HomeFile", "The file in the installed plugin's folder that holds the path of the omh home.",
		e.spec.Product.HomeFile)
}

func (e *emitter) limits() {
	for _, l := range e.spec.Limits {
		value := jen.Lit(l.Value)
		if l.Duration != 0 {
			value = duration(l.Duration)
		}
		declare(e.file("policy", l.Pos), l.Name, l.Doc).Const().Id(l.Name).Op("=").Add(value)
	}
}

func duration(d time.Duration) *jen.Statement {
	unit, name := time.Millisecond, "Millisecond"
	units := map[time.Duration]string{time.Second: "Second", time.Minute: "Minute", time.Hour: "Hour"}
	for larger, largerName := range units {
		if d%larger == 0 && larger > unit {
			unit, name = larger, largerName
		}
	}
	return jen.Lit(int(d/unit)).Op("*").Qual("time", name)
}

func (e *emitter) machines() {
	for _, m := range e.spec.Machines {
		generic := func(name string) *jen.Statement {
			return jen.Qual(kitPath+"machine",
				name).Types(jen.Qual(vocabPkg, m.States.Name), jen.Qual(vocabPkg, m.Events.Name))
		}
		var k keyed
		k.lit("Noun", m.Noun)
		k.code("Initial", member(m.States, m.Initial))
		k.code("Final", members(m.States, m.Final))
		transitions := each(m.Transitions, func(t ir.Transition) jen.Code {
			var k keyed
			k.code("From", members(m.States, t.From))
			k.code("On", member(m.Events, t.On))
			k.code("To", member(m.States, t.To))
			return jen.Values(k...)
		})
		k.code("Transitions", jen.Index().Add(generic("Transition"), lines(transitions...)))
		declare(e.file("policy", m.Pos), m.Name, m.Doc).Var().Id(m.Name).Op("=").Op("&").
			Add(generic("Machine"), lines(k...))
	}
}

func (e *emitter) tables() {
	for _, t := range e.spec.Tables {
		rows := each(t.Rows, func(row map[string]any) jen.Code { return recordLiteral(t.Row, row) })
		f := e.file(t.Package, t.Pos)
		declare(f, t.Name, t.Doc).Var().Id(t.Name).Op("=").Index().Qual(recordPkg, t.Row.Name).Add(lines(rows...))
		if t.Key != "" {
			lookup(f, t)
		}
	}
}

func (e *emitter) wordLists() {
	for _, l := range e.spec.WordLists {
		words := each(l.Words, func(word string) jen.Code { return jen.Lit(word) })
		declare(e.file("policy", l.Pos), l.Name, l.Doc).Var().Id(l.Name).Op("=").Index().String().Add(lines(words...))
	}
}

func (e *emitter) stores() {
	const storePkg = kitPath + "store"
	for _, s := range e.spec.Stores {
		var layout, k keyed
		layout.lit("Name", s.Name)
		layout.lit("Noun", s.Noun)
		layout.lit("Pattern", s.Path)
		k.code("Layout", jen.Qual(storePkg, "Layout").Values(layout...))
		form := "Ledger"
		if !s.IsLedger() {
			form = "Doc"
			k.code("Remembered", jen.Qual(policyPkg, "AppliedMutations"))
		}
		declare(e.file("registry", s.Pos), s.Name, s.Doc).Var().Id(s.Name).Op("=").
			Op("&").Qual(storePkg, form).Types(jen.Qual(recordPkg, s.Record.Name)).Add(lines(k...))
	}
	declare(e.index("registry"), "All", "Every store.").Var().Id("All").Op("=").Index().Qual(storePkg, "Family").
		Add(lines(each(e.spec.Stores, func(s *ir.Store) jen.Code { return jen.Id(s.Name) })...))
}

// literal writes a value of the spec as a Go expression.
func literal(t *ir.Type, value any) *jen.Statement {
	element := func(item any) jen.Code {
		if t.Elem.Record != nil {
			return recordLiteral(t.Elem.Record, item.(map[string]any))
		}
		return literal(t.Elem, item)
	}
	switch {
	case t.Vocab != nil && value != "":
		return member(t.Vocab, value.(string))
	case t.Record != nil:
		return goType(t).Add(recordLiteral(t.Record, value.(map[string]any)))
	case t.Kind == ir.List && t.Elem.Record != nil:
		return goType(t).Add(lines(each(value.([]any), element)...))
	case t.Kind == ir.List:
		return goType(t).Values(each(value.([]any), element)...)
	case t.Kind == ir.Map:
		entries := value.(map[string]any)
		return goType(t).Add(lines(each(slices.Sorted(maps.Keys(entries)), func(key string) jen.Code {
			return jen.Lit(key).Op(":").Add(element(entries[key]))
		})...))
	case t.Kind == ir.Int || t.Kind == ir.Float:
		return jen.Id(fmt.Sprint(value))
	}
	return jen.Lit(value)
}

func recordLiteral(r *ir.Record, row map[string]any) *jen.Statement {
	var k keyed
	for _, m := range r.Members {
		name, value := ir.GoName(m.Name), row[m.Name]
		switch {
		case m.Embedded:
			k.code(name, literal(m.Type, row))
		case isPointer(m) && value != nil && m.Type.Record != nil:
			k.code(name, jen.Op("&").Add(literal(m.Type, value)))
		case isPointer(m) && value != nil:
			k.code(name, jen.New(goType(m.Type).Call(literal(m.Type, value))))
		case !isZero(value):
			k.code(name, literal(m.Type, value))
		}
	}
	if len(k) > 3 {
		return lines(k...)
	}
	return jen.Values(k...)
}

func isZero(value any) bool {
	v := reflect.ValueOf(value)
	return value == nil || v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}
