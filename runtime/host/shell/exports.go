package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ExportedAfter returns the variables, as NAME=value, that the shell holds once the line has run.
// It takes every assignment as made and as exported, except in a subshell.
func (line Line) ExportedAfter() []string {
	file := line.parse()
	if file == nil {
		return line.Exported
	}
	sh := reader{line: line, state: state{exported: line.Exported}}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
			return false
		case *syntax.DeclClause:
			sh.assign(node.Args)
		case *syntax.CallExpr:
			if words := sh.words(node.Args); len(words) == 0 {
				sh.assign(node.Assigns)
			} else if words[0] == "unset" {
				sh.unset(words[1:]...)
			}
		}
		return true
	})
	return sh.exported
}

// assign takes every variable as exported, since it may have been before this line.
func (sh *reader) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Value == nil && assign.Naked {
			continue
		}
		if !assign.Append {
			sh.unset(assign.Name.Value)
		}
		sh.exported = slices.Concat(sh.exported, sh.variables([]*syntax.Assign{assign}))
	}
}

// unset leaves the old list as it is, since an outer shell may share it.
func (sh *reader) unset(names ...string) {
	sh.exported = slices.DeleteFunc(slices.Clone(sh.exported), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}
