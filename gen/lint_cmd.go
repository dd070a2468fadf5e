package gen

import (
	"math"
	"slices"

	"github.com/spf13/cobra"

	"omh/gen/load"
	"omh/gen/skillcheck"
	"omh/gen/skilldir"
	builtin "omh/spec"
)

func lintCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "lint <folder>...",
		Short: "Find what would keep SKILL.md folders from working in Hermes",
		Long: "Find what would keep SKILL.md folders from working in Hermes. It needs no pack, " +
			"and exits 1 on a finding.",
		Example: "omhgen lint skills",
		Args:    takes(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			checker, folders, err := readSkills(paths)
			if err != nil {
				return err
			}
			findings := slices.Concat(checker.Check(folders)...)
			if asJSON {
				printJSON(cmd,
					map[string]any{"skills": len(folders), "findings": append([]skillcheck.Finding{}, findings...)})
			} else {
				for _, finding := range findings {
					cmd.Println(finding)
				}
				cmd.Printf("%d finding(s) in %d skill(s).\n", len(findings), len(folders))
			}
			if len(findings) > 0 {
				return errReported
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print JSON")
	return cmd
}

// readSkills finds the skills below some paths, and returns them with a checker for them.
func readSkills(paths []string) (checker *skillcheck.Checker, folders []*skilldir.Folder, err error) {
	rules, err := load.SkillRules(builtin.Repository)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range paths {
		found, err := skilldir.Find(path, rules)
		if err != nil {
			return nil, nil, err
		}
		folders = append(folders, found...)
	}
	return skillcheck.New(rules, checkBuiltinCommand), folders, nil
}
