package golang

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"omh/gen/ir"
)

// validator emits a record's Check method: a line for each field, then its rules.
func validator(f *jen.File, r *ir.Record) {
	var body []jen.Code
	for _, m := range r.Members {
		body = append(body, checkField(m)...)
	}
	for _, rule := range r.Rules {
		body = append(body, checkRule(r, rule))
	}
	f.Comment("Check implements codec.Record.")
	f.Func().Params(jen.Id("r").Op("*").Id(r.Name)).Id("Check").Params(jen.Id("c").Op("*").Qual(codecPkg, "Context")).
		Block(body...)
}

// A place is a value in generated code, as an expression and as its address.
type place struct{ value, address *jen.Statement }

func variable(value *jen.Statement) place  { return place{value, jen.Op("&").Add(value)} }
func pointee(pointer *jen.Statement) place { return place{jen.Op("*").Add(pointer), pointer} }

func checkField(f *ir.Field) []jen.Code {
	if f.Embedded {
		return []jen.Code{self(f).Dot("Check").Call(jen.Id("c"))}
	}
	at := variable(self(f))
	if isPointer(f) {
		at = pointee(self(f))
	}
	checks := checkValue(f.Name, f.Type, at, 0)
	mayBeUnset := isPointer(f) || f.Type.Kind == ir.String && (f.Presence == ir.Optional || f.Type.OrEmpty)
	if len(checks) > 0 && mayBeUnset {
		return []jen.Code{jen.If(isSet(f)).Block(checks...)}
	}
	return checks
}

func checkValue(key string, t *ir.Type, at place, depth int) (checks []jen.Code) {
	c, name := jen.Id("c"), jen.Lit(key)
	method := func(method string, args ...jen.Code) {
		checks = append(checks, c.Clone().Dot(method).Call(append([]jen.Code{name}, args...)...))
	}
	function := func(function string, args ...jen.Code) {
		checks = append(checks, jen.Qual(codecPkg, function).Call(append([]jen.Code{c, name}, args...)...))
	}
	switch {
	case t.Const != nil:
		function("Const", at.address, jen.Lit(t.Const))
	case t.Vocab != nil:
		function("OneOf", at.value, jen.Qual(vocabPkg, t.Vocab.Name+"Values"))
	case isTime(t):
		method("Text", jen.Parens(jen.Op("*").String()).Call(at.address), jen.Qual(recordPkg, t.Class.Name))
	case t.Class != nil:
		method("Text", at.address, jen.Qual(recordPkg, t.Class.Name))
	case t.Record != nil:
		method("Record", at.address)
	case t.Kind == ir.List:
		i, visit := string(rune('i'+depth)), jen.Nil()
		inner := checkValue("", t.Elem, variable(jen.Add(at.value).Index(jen.Id(i))), depth+1)
		if len(inner) > 0 {
			visit = jen.Func().Params(jen.Id(i).Int()).Add(inline(inner))
		}
		if len(inner) > 0 || t.Min != nil || t.Max != nil {
			method("List", jen.Len(at.value), jen.Lit(orZero(t.Min)), jen.Lit(orZero(t.Max)), visit)
		}
	case t.Kind == ir.Map:
		v := pointee(jen.Id("v"))
		v.value = jen.Parens(v.value)
		function("Map", at.value,
			jen.Func().Params(jen.Id("v").Op("*").Add(goType(t.Elem))).Add(inline(checkValue("", t.Elem, v, depth+1))))
	default:
		if t.Min != nil {
			method("AtLeast", jen.Float64().Call(at.value), jen.Lit(*t.Min))
		}
		if t.Max != nil {
			method("AtMost", jen.Float64().Call(at.value), jen.Lit(*t.Max))
		}
	}
	return checks
}

// inline is a function body on one line.
func inline(statements []jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ";"}, statements...)
}

func orZero(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}

func checkRule(r *ir.Record, rule ir.Rule) jen.Code {
	find := func(key string) *ir.Field { return ir.Find(r.Fields(), key) }
	condition := jen.Null()
	for i, value := range rule.Is {
		if i > 0 {
			condition.Op("||")
		}
		condition.Add(equals(find(rule.When), value))
	}
	var body []jen.Code
	require := func(key string, holds jen.Code, cause string) {
		cause += " when " + rule.Condition()
		body = append(body, jen.Id("c").Dot("Rule").Call(jen.Lit(key), holds, jen.Lit(cause)))
	}
	for _, key := range rule.Requires {
		require(key, isSet(find(key)), "is required")
	}
	for _, key := range rule.Forbids {
		require(key, isUnset(find(key)), "is not allowed")
	}
	for _, key := range slices.Sorted(maps.Keys(rule.Equals)) {
		require(key, equals(find(key), rule.Equals[key]), fmt.Sprint("must be ", rule.Equals[key]))
	}
	return jen.If(condition).Block(body...)
}

func equals(f *ir.Field, value any) jen.Code {
	switch value {
	case true:
		return self(f)
	case false:
		return jen.Op("!").Add(self(f))
	}
	return self(f).Op("==").Add(literal(f.Type, value))
}

func isSet(f *ir.Field) jen.Code {
	switch {
	case isPointer(f):
		return self(f).Op("!=").Nil()
	case f.Type.Elem != nil:
		return jen.Len(self(f)).Op(">").Lit(0)
	case f.Type.Kind == ir.String:
		return self(f).Op("!=").Lit("")
	case f.Type.Kind == ir.Bool:
		return self(f)
	}
	return jen.True()
}

func isUnset(f *ir.Field) jen.Code {
	switch {
	case isPointer(f):
		return self(f).Op("==").Nil()
	case f.Type.Elem != nil:
		return jen.Len(self(f)).Op("==").Lit(0)
	case f.Type.Kind == ir.String:
		return self(f).Op("==").Lit("")
	case f.Type.Kind == ir.Bool:
		return jen.Op("!").Add(self(f))
	}
	return jen.False()
}
