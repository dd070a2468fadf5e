// Package cli binds the operation table to the command line.
package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// The exit codes.
const (
	exitDone     = 0
	exitNegative = 1
	exitRefused  = 2
)

// A Program is what the command line needs from the rest of omh.
type Program struct {
	Handlers op.Handlers
	// Environment fills in the homes, the working directory and the time.
	Environment func(record.GlobalFlags) (env.Reader, error)

	global       record.GlobalFlags
	globalValues []*value
}

// Run executes one command line and returns its exit code.
func (p *Program) Run(args []string) int {
	root := p.root()
	p.addCommands(root, needed(root, args))
	root.SetArgs(args)
	switch err := root.Execute(); {
	case err == nil:
		return exitDone
	case errors.Is(err, env.ErrNegative):
		return exitNegative
	default:
		fmt.Fprintln(os.Stderr, "omh:", codec.Printable(codec.Redact(err.Error()+nextStep(err))))
		return exitRefused
	}
}

func hasNextStep(err error) bool { return strings.Contains(err.Error(), "; ") }

// nextStep completes an error from a file that no area has worded.
func nextStep(err error) string {
	if hasNextStep(err) {
		return ""
	}
	if errors.Is(err, store.ErrNotFound) {
		return "; check the id, and that this is the omh home which holds it"
	}
	if _, failed := errors.AsType[*fs.PathError](err); failed || errors.Is(err, fs.ErrPermission) {
		return "; check the path and its permissions"
	}
	if _, damaged := errors.AsType[*store.Fault](err); damaged {
		return "; correct the file, or move it away"
	}
	return ""
}

// needed returns the operations that args can name. Building the other commands would
// take a third of the whole run, so only help, completion and mistakes pay for them.
func needed(root *cobra.Command, args []string) []*op.Spec {
	if len(args) > 0 && args[0] == callCommand || slices.Equal(args, []string{"--version"}) {
		return nil
	}
	if slices.ContainsFunc(args, func(arg string) bool {
		return arg == "help" || arg == "--help" || arg == "-h" || strings.HasPrefix(arg, cobra.ShellCompRequestCmd)
	}) {
		return op.All
	}
	words := commandWords(root.PersistentFlags(), args)
	var named []*op.Spec
	for _, spec := range op.All {
		if strings.HasPrefix(words, spec.Name+" ") && spec.Surfaces&env.CLI != 0 {
			named = append(named, spec)
		}
	}
	if len(named) == 0 {
		return op.All
	}
	return named
}

// commandWords returns the words before the first flag that is not a global one, each followed by a space.
func commandWords(global *pflag.FlagSet, args []string) string {
	var words strings.Builder
	for i := 0; i < len(args); i++ {
		name, _, inline := strings.Cut(args[i], "=")
		switch flag := global.Lookup(strings.TrimPrefix(name, "--")); {
		case flag != nil && name != flag.Name:
			if !inline && flag.NoOptDefVal == "" {
				i++ // its value
			}
		case strings.HasPrefix(name, "-") || strings.Contains(args[i], " "):
			return words.String()
		default:
			words.WriteString(args[i] + " ")
		}
	}
	return words.String()
}

func (p *Program) root() *cobra.Command {
	root := group("omh", policy.Description)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(flagError)
	root.SetHelpFunc(help)
	addVersionFlag(root)
	root.Flags().Bool(allFlag, false, "With --help: list every command")
	root.InitDefaultHelpFlag() // or the word after --help would be taken for its value
	codec.SetDefaults(&p.global)
	p.globalValues = bind(root, root.PersistentFlags(), op.Global, &p.global)
	return root
}

func (p *Program) addCommands(root *cobra.Command, specs []*op.Spec) {
	commands := map[string]*cobra.Command{"": root}
	for _, spec := range specs {
		if spec.Surfaces&env.CLI != 0 {
			commands[spec.Name] = p.command(spec)
		}
	}
	for _, spec := range specs {
		if cmd := commands[spec.Name]; cmd != nil {
			attach(commands, spec.Name, cmd)
		}
	}
	root.AddCommand(p.call())
}

// addVersionFlag stands in for cobra's, whose wording takes a template. Linking text/template makes the
// linker keep every exported method of every library, which adds 4 MB.
func addVersionFlag(root *cobra.Command) {
	wanted, otherwise := root.Flags().BoolP("version", "V", false, "Print the version"), root.RunE
	root.RunE = func(cmd *cobra.Command, words []string) error {
		if !*wanted {
			return otherwise(cmd, words)
		}
		_, err := fmt.Println(policy.Name, policy.Version)
		return err
	}
}

// attach puts a command below its parent, making the groups above it as needed.
func attach(commands map[string]*cobra.Command, name string, cmd *cobra.Command) {
	parent := name[:max(0, strings.LastIndex(name, " "))]
	if commands[parent] == nil {
		for _, g := range op.Groups {
			if g.Name == parent {
				commands[parent] = group(lastWord(parent), g.Summary)
				attach(commands, parent, commands[parent])
			}
		}
	}
	commands[parent].AddCommand(cmd)
}

func lastWord(name string) string { return name[strings.LastIndex(name, " ")+1:] }

// group returns a command that shows its help, and refuses a subcommand that it does not have.
func group(name, summary string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: summary, Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, words []string) error {
			if len(words) == 0 {
				return cmd.Help()
			}
			return unknownCommand(cmd, words[0])
		},
	}
}

func unknownCommand(cmd *cobra.Command, word string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	hint := codec.DidYouMean(word, names)
	if meant := spelledInFull(cmd, word); len(meant) > 0 {
		hint = "; did you mean `" + strings.Join(meant, "` or `") + "`?"
	}
	return usageError(cmd, "there is no command "+codec.Quote(word), hint)
}

// spelledInFull returns what a word may stand for by itself: a flag of cmd, or the everyday commands that end in it.
func spelledInFull(cmd *cobra.Command, word string) (meant []string) {
	if cmd.LocalNonPersistentFlags().Lookup(word) != nil && word != allFlag {
		return []string{cmd.CommandPath() + " --" + word}
	}
	for _, section := range policy.HelpSections {
		for _, path := range section.Commands {
			if section.Everyday && lastWord(path) == word {
				meant = append(meant, policy.Name+" "+path)
			}
		}
	}
	return meant
}

func usageError(cmd *cobra.Command, cause, hint string) error {
	if hint == "" {
		hint = "; see `" + cmd.CommandPath() + " --help`"
	}
	return errors.New(cause + hint)
}
