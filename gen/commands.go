package gen

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"omh/gen/diff"
	"omh/gen/emit/router"
	"omh/gen/ir"
	"omh/gen/load"
	"omh/gen/output"
	"omh/gen/rules"
	"omh/gen/scaffold"
)

// Main runs omhgen in the working directory, which is the root of the repository, and returns its exit code.
func Main(args []string) int {
	root := &cobra.Command{
		Use: "omhgen", Short: "Generate omh's code, skills, plugin and reference pages from spec/",
		Args: cobra.NoArgs, RunE: generate, SilenceUsage: true, SilenceErrors: true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		&cobra.Command{Use: "check", Short: "Fail on a mistake in the spec, or on generated files that do not match it", Args: cobra.NoArgs, RunE: checkDrift},
		&cobra.Command{Use: "new skill|operation|record|playbook <name>", Short: "Write a starting point", RunE: withSpec(start)},
		&cobra.Command{Use: "eval", Short: "Cross-validate the router, and list the skills that it confuses most", Args: cobra.NoArgs, RunE: withSpec(eval)},
		&cobra.Command{Use: "diff <git-ref>", Short: "List what was added, changed and broken since a commit", Args: cobra.ExactArgs(1), RunE: withSpec(compare)},
		&cobra.Command{Use: "rules [git-ref]", Short: "Print the rules and tests for what changed since a commit", Args: cobra.MaximumNArgs(1), RunE: withSpec(listRules)},
	)
	root.SetOut(os.Stdout)
	root.SetArgs(args)
	err := root.Execute()
	if mistakes, inSpec := errors.AsType[ir.Errors](err); inSpec {
		root.PrintErr(mistakes.WithSource(os.DirFS(".")))
	} else if err != nil {
		root.PrintErrln("omhgen:", err)
	} else {
		return 0
	}
	return 1
}

func withSpec(run func(cmd *cobra.Command, spec *ir.Spec, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		spec, err := load.Spec(os.DirFS("."))
		if err != nil {
			return err
		}
		return run(cmd, spec, args)
	}
}

func drift(finished bool) (output.Tree, []output.Change, error) {
	files, err := Render(os.DirFS("."), finished)
	if err != nil {
		return output.Tree{}, nil, err
	}
	changes, err := output.Drift(".", files)
	return files, changes, err
}

func generate(*cobra.Command, []string) error {
	files, changes, err := drift(false)
	if err != nil {
		return err
	}
	return output.Apply(".", files, changes)
}

func checkDrift(cmd *cobra.Command, _ []string) error {
	_, changes, err := drift(true)
	if err != nil || len(changes) == 0 {
		return err
	}
	for _, change := range changes {
		cmd.PrintErrf("%s: %s\n", change.Path, change.Kind)
	}
	return fmt.Errorf("%d generated file(s) do not match the spec; run `go generate ./...`", len(changes))
}

func start(cmd *cobra.Command, spec *ir.Spec, args []string) error {
	if len(args) < 2 {
		return errors.New("say what to start and its name, as in `omhgen new skill flaky-test-triage`")
	}
	advice, err := scaffold.Write(".", spec, args[0], strings.Join(args[1:], " "))
	cmd.Print(advice)
	return err
}

func eval(cmd *cobra.Command, spec *ir.Spec, _ []string) error {
	const folds = 5
	in, err := router.InputOf(spec)
	if err != nil {
		return err
	}
	report, err := router.Evaluate(in, folds)
	if err == nil {
		cmd.Print(report)
	}
	return err
}

func compare(cmd *cobra.Command, spec *ir.Spec, args []string) error {
	then, err := specAt(args[0])
	if err != nil {
		return err
	}
	old, err := load.Spec(then)
	if err != nil {
		return fmt.Errorf("the spec at %s does not load:\n%s", args[0], err.Error())
	}
	oldLog, _ := git("show", "--end-of-options", args[0]+":CHANGELOG.md") // a missing changelog has no steps
	newLog, _ := os.ReadFile("CHANGELOG.md")
	steps, open := diff.UpgradeSteps(string(oldLog), string(newLog)), 0
	changes := diff.Compare(old, spec)
	for _, kind := range []string{"added", "changed", "broken"} {
		for _, change := range changes {
			if change.Kind != kind {
				continue
			}
			cmd.Printf("%-8s%s\n", kind, strings.TrimSuffix(change.What+": "+change.Why, ": "))
			if remedy := change.Remedy(steps); remedy != "" {
				cmd.Printf("%8s%s\n", "", remedy)
				open++
			}
		}
	}
	if len(changes) == 0 {
		cmd.Println("Nothing that users rely on has changed.")
	}
	if open > 0 {
		return fmt.Errorf("%d break(s) leave users with no way to upgrade", open)
	}
	return nil
}

func listRules(cmd *cobra.Command, spec *ir.Spec, args []string) error {
	changed, err := changedSince(append(args, "HEAD")[0])
	if err == nil {
		cmd.Print(rules.Report(spec, changed))
	}
	return err
}
