// Package load reads spec/ into the IR. It is the only importer of CUE, accepts a
// small subset of it, and refuses the rest with a file, a line and a column.
package load

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

const (
	specDir = "spec"
	metaDir = "spec/meta/"
)

// The files that say which kind of spec a folder has.
const (
	PackFile    = specDir + "/pack.cue"
	ProductFile = specDir + "/product.cue"
)

type loader struct {
	repo  fs.FS
	files []*ast.File
	root  cue.Value
	// topLevel holds the names that the files declare.
	topLevel []string
	spec     *ir.Spec
	errs     ir.Errors
	// catalogIsBroken is set when a skill has a mistake.
	catalogIsBroken bool
	isEarlier       bool     // see Earlier
	onlyTables      []string // if any are named, the rows of the others are not read
}

// Folder loads whichever spec a folder has: omh's own, or a team's pack.
func Folder(repo fs.FS) (*ir.Spec, error) {
	if _, err := fs.Stat(repo, PackFile); err == nil {
		return pack(repo)
	}
	if _, err := fs.Stat(repo, ProductFile); err == nil {
		return Spec(repo)
	}
	return nil, errors.New("this folder has no " + PackFile +
		"; start a pack with `omhgen init <name>`, or go to yours")
}

// Spec loads omh's own spec. A mistake in it is reported as ir.Errors.
func Spec(repo fs.FS) (*ir.Spec, error) {
	return (&loader{repo: repo, spec: &ir.Spec{}}).ownSpec()
}

// Earlier loads the spec of an earlier commit, as far as `omhgen diff` compares it.
func Earlier(repo fs.FS) (*ir.Spec, error) {
	return (&loader{repo: repo, spec: &ir.Spec{}, isEarlier: true}).ownSpec()
}

func (l *loader) ownSpec() (*ir.Spec, error) {
	l.parseSpec()
	if !l.compile("ops") {
		return l.result()
	}
	l.runSteps(l.product, l.classes, l.vocabs, l.limits, l.wordLists, l.messages)
	if l.records() {
		l.runSteps(l.rules, l.migrations, l.stores, l.ops, l.machines, l.catalog, l.boundaries, l.tables,
			l.changeClasses, l.upgrades)
	}
	return l.result()
}

// Commands loads only omh's operations and some of its tables, which takes a third of the time.
func Commands(repo fs.FS, tables ...string) (*ir.Spec, error) {
	l := &loader{repo: repo, spec: &ir.Spec{}, onlyTables: tables}
	l.parseSpec()
	if l.compile("ops") {
		l.runSteps(l.classes, l.vocabs, l.limits)
		if l.records() {
			l.runSteps(l.ops, l.tables)
		}
	}
	return l.spec, l.errs.Err()
}

// Product loads only omh's name and version.
func Product(repo fs.FS) (ir.Product, error) {
	l := &loader{repo: repo, spec: &ir.Spec{}}
	l.parseFile(repo, ProductFile)
	if l.compile("product") {
		l.product()
	}
	return l.spec.Product, l.errs.Err()
}

// Value returns the spec as CUE evaluates it, so that a test can ask CUE what it accepts.
func Value(repo fs.FS) (cue.Value, error) {
	l := &loader{repo: repo}
	l.parseSpec()
	l.compile("ops")
	return l.root, l.errs.Err()
}

// runSteps runs every step. Each passes over what an earlier one found broken, so that one run reports all it can.
func (l *loader) runSteps(steps ...func()) {
	for _, step := range steps {
		step()
	}
}

func (l *loader) result() (*ir.Spec, error) {
	if len(l.errs) == 0 { // CUE's own check comes last, because the steps have better words for what they find
		l.cueError(l.root.Validate(), ir.Pos{File: specDir})
	}
	if err := l.errs.Err(); err != nil {
		return nil, err
	}
	return l.spec, nil
}

// parseSpec reads every CUE file below spec/ as one package, whatever folder it is in.
func (l *loader) parseSpec() {
	err := fs.WalkDir(l.repo, specDir, func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".cue" {
			l.parseFile(l.repo, name)
		}
		return err
	})
	if err != nil {
		l.errs.Add(ir.Pos{File: specDir}, "%v", err)
	}
}

func (l *loader) parseFile(repo fs.FS, name string) {
	text, err := readText(repo, name)
	if err != nil {
		l.errs.Add(ir.Pos{File: name, Line: 1, Column: 1}, "%v", err)
		return
	}
	file, err := parser.ParseFile(name, text, parser.ParseComments)
	l.cueError(err, ir.Pos{File: name, Line: 1, Column: 1})
	l.files = append(l.files, file)
}

// compile evaluates the parsed files as one package, and reports whether that has a field to read.
func (l *loader) compile(expected string) bool {
	if len(l.errs) > 0 {
		return false
	}
	instance := build.NewContext().NewInstance(specDir, nil)
	for _, file := range append(l.files, l.missingDefinitions()) {
		if file.PackageName() != specDir {
			l.errs.Add(ir.Pos{File: file.Filename, Line: 1, Column: 1}, "the file must open with `package %s`", specDir)
		} else if err := instance.AddSyntax(file); err != nil {
			l.cueError(err, ir.Pos{File: file.Filename})
		}
	}
	l.root = cuecontext.New().BuildInstance(instance)
	if !field(l.root, expected).Exists() {
		l.cueError(cmp.Or(l.root.Err(), errors.New("the spec has no "+expected)), ir.Pos{File: specDir})
		return false
	}
	return true
}

// missingDefinitions reports each #Name that nothing declares, and returns a file that
// declares it. Without that, CUE would stop there and hide every other mistake.
func (l *loader) missingDefinitions() *ast.File {
	for _, file := range l.files {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.Field); ok {
				l.topLevel = append(l.topLevel, source(f.Label))
			}
		}
	}
	standIns := &ast.File{Filename: metaDir, Decls: []ast.Decl{&ast.Package{Name: ast.NewIdent(specDir)}}}
	for _, file := range l.files {
		for _, name := range file.Unresolved {
			if strings.HasPrefix(name.Name, "#") && !slices.Contains(l.topLevel, name.Name) {
				suggestion := codec.DidYouMean(name.Name, l.topLevel)
				l.errs.Add(position(name.Pos()), "there is no class or record %s%s", name.Name, suggestion)
				standIn := &ast.Field{Label: ast.NewIdent(name.Name), Value: ast.NewIdent("_")}
				standIns.Decls = append(standIns.Decls, standIn)
			}
		}
	}
	return standIns
}

// text reads a file that a declaration uses.
func (l *loader) text(user ir.Pos, name string) ir.Text {
	body, err := readText(l.repo, name)
	if errors.Is(err, fs.ErrNotExist) {
		l.errs.Add(user, "%s is missing; add it", name)
	} else if err != nil {
		l.errs.Add(user, "%s: %v", name, err)
	}
	return ir.Text{Path: name, Body: body}
}

// readText returns a file with Unix line ends, however the checkout or an editor saved it.
func readText(repo fs.FS, name string) (string, error) {
	data, err := fs.ReadFile(repo, name)
	if err != nil {
		return "", err
	}
	text, err := codec.Text(data)
	return codec.UnixLines(text), err
}

func position(p token.Pos) ir.Pos {
	return ir.Pos{File: p.Filename(), Line: p.Line(), Column: p.Column()}
}

// where returns the author's position for a value that a meta-schema also constrains.
func where(v cue.Value) ir.Pos {
	pos := position(v.Pos())
	if op, conjuncts := v.Expr(); op == cue.AndOp && (pos.Line == 0 || strings.HasPrefix(pos.File, metaDir)) {
		for _, c := range conjuncts {
			if p := where(c); p.Line > 0 && !strings.HasPrefix(p.File, metaDir) {
				return p
			}
		}
	}
	return pos
}

// entryPosition returns where an entry is declared by its key, and not by a pattern that applies to all.
func entryPosition(v cue.Value, key string) ir.Pos {
	isDeclared := func(v cue.Value) bool {
		f, isField := v.Source().(*ast.Field)
		return isField && strings.Trim(source(f.Label), `"`) == key
	}
	if op, conjuncts := v.Expr(); op == cue.AndOp && !isDeclared(v) {
		for _, conjunct := range conjuncts {
			if isDeclared(conjunct) {
				return position(conjunct.Pos())
			}
		}
	}
	return where(v)
}

func field(v cue.Value, name string) cue.Value { return v.LookupPath(cue.MakePath(cue.Str(name))) }

// entries calls visit with each field of a struct, in the order written.
func entries(v cue.Value, visit func(name string, v cue.Value)) {
	for iter, err := v.Fields(); err == nil && iter.Next(); {
		visit(iter.Selector().Unquoted(), iter.Value())
	}
}

// section decodes each entry of a top-level struct, lets finish resolve what the entry
// refers to, and returns the entries in file order.
func section[T any, D interface {
	*T
	ir.Declaration
}](l *loader, name string, finish func(D, cue.Value)) []D {
	var list []D
	entries(field(l.root, name), func(key string, v cue.Value) {
		d := D(new(T))
		pos := entryPosition(v, key)
		err := v.Validate(cue.Concrete(true))
		if err == nil {
			err = v.Decode(d)
		}
		l.cueError(err, pos)
		d.Declared().Name = key
		d.Declared().Pos = pos
		if err == nil && finish != nil {
			finish(d, v)
		}
		list = append(list, d)
	})
	slices.SortStableFunc(list, func(a, b D) int { return a.Declared().Pos.Compare(b.Declared().Pos) })
	return list
}

// resolve finds a declaration that the spec refers to by name.
func resolve[D ir.Declaration](l *loader, pos ir.Pos, what string, list []D, name string) D {
	if !slices.ContainsFunc(list, func(d D) bool { return d.Declared().Name == name }) {
		fix := cmp.Or(codec.DidYouMean(name, ir.Names(list)), "; declare it, or correct the name")
		l.errs.Add(pos, "there is no %s %q%s", what, name, fix)
	}
	return ir.Find(list, name)
}

// named resolves the name that a string field of v holds.
func named[D ir.Declaration](l *loader, v cue.Value, key, what string, list []D) D {
	name, _ := field(v, key).String()
	return resolve(l, where(field(v, key)), what, list, name)
}
