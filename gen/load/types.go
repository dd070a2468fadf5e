package load

import (
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"

	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

// Types are read from the syntax, not from evaluated values: evaluation forgets which
// class or vocabulary a string came from, and would let through what no emitter can express.

var scalars = map[string]ir.Kind{"string": ir.String, "int": ir.Int, "number": ir.Float, "bool": ir.Bool}

// fieldType reads `T`, `T | ""` or `T | *default`.
func (l *loader) fieldType(expr ast.Expr) (t *ir.Type, defaultValue any) {
	union, ok := expr.(*ast.BinaryExpr)
	if !ok || union.Op != token.OR {
		return l.typeOf(expr), nil
	}
	t = l.typeOf(union.X)
	if star, ok := union.Y.(*ast.UnaryExpr); ok && star.Op == token.MUL {
		defaultValue = l.constant(star.X)
		l.checkValue(position(star.Pos()), t, defaultValue)
		t.OrEmpty = defaultValue == ""
		return t, defaultValue
	}
	if lit, ok := union.Y.(*ast.BasicLit); !ok || lit.Value != `""` || t.Kind != ir.String {
		l.errs.Add(position(union.Y.Pos()),
			`a union may only add "" or a *default; declare a vocabulary and write enum.<Name>`)
	}
	t.OrEmpty = true
	return t, nil
}

func (l *loader) typeOf(expr ast.Expr) *ir.Type {
	pos := position(expr.Pos())
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return l.typeOf(e.X)
	case *ast.BasicLit:
		value := l.constant(e)
		return &ir.Type{Kind: kindOf(value), Const: value}
	case *ast.Ident:
		if kind, ok := scalars[e.Name]; ok {
			return &ir.Type{Kind: kind}
		}
		if name, ok := strings.CutPrefix(e.Name, "#"); ok {
			if class := ir.Find(l.spec.Classes, name); class != nil {
				return &ir.Type{Kind: ir.String, Class: class}
			}
			if r := ir.Find(l.spec.Records, name); r != nil {
				return &ir.Type{Kind: ir.Object, Record: r}
			}
			return &ir.Type{Kind: ir.String, Class: &ir.Class{}} // reported by missingDefinitions
		}
	case *ast.SelectorExpr:
		if name, ok := strings.CutPrefix(source(e), "enum."); ok {
			return &ir.Type{Kind: ir.String, Vocab: resolve(l, pos, "vocabulary", l.spec.Vocabs, name)}
		}
	case *ast.ListLit:
		if open, ok := only(e.Elts).(*ast.Ellipsis); ok && open.Type != nil {
			return &ir.Type{Kind: ir.List, Elem: l.typeOf(open.Type)}
		}
	case *ast.StructLit:
		if _, open := only(e.Elts).(*ast.Ellipsis); open {
			return &ir.Type{Kind: ir.Document}
		}
		if f, ok := only(e.Elts).(*ast.Field); ok && source(f.Label) == "[string]" {
			return &ir.Type{Kind: ir.Map, Elem: l.typeOf(f.Value)}
		}
	case *ast.BinaryExpr:
		if e.Op == token.AND {
			t := l.typeOf(e.X)
			l.bound(t, e.Y)
			return t
		}
	}
	l.errs.Add(pos, "%s is not a type that omhgen supports; use string, int, number, bool, a #Class, a #Record, "+
		"enum.<Name>, [...T] or {[string]: T}",
		codec.Clip(codec.OneLine(source(expr)), 40))
	return &ir.Type{Kind: ir.String}
}

// bound applies >=N or <=N to a number, or list.MinItems(N) or list.MaxItems(N) to a list.
func (l *loader) bound(t *ir.Type, expr ast.Expr) {
	var target **int
	var argument ast.Expr
	switch e := expr.(type) {
	case *ast.UnaryExpr:
		if t.Kind == ir.Int || t.Kind == ir.Float {
			target, argument = map[token.Token]**int{token.GEQ: &t.Min, token.LEQ: &t.Max}[e.Op], e.X
		}
	case *ast.CallExpr:
		if t.Kind == ir.List && len(e.Args) == 1 {
			target, argument = map[string]**int{"list.MinItems": &t.Min,
				"list.MaxItems": &t.Max}[source(e.Fun)], e.Args[0]
		}
	}
	if target != nil {
		if n, ok := l.constant(argument).(int); ok {
			*target = &n
			return
		}
	}
	l.errs.Add(position(expr.Pos()), "this bound is not supported; use >=N or <=N on a number, "+
		"list.MinItems(N) or list.MaxItems(N) on a list, or a class on a string")
}

// constant reads a literal, or limits.<Name>.value.
func (l *loader) constant(expr ast.Expr) any {
	text := source(expr)
	if name, ok := strings.CutPrefix(text, "limits."); ok {
		limit := resolve(l, position(expr.Pos()), "limit", l.spec.Limits, strings.TrimSuffix(name, ".value"))
		if limit != nil {
			return limit.Value
		}
		return 0
	}
	if s, err := literal.Unquote(text); err == nil {
		return s
	}
	if n, err := strconv.Atoi(strings.ReplaceAll(text, "_", "")); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	if text != "true" && text != "false" {
		l.errs.Add(position(expr.Pos()), "expected a string, a number, true, false or limits.<Name>.value")
	}
	return text == "true"
}

// checkValue refuses a default, or a value in a rule, that its type does not allow.
func (l *loader) checkValue(pos ir.Pos, t *ir.Type, value any) {
	kind := kindOf(value)
	n, isInt := value.(int)
	switch {
	case kind != t.Kind && (kind != ir.Int || t.Kind != ir.Float):
		l.errs.Add(pos, "%#v is not of the field's type, %s", value, t.Kind)
	case isInt && (t.Min != nil && n < *t.Min || t.Max != nil && n > *t.Max):
		l.errs.Add(pos, "%d is outside the field's own bounds", n)
	case t.Vocab != nil && value != "":
		resolve(l, pos, "member of "+t.Vocab.Name, t.Vocab.Members, value.(string))
	}
}

func kindOf(value any) ir.Kind {
	switch value.(type) {
	case string:
		return ir.String
	case int:
		return ir.Int
	case float64:
		return ir.Float
	default:
		return ir.Bool
	}
}

func only[T any](list []T) (item T) {
	if len(list) == 1 {
		return list[0]
	}
	return item
}

func source(node ast.Node) string {
	switch n := node.(type) {
	case *ast.BasicLit:
		return n.Value
	case *ast.Ident:
		return n.Name
	case *ast.SelectorExpr:
		return source(n.X) + "." + source(n.Sel)
	}
	text, _ := format.Node(node)
	return strings.TrimSpace(string(text))
}
