package gen

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"omh/gen/output"
)

func generate(cmd *cobra.Command, _ []string) error {
	if wantsVersion, _ := cmd.Flags().GetBool("version"); wantsVersion {
		return printVersion(cmd)
	}
	tree, changes, err := drift(false)
	if err != nil {
		return err
	}
	return output.Apply(".", tree, changes)
}

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Fail on a mistake in the spec, or on generated files that do not match it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, changes, err := drift(true)
			if err != nil || len(changes) == 0 {
				return err
			}
			for _, change := range changes {
				cmd.PrintErrf("%s: %s\n", change.Path, change.Kind)
			}
			return fmt.Errorf("%d generated file(s) do not match the spec; run omhgen", len(changes))
		},
	}
}

func drift(finished bool) (output.Tree, []output.Change, error) {
	tree, err := Render(os.DirFS("."), finished)
	if err != nil {
		return tree, nil, err
	}
	changes, err := output.Drift(".", tree)
	return tree, changes, err
}
