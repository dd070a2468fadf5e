package importer

import (
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/token"
	"go.yaml.in/yaml/v3"

	"omh/gen/ir"
	"omh/gen/skilldir"
)

// entry returns a skill's skill.cue. What omhgen has a field for goes there, and the rest to front_matter.
func entry(folder *skilldir.Folder, accepted []string, all []*skilldir.Folder) []byte {
	front := folder.Page.Front
	fields := &ast.StructLit{}
	addField(fields, "description", ast.NewString(folder.Page.Text("description")))
	front = without(without(front, "name"), "description")

	// move takes a list of strings out of the front matter, if each of its items fits.
	move := func(into *ast.StructLit, name, key string, fits func(string) bool) {
		items := stringsOf(skilldir.Lookup(front, key))
		if len(items) > 0 && !slices.ContainsFunc(items, func(item string) bool { return !fits(item) }) {
			addField(into, name, listOf(items))
			front = without(front, key)
		}
	}
	anything := func(string) bool { return true }
	isImported := func(name string) bool {
		return slices.ContainsFunc(all, func(other *skilldir.Folder) bool { return other.SkillName() == name })
	}
	needs := &ast.StructLit{}
	move(fields, "tags", skilldir.TagsKey, anything)
	move(fields, "related", skilldir.RelatedKey, isImported)
	move(needs, "programs", skilldir.ProgramsKey, anything)
	move(needs, "variables", skilldir.VariablesKey, anything)
	move(needs, "tools", skilldir.ToolsKey, anything)
	if len(needs.Elts) > 0 {
		addField(fields, "needs", needs)
	}
	if former := strings.Fields(folder.Page.Text(skilldir.FormerNamesKey)); len(former) > 0 {
		addField(fields, "former_names", listOf(former))
		front = without(front, skilldir.FormerNamesKey)
	}
	if len(front.Content) > 0 {
		addField(fields, "front_matter", valueOf(front))
	}
	if len(accepted) > 0 {
		const remark = "// It had these findings when it was imported. Take one out, and omhgen shows what to mend."
		comment := &ast.CommentGroup{Doc: true, List: []*ast.Comment{{Text: remark}}}
		ast.AddComment(addField(fields, "accept", listOf(accepted)), comment)
	}

	skill := &ast.Field{Label: ast.NewString(folder.SkillName()), Value: fields}
	skills := &ast.Field{Label: ast.NewIdent("skills"), Value: &ast.StructLit{Elts: []ast.Decl{skill}}}
	source, err := format.Node(&ast.File{Decls: []ast.Decl{&ast.Package{Name: ast.NewIdent("spec")}, skills}})
	if err == nil {
		source, err = format.Source(source) // as `cue fmt` leaves it
	}
	if err != nil {
		panic(err) // the file holds only labels and literals
	}
	return source
}

var plainLabel = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func addField(to *ast.StructLit, name string, value ast.Expr) *ast.Field {
	field := &ast.Field{Label: ast.NewString(name), Value: value}
	if plainLabel.MatchString(name) && token.Lookup(name) == token.IDENT {
		field.Label = ast.NewIdent(name)
	}
	ast.SetRelPos(field, token.Newline)
	to.Lbrace = token.Blank.Pos()
	to.Rbrace = token.Newline.Pos()
	to.Elts = append(to.Elts, field)
	return field
}

func listOf(items []string) *ast.ListLit {
	list := ast.NewList()
	for _, item := range items {
		list.Elts = append(list.Elts, ast.NewString(item))
	}
	return list
}

// stringsOf returns the items of a list that holds only strings, and else nothing.
func stringsOf(node *yaml.Node) (items []string) {
	if node == nil || node.Kind != yaml.SequenceNode {
		return nil
	}
	for _, item := range node.Content {
		if !isString(item) {
			return nil
		}
		items = append(items, item.Value)
	}
	return items
}

var (
	// notAStringInHermes matches plain values that YAML 1.2 reads as strings and YAML 1.1 does not.
	notAStringInHermes = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|=|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?)$`)
	sameInCUE          = regexp.MustCompile(`^(true|false|null|0|[1-9][0-9]{0,17})$`)
)

func isString(node *yaml.Node) bool {
	isPlain := node.Style == 0
	return node.Kind == yaml.ScalarNode && node.Tag == "!!str" &&
		(!isPlain || !notAStringInHermes.MatchString(node.Value))
}

func valueOf(node *yaml.Node) ast.Expr {
	switch {
	case node.Kind == yaml.MappingNode:
		fields := &ast.StructLit{}
		for i := 0; i < len(node.Content); i += 2 {
			addField(fields, node.Content[i].Value, valueOf(node.Content[i+1]))
		}
		return fields
	case node.Kind == yaml.SequenceNode:
		list := ast.NewList()
		for _, item := range node.Content {
			list.Elts = append(list.Elts, valueOf(item))
		}
		return list
	case isString(node):
		return ast.NewString(node.Value)
	case node.Tag == "!!null":
		return ast.NewNull()
	case sameInCUE.MatchString(node.Value):
		return ast.NewLit(token.INT, node.Value)
	}
	return ast.NewStruct(ast.NewIdent(ir.YAMLLiteral), ast.NewString(node.Value))
}

// without returns a map with no value at a dotted path of keys. A map that this leaves empty goes too.
func without(mapping *yaml.Node, path string) *yaml.Node {
	key, deeper, isNested := strings.Cut(path, ".")
	rest := &yaml.Node{Kind: yaml.MappingNode}
	for i := 0; i < len(mapping.Content); i += 2 {
		name, value := mapping.Content[i], mapping.Content[i+1]
		if name.Value == key && isNested {
			value = without(value, deeper)
		}
		if name.Value != key || isNested && len(value.Content) > 0 {
			rest.Content = append(rest.Content, name, value)
		}
	}
	return rest
}
