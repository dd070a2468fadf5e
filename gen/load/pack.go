package load

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"omh/gen/ir"
	builtin "omh/spec"
)

// packSections are the keys that a pack's files may declare.
var packSections = []string{"pack", "skills", "playbooks", "roles"}

// pack loads a team's pack. It has skills, and none of what only omh's own spec declares.
func pack(repo fs.FS) (*ir.Spec, error) {
	l := &loader{repo: repo, spec: &ir.Spec{IsPack: true}}
	l.parseSpec()
	l.parseFile(builtin.Repository, metaDir+"pack.cue")
	l.files = append(l.files, packSchema())
	if l.compile("skills") {
		l.runSteps(l.packSections, l.skills, l.packRoles, l.packPlaybooks, l.skillNames)
	}
	return l.result()
}

// packSchema returns a file that binds each section to its part of _pack, as in `skills: _pack.skills`.
func packSchema() *ast.File {
	file := &ast.File{Filename: metaDir, Decls: []ast.Decl{&ast.Package{Name: ast.NewIdent(specDir)}}}
	for _, name := range packSections {
		schema := ast.NewSel(ast.NewIdent("_pack"), name)
		file.Decls = append(file.Decls, &ast.Field{Label: ast.NewIdent(name), Value: schema})
	}
	return file
}

func (l *loader) packSections() {
	entries(l.root, func(name string, v cue.Value) {
		if !slices.Contains(packSections, name) {
			l.errs.Add(where(v), "a pack cannot hold %s; use %s", name, strings.Join(packSections, ", "))
		}
	})
	v := field(l.root, "pack")
	if err := v.Validate(cue.Concrete(true)); err != nil {
		l.cueError(err, ir.Pos{File: PackFile, Line: 1, Column: 1})
		return
	}
	l.decode("pack", &l.spec.Product)
}

type role struct {
	ir.Decl
	Purpose string
	Duties  []string
}

// packRoles ends each skill that has a role with that role's duties.
func (l *loader) packRoles() {
	roles := section[role](l, "roles", nil)
	for _, s := range l.spec.Skills {
		if s.Role == "" {
			continue
		}
		if r := resolve(l, l.skillField(s, "role"), "role", roles, s.Role); r != nil {
			s.Method.Body = fmt.Sprintf("%s\n\n## Your role: %s\n\n%s\n\n- %s\n",
				strings.TrimRight(s.Method.Body, "\n"), r.Name, r.Purpose, strings.Join(r.Duties, "\n- "))
		}
	}
}

type playbook struct {
	ir.Decl
	Description string
	Steps       []struct{ Skill, Purpose string }
	Examples    []string
}

// packPlaybooks makes a skill of each playbook, so that Hermes can load it and omh can route to it.
func (l *loader) packPlaybooks() {
	stepSkills := l.spec.Skills
	section(l, "playbooks", func(p *playbook, v cue.Value) {
		if ir.Find(stepSkills, p.Name) != nil || !ir.IsFolderName(p.Name) {
			l.errs.Add(p.Pos, "%q is a skill's name, or cannot be a folder's; choose another", p.Name)
		}
		s := &ir.Skill{Decl: p.Decl, Display: p.Name, Description: p.Description, Tags: []string{"playbook"}}
		s.DescriptionPos = where(field(v, "description"))
		var method strings.Builder
		method.WriteString("Do these steps in order. Load each step's skill, and finish the step before the next.\n\n")
		for i, step := range p.Steps {
			pos := where(field(v, "steps").LookupPath(cue.MakePath(cue.Index(i))))
			if resolve(l, pos, "skill", stepSkills, step.Skill) != nil && !slices.Contains(s.Related, step.Skill) {
				s.Related = append(s.Related, step.Skill)
			}
			fmt.Fprintf(&method, "%d. `%s`: %s\n", i+1, step.Skill, step.Purpose)
		}
		s.Method = ir.Text{Path: p.Pos.File, Body: method.String()}
		if len(p.Examples) > 0 {
			s.Examples = ir.Text{Path: p.Pos.File, Body: strings.Join(p.Examples, "\n") + "\n"}
		}
		l.spec.Skills = append(l.spec.Skills, s)
	})
}
