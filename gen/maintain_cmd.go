package gen

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"omh/gen/diff"
	"omh/gen/ir"
	"omh/gen/load"
	"omh/gen/rules"
)

// ownSpec loads the spec for a command that is of use only in omh's repository.
func ownSpec() (*ir.Spec, error) {
	spec, err := load.Folder(os.DirFS("."))
	if err == nil && spec.IsPack {
		return nil, errors.New("this command is for omh's own repository, and this folder is a pack")
	}
	return spec, err
}

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "diff <git-ref>",
		Short:   "List what was added, changed and broken since a commit",
		Example: "omhgen diff v3.0.0",
		Args:    takes(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return compare(cmd, args[0]) },
	}
}

func compare(cmd *cobra.Command, ref string) error {
	spec, err := ownSpec()
	if err != nil {
		return err
	}
	then, err := specAt(ref)
	if err != nil {
		return err
	}
	old, err := load.Earlier(then)
	if err != nil {
		return fmt.Errorf("the spec at %s does not load:\n%s", ref, err.Error())
	}
	oldLog, _ := git("show", "--end-of-options", ref+":CHANGELOG.md") // a missing changelog has no steps
	newLog, _ := os.ReadFile("CHANGELOG.md")
	steps := diff.UpgradeSteps(string(oldLog), string(newLog))
	changes := diff.Compare(old, spec)
	unexplained := 0
	for _, kind := range []string{"added", "changed", "broken"} {
		for _, change := range changes {
			if change.Kind != kind {
				continue
			}
			cmd.Printf("%-8s%s\n", kind, strings.TrimSuffix(change.What+": "+change.Why, ": "))
			if remedy := change.Remedy(steps); remedy != "" {
				cmd.Printf("%8s%s\n", "", remedy)
				unexplained++
			}
		}
	}
	if len(changes) == 0 {
		cmd.Println("Nothing that users rely on has changed.")
	}
	if unexplained > 0 {
		return fmt.Errorf("%d break(s) leave users with no way to upgrade", unexplained)
	}
	return nil
}

func rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "rules [git-ref]",
		Short:   "Print the rules and tests for what changed since a commit",
		Example: "omhgen rules main",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			spec, err := ownSpec()
			if err != nil {
				return err
			}
			changed, err := changedSince(append(args, "HEAD")[0])
			if err == nil {
				cmd.Print(rules.Report(spec, changed))
			}
			return err
		},
	}
}
