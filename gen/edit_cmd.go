package gen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"omh/gen/edit"
	"omh/gen/importer"
	"omh/gen/load"
	"omh/gen/output"
	"omh/gen/reach"
	"omh/gen/rename"
	"omh/gen/scaffold"
	"omh/gen/skilldir"
	"omh/runtime/kit/disk"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init <name>",
		Short:   "Start a pack of skills in this folder",
		Example: "omhgen init acme",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			draft, err := edit.Open(".")
			if err != nil {
				return err
			}
			if err := scaffold.Pack(draft, args[0]); err != nil {
				return err
			}
			advice := "Add a skill with `omhgen new skill <name>`, or bring yours in with `omhgen import <folder>`.\n"
			return save(cmd, draft, advice)
		},
	}
}

func save(cmd *cobra.Command, draft *edit.Draft, advice string) error {
	written, err := draft.Save()
	if err != nil {
		return err
	}
	for _, name := range written {
		cmd.Println("wrote", name)
	}
	cmd.Print(advice)
	return nil
}

func newCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "new skill|playbook|operation|record <name>",
		Short:   "Write a starting point",
		Example: "omhgen new skill flaky-test-triage",
		Args:    takes(2, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			spec, err := load.Folder(os.DirFS("."))
			if err != nil {
				return err
			}
			draft, err := edit.Open(".")
			if err != nil {
				return err
			}
			advice, err := scaffold.Add(draft, spec, args[0], strings.Join(args[1:], " "))
			if err != nil {
				return err
			}
			return save(cmd, draft, advice)
		},
	}
}

func importCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "import <folder>...",
		Short:   "Bring existing SKILL.md folders into the pack",
		Example: "omhgen import ~/.hermes/skills/acme",
		Args:    takes(1, math.MaxInt),
		RunE:    importSkills,
	}
}

func importSkills(cmd *cobra.Command, paths []string) error {
	checker, folders, err := readSkills(paths)
	if err != nil {
		return err
	}
	draft, err := edit.Open(".")
	if err != nil {
		return err
	}
	if !draft.Has(load.PackFile) {
		if err := scaffold.Pack(draft, scaffold.PackName(".")); err != nil {
			return err
		}
	}
	findings := checker.Check(folders)
	if err := importer.Add(draft, folders, findings); err != nil {
		return err
	}
	if _, err := Render(draft.Files, false); err != nil {
		return err
	}
	if _, err := draft.Save(); err != nil {
		return err
	}
	if replaced := importer.Replaced(folders, disk.Same); len(replaced) > 0 {
		if err := output.Adopt(".", replaced); err != nil {
			return err
		}
	}
	cmd.Printf("Imported %d skill(s) into spec/skills/. Run omhgen to generate them.\n", len(folders))
	if count := len(slices.Concat(findings...)); count > 0 {
		cmd.Printf("They have %d finding(s), which their entries accept; `omhgen lint %s` lists them.\n",
			count, strings.Join(paths, " "))
	}
	if slices.ContainsFunc(folders, wouldBeFoundTwice) {
		cmd.Println("Some originals are in skills/ under other paths. Remove them, " +
			"or Hermes will find each name twice.")
	}
	return nil
}

func wouldBeFoundTwice(folder *skilldir.Folder) bool {
	page := folder.Files[0].Source
	generated := filepath.Join("skills", folder.SkillName(), skilldir.PageFile)
	return disk.Within(page, "skills") && !disk.Same(page, generated)
}

func renameCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "rename <skill> <new-name>",
		Short:   "Rename a skill everywhere, and keep what users stored under its old name",
		Example: "omhgen rename acme-deploy acme-release",
		Args:    takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !scaffold.IsSkillName(args[1]) {
				return errors.New(args[1] + " cannot name a skill; use lower-case words joined by hyphens")
			}
			spec, err := load.Folder(os.DirFS("."))
			if err != nil {
				return err
			}
			draft, err := edit.Open(".")
			if err != nil {
				return err
			}
			was, is, err := rename.Skill(draft, spec, args[0], args[1])
			if err != nil {
				return err
			}
			if _, err := load.Folder(draft.Files); err != nil {
				return errors.New("nothing was changed, because the spec would then have these mistakes:\n" +
					err.Error())
			}
			if err := save(cmd, draft, renameAdvice(cmd.Context(), was, is)); err != nil {
				return err
			}
			return generate(cmd, nil)
		},
	}
}

// renameAdvice says what a rename cannot change. It asks omh about this machine's Hermes, if omh is there to ask.
func renameAdvice(ctx context.Context, was, is string) string {
	advice := fmt.Sprintf("Renamed %s to %s. Hermes knows no former names: "+
		"whoever disabled %[1]s must disable %[2]s with `hermes skills config`.\n", was, is)
	omh, err := reach.FindOMH()
	if err != nil {
		return advice
	}
	var shown struct{ Reason string }
	printed, _ := exec.CommandContext(ctx, omh, "skill", "show", "--json", was).Output() // it need not be installed
	if json.Unmarshal(printed, &shown) == nil && strings.Contains(shown.Reason, "config disables") {
		advice += fmt.Sprintf("Your own Hermes has %s disabled, and will load it again until you do that.\n", was)
	}
	return advice
}
