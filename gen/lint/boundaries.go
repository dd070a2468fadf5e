package lint

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"omh/runtime/kit/codec"
)

// boundaries checks that each function which enforces a boundary exists, and so does the test that crosses it.
func (l *linter) boundaries() {
	source := goSource{repo: l.repo, parsed: map[string][]*ast.File{}}
	for _, b := range l.spec.Boundaries {
		for name, lane := range b.Lanes {
			for _, symbol := range lane.EnforcedBy {
				dir, function, _ := strings.Cut("runtime/"+symbol, ".")
				if names := source.functions(dir); !slices.Contains(names, function) {
					l.errs.Add(b.Pos, "%s on the %s lane is enforced by %s, and %s has no such function%s",
						b.Name, name, symbol, dir, codec.DidYouMean(function, names))
				}
			}
			dir, test, _ := strings.Cut(lane.Test, " ")
			if len(lane.EnforcedBy) > 0 && !slices.Contains(l.testsIn(dir), test) && !source.hasSubtest(dir, test) {
				l.errs.Add(b.Pos, "%s on the %s lane needs a test that tries to cross it, and %s does not exist; "+
					"write it, or name another as `test`", b.Name, name, codec.Quote(lane.Test))
			}
		}
	}
}

// goSource reads the declarations of the repository's Go packages, without building them.
type goSource struct {
	repo   fs.FS
	parsed map[string][]*ast.File
}

func (s goSource) declarations(dir string, inTests bool) (declarations []ast.Decl) {
	key := dir + " " + strconv.FormatBool(inTests)
	if _, done := s.parsed[key]; !done {
		s.parsed[key] = s.parse(dir, inTests)
	}
	for _, file := range s.parsed[key] {
		declarations = append(declarations, file.Decls...)
	}
	return declarations
}

// parse passes over a file that cannot be read, which the compiler reports.
func (s goSource) parse(dir string, inTests bool) (files []*ast.File) {
	names, _ := fs.Glob(s.repo, dir+"/*.go")
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") != inTests {
			continue
		}
		text, _ := fs.ReadFile(s.repo, name)
		if file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	return files
}

// functions returns the names of a package's functions, and of its methods as Type.Method.
func (s goSource) functions(dir string) (names []string) {
	for _, declaration := range s.declarations(dir, false) {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		name := function.Name.Name
		if function.Recv != nil {
			name = identifiers(function.Recv.List[0].Type)[0] + "." + name
		}
		names = append(names, name)
	}
	return names
}

// hasSubtest reports whether "Test/name" exists: the test uses a map of the package that has that name as a key.
func (s goSource) hasSubtest(dir, name string) bool {
	test, subtest, _ := strings.Cut(name, "/")
	var used []string
	for _, declaration := range s.declarations(dir, true) {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Name.Name == test {
			used = identifiers(function)
		}
	}
	for _, declaration := range s.declarations(dir, true) {
		if _, ok := declaration.(*ast.GenDecl); !ok {
			continue
		}
		for node := range ast.Preorder(declaration) {
			variable, ok := node.(*ast.ValueSpec)
			if ok && slices.Contains(used, variable.Names[0].Name) && hasKey(variable, subtest) {
				return true
			}
		}
	}
	return false
}

func identifiers(root ast.Node) (names []string) {
	for node := range ast.Preorder(root) {
		if identifier, ok := node.(*ast.Ident); ok {
			names = append(names, identifier.Name)
		}
	}
	return names
}

func hasKey(variable *ast.ValueSpec, key string) bool {
	for node := range ast.Preorder(variable) {
		if entry, ok := node.(*ast.KeyValueExpr); ok {
			if literal, ok := entry.Key.(*ast.BasicLit); ok && literal.Value == strconv.Quote(key) {
				return true
			}
		}
	}
	return false
}
