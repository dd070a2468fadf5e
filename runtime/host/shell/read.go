// Package shell reads and writes bash command lines. It never runs one.
package shell

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"omh/generated/policy"
	"omh/runtime/kit/disk"
)

// A Line is a command line as a terminal tool is given it.
type Line struct {
	Text string
	// Dir is where the shell starts. When it is empty, only a cd to an absolute path gives a folder.
	Dir string
	// Home stands for ~. When it is empty, a cd through ~ is not understood.
	Home string
	// Exported are variables that earlier lines have left in the shell, as NAME=value.
	Exported []string
}

// A Step is one thing that a line does: it runs a command, or writes a file, or does something that cannot be told.
type Step struct {
	// Variables are the command's own and those that the line set before it, as NAME=value.
	Variables []string
	// Words are the command. A word that depends on an expansion is given as it was written.
	Words []string
	// Writes is the target of a redirection. A step with neither Words nor Writes may do anything.
	Writes string
	// Dir is the folder that the step runs in, or empty if that is not known.
	Dir string
	// Decisive is true when the line exits with 0 only if this step ran and succeeded.
	Decisive bool
}

// A Script is what a line does.
type Script struct {
	// Steps go from left to right. There are none for a line that cannot be followed, such as one that leaves a
	// command in the background, or changes to a folder that a variable names.
	Steps []Step
	// Exported are the variables, as NAME=value, that the shell may hold once the line has run.
	Exported []string
}

// Read follows a line, and the scripts that it sources.
func (line Line) Read() Script {
	file := parse(line.Text)
	if file == nil {
		return Script{Exported: line.Exported}
	}
	start := state{dir: NativePath(line.Dir), exported: line.Exported}
	sh := reader{line: line, state: start}
	sh.list(file.Stmts, position{decisive: true, alwaysRuns: true})
	if sh.lost {
		sh.steps = nil
	}
	sh.state = start
	sh.followExports(file)
	return Script{Steps: sh.steps, Exported: sh.exported}
}

// parse returns nil for a text that is too long, or is not bash.
func parse(text string) *syntax.File {
	if len(text) > policy.CommandLineBytes {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	return file
}

// A position says how a statement relates to its line.
type position struct {
	// decisive is true when the line exits with 0 only if the statement ran and did.
	decisive bool
	// alwaysRuns is true when it runs whatever the statements before it did.
	alwaysRuns bool
}

// state is what a statement can change for those after it in the same shell.
type state struct {
	dir      string
	exported []string
	// pipefail is true when a pipeline fails with any of its commands.
	pipefail bool
}

// A reader follows a line from left to right.
type reader struct {
	line Line
	state
	steps []Step
	// lost is set by anything after which the folder, the commands or the exit status cannot be told.
	lost bool
	// sourced holds what each script that was read sets, by its path.
	sourced map[string][]string
}

func (sh *reader) add(step Step) {
	step.Dir = sh.dir
	sh.steps = append(sh.steps, step)
}

func (sh *reader) list(statements []*syntax.Stmt, at position) {
	for i, statement := range statements {
		isLast := i == len(statements)-1
		sh.statement(statement, position{decisive: at.decisive && isLast, alwaysRuns: at.alwaysRuns})
	}
}

func (sh *reader) statement(s *syntax.Stmt, at position) {
	if s.Background || s.Coprocess || s.Disown {
		sh.lost = true // it may still be editing files
		return
	}
	if s.Negated {
		sh.opaque(s, at)
		return
	}
	for _, redirect := range s.Redirs {
		if target := sh.fileWritten(redirect); target != "" {
			sh.add(Step{Writes: target})
		}
	}
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		sh.call(cmd, at)
	case *syntax.DeclClause:
		sh.assign(cmd.Args)
	case *syntax.Block:
		sh.list(cmd.Stmts, at)
	case *syntax.Subshell:
		sh.subshell(cmd.Stmts, at)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			sh.statement(cmd.Stmt, at)
		}
	case *syntax.BinaryCmd:
		sh.binary(s, cmd, at)
	default:
		sh.opaque(s, at)
	}
}

func (sh *reader) binary(s *syntax.Stmt, cmd *syntax.BinaryCmd, at position) {
	switch {
	case cmd.Op == syntax.AndStmt:
		sh.statement(cmd.X, at)
		sh.statement(cmd.Y, position{decisive: at.decisive})
	case cmd.Op != syntax.OrStmt && sh.pipefail:
		sh.subshell([]*syntax.Stmt{cmd.X}, at)
		sh.subshell([]*syntax.Stmt{cmd.Y}, at)
	default:
		sh.opaque(s, at)
	}
}

func (sh *reader) subshell(statements []*syntax.Stmt, at position) {
	outer := sh.state
	sh.list(statements, at)
	sh.state = outer
}

// opaque passes over a statement that hides the exit statuses of its commands, such as a pipeline or a loop.
func (sh *reader) opaque(s *syntax.Stmt, at position) {
	syntax.Walk(s, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl, *syntax.DeclClause:
			sh.lost = true
		case *syntax.Stmt:
			sh.lost = sh.lost || node.Background
		case *syntax.CallExpr:
			if words := sh.words(node.Args); len(words) > 0 {
				steers := words[0] == "cd" || words[0] == "set" || slices.Contains(policy.ShellSteerers, words[0])
				sh.lost = sh.lost || steers
				sh.add(Step{Variables: sh.variables(node.Assigns), Words: words})
				sh.exported = slices.Concat(sh.exported, sh.setBy(words))
			}
		}
		return true
	})
	sh.add(Step{Decisive: at.decisive})
}

func (sh *reader) call(cmd *syntax.CallExpr, at position) {
	if len(cmd.Args) == 0 {
		sh.assign(cmd.Assigns)
		return
	}
	if slices.ContainsFunc(cmd.Args, runsCommand) {
		sh.add(Step{})
	}
	words := sh.words(cmd.Args)
	switch {
	case words[0] == "cd":
		sh.changeDir(cmd.Args[1:], at)
	case words[0] == "unset" && (at.alwaysRuns || at.decisive):
		sh.unset(words[1:]...)
	case words[0] == "set":
		sh.setOptions(words[1:], at)
	case slices.Contains(policy.ShellSteerers, words[0]):
		sh.lost = true
	default:
		variables := slices.Concat(sh.exported, sh.variables(cmd.Assigns))
		sh.add(Step{Variables: variables, Words: words, Decisive: at.decisive})
		sh.exported = slices.Concat(sh.exported, sh.setBy(words))
	}
}

// setOptions follows `set -o pipefail` and `set -euo pipefail`. Others, such as -n, may keep commands from running.
func (sh *reader) setOptions(options []string, at position) {
	for i, option := range options {
		switch {
		case option == "pipefail" && i > 0:
			sh.pipefail = isOption(options[i-1]) && (at.alwaysRuns || at.decisive)
		case strings.Trim(option, "-+euxo") != "" && option != "errexit" && option != "nounset":
			sh.lost = true
		}
	}
}

func (sh *reader) changeDir(args []*syntax.Word, at position) {
	if len(args) != 1 || !at.alwaysRuns && !at.decisive {
		sh.lost = true
		return
	}
	target, literal := sh.literal(args[0])
	target = NativePath(target)
	switch {
	case !literal || isOption(target):
		sh.lost = true
	case filepath.IsAbs(target):
		sh.dir = filepath.Clean(target)
	case sh.dir != "":
		sh.dir = filepath.Join(sh.dir, target)
	}
	if sh.dir != "" && !disk.IsDir(sh.dir) {
		sh.lost = true // the cd failed
	}
}

// fileWritten returns the file that a redirection writes to, or "" if there is none.
func (sh *reader) fileWritten(r *syntax.Redirect) string {
	switch r.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return ""
	default:
		target := sh.word(r.Word)
		isDescriptor := r.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == ""
		if isDescriptor || target == "/dev/null" {
			return ""
		}
		return NativePath(target)
	}
}

// NativePath returns a path of the shell as this system spells it. On Windows the shell is Git Bash.
func NativePath(path string) string {
	if runtime.GOOS == "windows" {
		return fromGitBash(path)
	}
	return path
}

// fromGitBash turns /c/Users/x into C:\Users\x, and leaves a path that names no drive as it is.
func fromGitBash(path string) string {
	rest, absolute := strings.CutPrefix(path, "/")
	drive, below, _ := strings.Cut(rest, "/")
	drive = strings.ToUpper(drive)
	if !absolute || len(drive) != 1 || drive < "A" || drive > "Z" {
		return path
	}
	return drive + `:\` + strings.ReplaceAll(below, "/", `\`)
}
