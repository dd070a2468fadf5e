// Package gen is omhgen: it loads the spec, runs every emitter, and writes or checks the result.
package gen

import (
	"fmt"
	"io/fs"
	"maps"
	"os"

	"github.com/spf13/cobra"

	"omh/gen/emit/golang"
	"omh/gen/emit/plugin"
	"omh/gen/emit/router"
	"omh/gen/emit/schema"
	"omh/gen/emit/skill"
	"omh/gen/ir"
	"omh/gen/load"
	"omh/gen/output"
)

// Render returns every generated file, keyed by its path in the repository.
// It reads repo only to spare training a router model that is there already.
func Render(spec *ir.Spec, repo fs.FS) (output.Files, error) {
	all, err := router.Emit(spec, repo)
	if err != nil {
		return nil, err
	}
	for _, emit := range []func(*ir.Spec) (output.Files, error){golang.Emit, schema.Emit, skill.Emit, plugin.Emit} {
		files, err := emit(spec)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, files)
	}
	return all, nil
}

// plan compares the working directory with what its spec generates.
func plan() (output.Files, []output.Change, error) {
	spec, err := load.Spec(os.DirFS("."))
	if err != nil {
		return nil, nil, err
	}
	files, err := Render(spec, os.DirFS("."))
	if err != nil {
		return nil, nil, err
	}
	changes, err := output.Drift(".", files)
	return files, changes, err
}

func generate(*cobra.Command, []string) error {
	files, changes, err := plan()
	if err != nil {
		return err
	}
	return output.Apply(".", files, changes)
}

func check(cmd *cobra.Command, _ []string) error {
	_, changes, err := plan()
	if err != nil || len(changes) == 0 {
		return err
	}
	for _, change := range changes {
		cmd.PrintErrf("%s: %s\n", change.Path, change.Kind)
	}
	return fmt.Errorf("%d generated file(s) do not match the spec; run `go generate ./...`", len(changes))
}

func eval(cmd *cobra.Command, _ []string) error {
	const folds = 5
	spec, err := load.Spec(os.DirFS("."))
	if err != nil {
		return err
	}
	in, err := router.InputOf(spec)
	if err != nil {
		return err
	}
	report, err := router.Evaluate(in, folds)
	if err == nil {
		_, err = fmt.Fprint(cmd.OutOrStdout(), report)
	}
	return err
}

// Main runs omhgen in the working directory, which is the root of the repository, and returns its exit code.
func Main(args []string) int {
	root := &cobra.Command{
		Use: "omhgen", Short: "Generate omh's code, skills, plugin and reference pages from spec/",
		Args: cobra.NoArgs, RunE: generate, SilenceUsage: true, SilenceErrors: true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(&cobra.Command{Use: "check", Short: "Fail on a mistake in the spec or on generated files that do not match it", Args: cobra.NoArgs, RunE: check})
	root.AddCommand(&cobra.Command{Use: "eval", Short: "Cross-validate the router, and list the skills that it confuses most", Args: cobra.NoArgs, RunE: eval})
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		root.PrintErrln(err)
		return 1
	}
	return 0
}
