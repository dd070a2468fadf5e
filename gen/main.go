package gen

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"omh/gen/emit/schema"
	"omh/gen/ir"
	"omh/gen/load"
	builtin "omh/spec"
)

// errReported ends a command that has printed why it fails.
var errReported = errors.New("see above")

// Main runs omhgen in the working directory, and returns its exit code.
func Main(args []string) int {
	root := &cobra.Command{
		Use:   "omhgen",
		Short: "Build, lint and test skills",
		Long: "omhgen builds, lints and tests skills. With no command, it generates all that spec/ in this\n" +
			"folder describes: the skills of your pack or, in omh's repository, also omh's code and docs.",
		Args: cobra.NoArgs, RunE: generate, SilenceUsage: true, SilenceErrors: true,
	}
	root.Flags().Bool("version", false, "Print the version")
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddGroup(
		&cobra.Group{ID: "authors", Title: "For skill authors:"},
		&cobra.Group{ID: "maintainers", Title: "For omh's maintainers:"})
	add := func(group string, commands ...*cobra.Command) {
		for _, command := range commands {
			command.GroupID = group
			root.AddCommand(command)
		}
	}
	add("authors",
		initCommand(), newCommand(), importCommand(), renameCommand(), checkCommand(), lintCommand(), evalCommand())
	add("maintainers", diffCommand(), rulesCommand())
	root.SetOut(os.Stdout)
	root.SetArgs(args)

	err := root.Execute()
	mistakes, inSpec := errors.AsType[ir.Errors](err)
	switch {
	case err == nil:
		return 0
	case inSpec:
		root.PrintErr(mistakes.WithSource(os.DirFS(".")))
	case !errors.Is(err, errReported):
		root.PrintErrln("omhgen:", err)
	}
	return 1
}

func printVersion(cmd *cobra.Command) error {
	product, err := load.Product(builtin.Repository)
	if err == nil {
		cmd.Println("omhgen", product.Version)
	}
	return err
}

func printJSON(cmd *cobra.Command, value any) { cmd.Print(string(schema.Marshal(value, "  "))) }

// takes accepts from least to most arguments, and otherwise shows an example.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return errors.New("that is not a form of `omhgen " + cmd.Use + "`; try `" + cmd.Example + "`")
		}
		return nil
	}
}
