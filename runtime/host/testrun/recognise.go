// Package testrun knows test runners: how they are called, what they report, and which files hold their tests.
package testrun

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/shell"
)

// An Invocation is one command in one folder, and what the tables say about it.
type Invocation struct {
	// Line is the command as a shell would take it, without secrets.
	Line string
	// Dir is absolute and free of links.
	Dir string
	// Runner is nil when the command is not a recognised one.
	Runner *record.Runner

	// Unnarrowed says that no argument or variable limits the runner to a part of its project.
	Unnarrowed bool
	// Args are the runner's arguments, with values joined to their options.
	Args []string
	// Suite is the folder of tests that it was given, if any.
	Suite string
	// Identity is Line without the launchers and variables that do not change what is run.
	Identity string

	// words are the command as it was given, and words[:runnerEnd] end with the runner and its subcommand.
	words     []string
	runnerEnd int
	// before are the arguments between the runner and its subcommand.
	before []string
}

// Recognise reads a command's words, which may start with NAME=value as in a shell.
func Recognise(words []string) Invocation {
	variables, command := unwrap(words, func(l record.Launcher) bool { return l.Transparent })
	inner, bare := unwrap(command, func(record.Launcher) bool { return true })
	runner, before, after := findRunner(bare)
	args := slices.Concat(before, after)
	in := Invocation{Line: shell.Join(words), Runner: runner, words: words, before: before}
	in.runnerEnd = len(words) - len(after)

	narrows := func(variable string) bool { return variableNarrows(in.Runner, variable) }
	variables = slices.DeleteFunc(variables, func(variable string) bool { return !narrows(variable) })
	in.Identity = shell.Join(slices.Concat(variables, command))
	if in.Runner == nil {
		return in
	}
	in.Args = joinValues(runner, args)
	rest := slices.Clone(in.Args)
	isSuite := func(arg string) bool { return slices.Contains(runner.SuiteFolders, path.Clean(arg)) }
	if i := slices.IndexFunc(rest, isSuite); i >= 0 {
		in.Suite = path.Clean(rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
	variablesNarrow := len(variables) > 0 || slices.ContainsFunc(inner, narrows)
	hasWhatItNeeds := runner.WholeNeeds == "" || slices.Contains(rest, runner.WholeNeeds)
	in.Unnarrowed = !variablesNarrow && hasWhatItNeeds && allNeutral(runner, rest)
	return in
}

// widening returns the arguments with which a recognised command checks more than it would without.
func (in Invocation) widening() []string {
	sorted := slices.Sorted(slices.Values(in.Args))
	return slices.DeleteFunc(sorted, func(arg string) bool { return !lists(in.Runner.Widening, arg) })
}

// RunnerName is equal for recognised commands whose whole runs check the same.
func (in Invocation) RunnerName() string {
	return shell.Join(append(strings.Fields(in.Runner.Spellings[0]), in.widening()...))
}

// lists reports whether a table names an argument, or the option that it gives a value to.
func lists(table []string, arg string) bool {
	name, _, hasValue := strings.Cut(arg, "=")
	return slices.Contains(table, arg) || hasValue && slices.Contains(table, name+"=")
}

// unwrap takes the variables and the accepted launchers off the front of a command.
func unwrap(words []string, accept func(record.Launcher) bool) (variables, command []string) {
	for len(words) > 0 {
		if name, _, ok := strings.Cut(words[0], "="); ok && syntax.ValidName(name) {
			variables, words = append(variables, words[0]), words[1:]
			continue
		}
		rest := afterLauncher(words, accept)
		if rest == nil {
			break
		}
		words = rest
	}
	return variables, words
}

// afterLauncher returns the command that a launcher starts, or nil.
// A launcher with an option that its row lacks is not understood.
func afterLauncher(words []string, accept func(record.Launcher) bool) []string {
	for _, launcher := range policy.Launchers {
		if !accept(launcher) || !startsWith(words, launcher.Spelling) {
			continue
		}
		own := len(strings.Fields(launcher.Spelling))
		for ; own < len(words); own++ {
			if slices.Contains(launcher.Options, words[own]+"=") {
				own++
			} else if !lists(launcher.Options, words[own]) {
				break
			}
		}
		command := own + launcher.Operands
		if command < len(words) && !slices.ContainsFunc(words[own:command+1], isOption) {
			return words[command:]
		}
	}
	return nil
}

// startsWith reports whether a command starts with a program and subcommand, such as "git status".
func startsWith(words []string, spelling string) bool {
	want := strings.Fields(spelling)
	return len(words) >= len(want) && programName(words[0]) == want[0] && slices.Equal(words[1:len(want)], want[1:])
}

// programName turns .venv/bin/python3.12 into python, and npm.cmd into npm.
func programName(program string) string {
	name := path.Base(strings.ReplaceAll(program, `\`, "/"))
	if ext := strings.ToLower(path.Ext(name)); ext == ".exe" || ext == ".cmd" || ext == ".bat" {
		name = name[:len(name)-len(ext)]
	}
	if strings.TrimRight(name, "0123456789.") == "python" {
		return "python"
	}
	return name
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

// findRunner returns a command's row, and its arguments before and after the subcommand.
func findRunner(words []string) (runner *record.Runner, before, after []string) {
	if len(words) == 0 {
		return nil, nil, nil
	}
	program, args := programName(words[0]), words[1:]
	for i := range policy.Runners {
		runner = &policy.Runners[i]
		for _, spelling := range runner.Spellings {
			name, subcommand, _ := strings.Cut(spelling, " ")
			if name != program {
				continue
			}
			wanted := strings.Fields(subcommand)
			if at := subcommandIndex(runner, args, wanted); at >= 0 {
				return runner, args[:at], args[at+len(wanted):]
			}
		}
	}
	return nil, nil, nil
}

// subcommandIndex lets options and neutral words come first, as in `make -j 4 test` and `mvn clean test`.
func subcommandIndex(runner *record.Runner, args, subcommand []string) int {
	for i := 0; i+len(subcommand) <= len(args); i++ {
		if slices.Equal(args[i:i+len(subcommand)], subcommand) {
			return i
		}
		mayBeValue := i > 0 && isOption(args[i-1])
		if !isOption(args[i]) && !mayBeValue && !slices.Contains(runner.Neutral, args[i]) {
			break
		}
	}
	return -1
}

// joinValues turns "-count 1" and "-j4" into "-count=1" and "-j=4", for the options that a runner lists.
func joinValues(runner *record.Runner, args []string) []string {
	listed := func(word string) bool { return slices.Contains(runner.Neutral, word) }
	takesValue := func(option string) bool {
		givesValue := func(neutral string) bool { return strings.HasPrefix(neutral, option+"=") }
		return slices.ContainsFunc(runner.Neutral, givesValue)
	}
	var joined []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		takesNext := takesValue(arg) && i+1 < len(args) && !isOption(args[i+1])
		switch {
		// Where a short option's value is optional, as in `make -j`, only a number is one.
		case takesNext && (!listed(arg) || len(arg) > 2 || strings.Trim(args[i+1], "0123456789") == ""):
			i++
			arg += "=" + args[i]
		case !runner.LongOptionsOnly && len(arg) > 2 && arg[2] != '=' && takesValue(arg[:2]):
			arg = arg[:2] + "=" + arg[2:]
		}
		joined = append(joined, arg)
	}
	return joined
}

// allNeutral reports whether every argument is known to leave a run whole. An unknown one may not.
func allNeutral(runner *record.Runner, args []string) bool {
	return !slices.ContainsFunc(joinValues(runner, args), func(arg string) bool {
		known := lists(runner.Neutral, arg) || arg != "" && arg == runner.WholeNeeds
		return !known || slices.Contains(runner.Narrowing, arg)
	})
}

// variableNarrows reports whether NAME=value may change which part of a project a command covers.
func variableNarrows(runner *record.Runner, variable string) bool {
	name, value, _ := strings.Cut(variable, "=")
	if runner == nil || runner.Scripted {
		return !slices.Contains(policy.NeutralVariables, name)
	}
	return name == runner.OptionsVariable && !allNeutral(runner, strings.Fields(value))
}

// NarrowsARunner reports whether NAME=value gives some runner arguments that may leave tests out.
func NarrowsARunner(variable string) bool {
	return slices.ContainsFunc(policy.Runners, func(runner record.Runner) bool {
		return strings.HasPrefix(variable, runner.OptionsVariable+"=") && variableNarrows(&runner, variable)
	})
}

// Inheriting returns the command as it runs with an environment, or with omh's own if that is nil. A variable such as
// GOFLAGS=-run=X becomes part of it when it narrows its runner, or one that its script may call in this folder.
func (in Invocation) Inheriting(environment []string) Invocation {
	if environment == nil {
		environment = os.Environ()
	}
	mayCallAny := in.IsTest() && in.Runner.Scripted
	for i := range policy.Runners {
		runner := &policy.Runners[i]
		name := runner.OptionsVariable
		if name == "" || runner != in.Runner && (!mayCallAny || runner.Kind != vocab.CommandKindTest) {
			continue
		}
		value := cmp.Or(variableOf(environment, name), savedOptions(runner))
		setsItself := func(word string) bool { return word == name || strings.HasPrefix(word, name+"=") }
		if value == "" || !variableNarrows(runner, name+"="+value) || slices.ContainsFunc(in.words, setsItself) {
			continue
		}
		if runner == in.Runner || anyFileMatches(in.Dir, runner.ProjectFiles, "") {
			return in.given(name + "=" + value)
		}
	}
	return in
}

// given returns the command with NAME=value before it.
func (in Invocation) given(variable string) Invocation {
	with := Recognise(append([]string{variable}, in.words...))
	with.Dir = in.Dir
	return with
}

// savedOptions returns the value that a command such as `go env -w` has stored for a runner's variable.
func savedOptions(runner *record.Runner) string {
	settings, err := os.UserConfigDir()
	if err != nil || runner.OptionsFile == "" {
		return ""
	}
	saved, _ := os.ReadFile(filepath.Join(settings, runner.OptionsFile))
	return variableOf(strings.Split(string(saved), "\n"), runner.OptionsVariable)
}

// IsTest reports whether the command is a recognised one that runs tests.
func (in Invocation) IsTest() bool {
	return in.Runner != nil && in.Runner.Kind == vocab.CommandKindTest
}

// IsPlainTest reports whether the command runs all tests and asks for nothing more, such as a coverage threshold.
// Any whole run of the same runner then shows as much as it does.
func (in Invocation) IsPlainTest() bool {
	asksMore := func(arg string) bool { return in.Runner.Scripted || isOption(arg) && !lists(in.Runner.Widening, arg) }
	return in.IsTest() && in.Unnarrowed && !slices.ContainsFunc(in.Args, asksMore)
}

// IsInert reports whether a command is known to change no file.
func IsInert(words []string) bool {
	return slices.ContainsFunc(policy.InertCommands, func(inert string) bool { return startsWith(words, inert) })
}
