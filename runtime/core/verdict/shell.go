package verdict

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/disk"
)

// A ShellLine is a command line as a terminal tool is given it.
type ShellLine struct {
	Text string
	// Dir is where the shell starts. When it is empty, only a cd to an absolute path gives a folder.
	Dir string
	// Home stands for ~. When it is empty, a cd through ~ is not understood.
	Home string
}

// A Reading says what the exit status of a shell line shows about the recognised and declared commands in it.
type Reading struct {
	// Passed all passed, on the tree as the line left it, if the status is 0.
	Passed []Invocation
	// Suspects are those whose failure would give another status.
	Suspects []Invocation
	// Shared is true when a command that is not a suspect could give such a status too.
	Shared bool
	// Prepared is true when the line may have edited files before those that passed ran.
	Prepared bool
}

// Classify reads a bash command line without running it. What it cannot follow shows nothing: a
// command before `|`, `||` or `;`, one in the background, or one in a folder that a variable names.
func Classify(line ShellLine) Reading {
	if len(line.Text) > policy.CommandLineBytes {
		return Reading{}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line.Text), "")
	if err != nil {
		return Reading{}
	}
	sh := shell{line: line, dir: line.Dir}
	sh.list(file.Stmts, position{decisive: true, certain: true})
	if sh.lost {
		return Reading{}
	}
	return sh.reading
}

// A position is how a statement stands in its line.
type position struct {
	// decisive: the line exits 0 only if the statement ran and did.
	decisive bool
	// certain: it runs whatever the statements before it did.
	certain bool
}

// shell follows a line from left to right.
type shell struct {
	line     ShellLine
	dir      string
	exported []string
	reading  Reading
	// lost is set by anything after which the folder, the commands or the exit status cannot be told.
	lost bool
}

func (sh *shell) list(statements []*syntax.Stmt, at position) {
	for i, statement := range statements {
		sh.statement(statement, position{decisive: at.decisive && i == len(statements)-1, certain: at.certain})
	}
}

func (sh *shell) statement(s *syntax.Stmt, at position) {
	if s.Background || s.Coprocess || s.Disown {
		sh.lost = true // it may still be editing files
		return
	}
	if s.Negated {
		sh.opaque(s, at)
		return
	}
	if slices.ContainsFunc(s.Redirs, sh.writesFile) {
		sh.mayEdit()
	}
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		sh.call(cmd, at)
	case *syntax.DeclClause:
		sh.assign(cmd.Args)
	case *syntax.Block:
		sh.list(cmd.Stmts, at)
	case *syntax.Subshell:
		dir, exported := sh.dir, sh.exported
		sh.list(cmd.Stmts, at)
		sh.dir, sh.exported = dir, exported
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			sh.statement(cmd.Stmt, at)
		}
	case *syntax.BinaryCmd:
		if cmd.Op != syntax.AndStmt {
			sh.opaque(s, at)
			return
		}
		sh.statement(cmd.X, at)
		sh.statement(cmd.Y, position{decisive: at.decisive})
	default:
		sh.opaque(s, at)
	}
}

// opaque passes over a statement whose commands' statuses are hidden, such as a pipeline or a loop.
func (sh *shell) opaque(s *syntax.Stmt, at position) {
	syntax.Walk(s, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl, *syntax.DeclClause:
			sh.lost = true
		case *syntax.Stmt:
			sh.lost = sh.lost || node.Background
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				program := sh.word(node.Args[0])
				sh.lost = sh.lost || program == "cd" || slices.Contains(policy.ShellSteerers, program)
			}
		}
		return true
	})
	sh.unknown(at)
}

// unknown notes a command that may fail and may edit files.
func (sh *shell) unknown(at position) {
	sh.reading.Shared = sh.reading.Shared || at.decisive
	sh.mayEdit()
}

// mayEdit drops the passes so far, because files may have changed since they ran.
func (sh *shell) mayEdit() { sh.reading.Passed, sh.reading.Prepared = nil, true }

func (sh *shell) call(cmd *syntax.CallExpr, at position) {
	if len(cmd.Args) == 0 {
		sh.assign(cmd.Assigns)
		return
	}
	var words []string
	for _, arg := range cmd.Args {
		if runsCommand(arg) {
			sh.mayEdit()
		}
		words = append(words, sh.word(arg))
	}
	switch {
	case words[0] == "cd":
		sh.changeDir(cmd.Args[1:], at)
	case slices.Contains(policy.ShellSteerers, words[0]):
		sh.lost = true
	default:
		sh.run(slices.Concat(sh.exported, sh.variables(cmd.Assigns)), words, at)
	}
}

func (sh *shell) run(variables, words []string, at position) {
	in, declared, ok := sh.check(slices.Concat(variables, words))
	switch {
	case ok && at.decisive:
		// A lint or a build with unknown options may be fixing files.
		if !declared && !in.unnarrowed && in.Runner.Kind != vocab.CommandKindTest {
			sh.mayEdit()
		}
		sh.reading.Passed, sh.reading.Suspects = append(sh.reading.Passed, in), append(sh.reading.Suspects, in)
	case slices.ContainsFunc(policy.InertCommands, func(inert string) bool { return startsWith(words, inert) }):
		sh.reading.Shared = sh.reading.Shared || at.decisive
	default:
		sh.unknown(at)
	}
}

// check returns a command's invocation, if its folder is known and it is recognised or declared there.
func (sh *shell) check(words []string) (in Invocation, declared, ok bool) {
	if sh.dir == "" {
		return in, false, false
	}
	place, err := workspace.Locate(sh.dir)
	if err != nil {
		return in, false, false
	}
	in = recognise(words)
	in.Dir = place.Dir
	checks, _ := checksAt(place) // a broken file declares nothing here; the status reports it
	declared = checks.declares(in)
	return in, declared, declared || in.Runner != nil
}

// assign takes every variable as exported, since it may have been before this line.
func (sh *shell) assign(assigns []*syntax.Assign) {
	sh.exported = slices.Concat(sh.exported, sh.variables(assigns))
}

func (sh *shell) changeDir(args []*syntax.Word, at position) {
	if len(args) != 1 || !at.certain && !at.decisive {
		sh.lost = true
		return
	}
	target, literal := sh.literal(args[0])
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
