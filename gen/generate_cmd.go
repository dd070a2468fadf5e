package gen

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"omh/gen/load"
	"omh/gen/output"
	"omh/runtime/kit/disk"
)

func generate(cmd *cobra.Command, _ []string) error {
	if wantsVersion, _ := cmd.Flags().GetBool("version"); wantsVersion {
		return printVersion(cmd)
	}
	tree, changes, err := drift(false)
	if err != nil {
		return err
	}
	if err := output.Apply(".", tree, changes); err != nil || !disk.Exists(load.PackFile) {
		return err
	}
	isList := func(change output.Change) bool { return change.Path == output.ListFile }
	if count := len(slices.DeleteFunc(changes, isList)); count > 0 {
		cmd.Printf("Updated %d file(s). Hermes finds the skills once its skills folder has a link to skills/.\n", count)
	} else {
		cmd.Println("skills/ is up to date.")
	}
	return nil
}

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Fail on a mistake in the spec, or on generated files that do not match it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, changes, err := drift(true)
			if err != nil {
				return err
			}
			if len(changes) == 0 {
				cmd.Println("The spec is sound, and the generated files match it.")
				return nil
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
