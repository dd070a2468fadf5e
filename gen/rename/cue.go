package rename

import (
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"omh/runtime/kit/codec"
)

// inCUE changes each place in a file that refers to the skill. A file that has none stays as it is.
func (c change) inCUE(name string, data []byte, isEntry bool) ([]byte, error) {
	text, err := codec.Text(data)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(name, text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	e := &editor{change: c}
	ast.Walk(file, func(node ast.Node) bool {
		e.visit(node, isEntry)
		return true
	}, nil)
	if !e.changed {
		return data, nil
	}
	source, err := format.Node(file)
	if err != nil {
		return nil, err
	}
	return format.Source(source)
}

type editor struct {
	change
	changed bool
}

func (e *editor) visit(node ast.Node, isEntry bool) {
	switch node := node.(type) {
	case *ast.Field:
		switch labelOf(node.Label) {
		case "skills":
			if isEntry {
				e.entry(node.Value)
			}
		case "skill", "related", "related_skills":
			e.strings(node.Value)
		}
	case *ast.SelectorExpr: // _skill.debug
		if isSkillTable(node.X) && labelOf(node.Sel) == e.from {
			node.Sel = e.newLabel(node.Sel)
		}
	case *ast.IndexExpr: // _skill["code-review"]
		if isSkillTable(node.X) {
			e.strings(node.Index)
		}
	}
}

func isSkillTable(expr ast.Expr) bool {
	name, isName := expr.(*ast.Ident)
	return isName && (name.Name == "_skill" || name.Name == "skills")
}

func labelOf(label ast.Label) string {
	name, _, _ := ast.LabelName(label)
	return name
}

func (e *editor) newLabel(old ast.Label) ast.Label {
	label := ast.NewString(e.to)
	ast.SetRelPos(label, old.Pos().RelPos())
	e.changed = true
	return label
}

// strings changes the old name in a string, or in a list of strings.
func (e *editor) strings(expr ast.Expr) {
	switch expr := expr.(type) {
	case *ast.ListLit:
		for _, item := range expr.Elts {
			e.strings(item)
		}
	case *ast.BasicLit:
		if text, err := literal.Unquote(expr.Value); err == nil && text == e.from {
			expr.Value = literal.String.Quote(e.to)
			e.changed = true
		}
	}
}

// entry changes the skill's own entry, given the value of "skills".
func (e *editor) entry(skills ast.Expr) {
	skill := fieldOf(skills, e.from)
	if skill == nil {
		return
	}
	skill.Label = e.newLabel(skill.Label)
	fields, isStruct := skill.Value.(*ast.StructLit)
	if !isStruct {
		return
	}
	if display := fieldOf(fields, "display"); display != nil {
		display.Value = ast.NewString(e.toInstalled)
	}
	names := ast.NewList()
	for _, name := range e.formerNames {
		names.Elts = append(names.Elts, ast.NewString(name))
	}
	if former := fieldOf(fields, "former_names"); former != nil {
		former.Value = names
		return
	}
	former := &ast.Field{Label: ast.NewIdent("former_names"), Value: names}
	fields.Elts = append(fields.Elts, former)
	// The entry may have been written on one line, with no braces.
	for _, field := range fields.Elts {
		if field.Pos().RelPos() < token.Newline {
			ast.SetRelPos(field, token.Newline)
		}
	}
	fields.Lbrace = token.Blank.Pos()
	fields.Rbrace = token.Newline.Pos()
}

func fieldOf(expr ast.Expr, name string) *ast.Field {
	fields, isStruct := expr.(*ast.StructLit)
	if !isStruct {
		return nil
	}
	i := slices.IndexFunc(fields.Elts, func(decl ast.Decl) bool {
		field, isField := decl.(*ast.Field)
		return isField && labelOf(field.Label) == name
	})
	if i < 0 {
		return nil
	}
	return fields.Elts[i].(*ast.Field)
}
