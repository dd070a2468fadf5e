package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/disk"
)

// followExports takes every assignment in a line as made and as exported, except in a subshell.
func (sh *reader) followExports(file *syntax.File) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
			return false
		case *syntax.DeclClause:
			sh.assign(node.Args)
		case *syntax.CallExpr:
			switch words := sh.words(node.Args); {
			case len(words) == 0:
				sh.assign(node.Assigns)
			case words[0] == "unset":
				sh.unset(words[1:]...)
			case words[0] == "cd":
				sh.changeDir(node.Args[1:], position{alwaysRuns: true})
			default:
				sh.exported = slices.Concat(sh.exported, sh.setBy(words))
			}
		}
		return true
	})
}

// setBy returns the variables with which a command such as `source env.sh` gives a test runner its options.
// Its other variables say where tools and services are, as those of a virtual environment do.
func (sh *reader) setBy(words []string) []string {
	switch {
	case len(words) < 2:
	case words[0] == "eval":
		return unknownOptions(strings.Join(words, " "))
	case words[0] == "source", words[0] == ".":
		return sh.setBySourcing(words[1])
	}
	return nil
}

func (sh *reader) setBySourcing(script string) []string {
	script = strings.NewReplacer(`"`, "", "$HOME", sh.line.Home, "${HOME}", sh.line.Home, "$PWD", sh.dir).
		Replace(script)
	if script = NativePath(script); !filepath.IsAbs(script) {
		script = filepath.Join(sh.dir, script)
	}
	if variables, known := sh.sourced[script]; known || !filepath.IsAbs(script) {
		return variables
	}
	if len(sh.sourced) >= policy.CheckScripts {
		return nil
	}
	if sh.sourced == nil {
		sh.sourced = map[string][]string{}
	}
	sh.sourced[script] = nil // for a script that sources itself

	text, _ := disk.Head(script, policy.InputBytes) // One that cannot be read sets nothing.
	inner := reader{line: Line{Text: string(text), Home: sh.line.Home}, state: state{dir: sh.dir}, sourced: sh.sourced}
	sh.sourced[script] = inner.runnerOptions()
	return sh.sourced[script]
}

// runnerOptions returns every value that the reader's script may give to a variable that holds a runner's options.
func (sh *reader) runnerOptions() (variables []string) {
	file := parse(sh.line.Text)
	if file == nil {
		return unknownOptions(sh.line.Text)
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && holdsOptions(node.Name.Value) {
				variables = append(variables, sh.variables([]*syntax.Assign{node})...)
			}
		case *syntax.CallExpr:
			variables = append(variables, sh.setBy(sh.words(node.Args))...)
		}
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

func holdsOptions(name string) bool {
	return slices.ContainsFunc(policy.Runners, func(r record.Runner) bool { return r.OptionsVariable == name })
}

// unknownOptions is for a text that is not followed. It may give any value to the runners' variables that it assigns.
func unknownOptions(text string) (variables []string) {
	for _, runner := range policy.Runners {
		name := runner.OptionsVariable
		if name != "" && (strings.Contains(text, name+"=") || strings.Contains(text, name+"+=")) {
			variables = append(variables, name+"=$"+name)
		}
	}
	return slices.Compact(variables)
}

// assign takes every variable as exported, since it may have been before this line.
func (sh *reader) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil && assign.Value != nil { // as in export "NAME=value"
			sh.exported = slices.Concat(sh.exported, unknownOptions(sh.word(assign.Value)))
		}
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
