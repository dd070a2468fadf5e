package gen

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"omh/gen/emit/router"
	"omh/gen/ir"
	"omh/gen/lint"
	"omh/gen/load"
	"omh/gen/reach"
	"omh/gen/skilldir"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match/index"
	builtin "omh/spec"
)

type evaluation struct {
	with   []string
	bar    reach.Bar
	asJSON bool
}

func evalCommand() *cobra.Command {
	var e evaluation
	cmd := &cobra.Command{
		Use:   "eval [skill or folder]",
		Short: "Measure whether requests reach a skill, and which skills it fights",
		Long: "Measure whether requests reach the pack's skills, one of them, or the SKILL.md folders below a path.\n" +
			"Each example is tried while omh's router has not seen it. It exits 1 below the bar.\n" +
			"In omh's repository, with no skill named, it cross-validates the router.",
		Example: "omhgen eval acme-deploy --with ~/.hermes/skills",
		Args:    takes(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return e.run(cmd, append(args, "")[0]) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&e.with, "with", nil, "A folder of other skills that users will have too (repeatable)")
	flags.IntVar(&e.bar.MinReach, "min-reach", 70, "The percentage of its own requests that a skill must get")
	flags.IntVar(&e.bar.MaxStolen, "max-stolen", 30, "The percentage of another skill's requests that it may take")
	flags.BoolVar(&e.asJSON, "json", false, "Print JSON")
	return cmd
}

func (e *evaluation) run(cmd *cobra.Command, target string) error {
	if min(e.bar.MinReach, e.bar.MaxStolen) < 0 || max(e.bar.MinReach, e.bar.MaxStolen) > 100 {
		return errors.New("--min-reach and --max-stolen are percentages; give a number from 0 to 100")
	}
	spec, err := load.Folder(os.DirFS("."))
	isPath := disk.Exists(target) && (err != nil || ir.Find(spec.Skills, target) == nil)
	var trial reach.Trial
	switch {
	case isPath:
		_, trial.Measured, err = readSkills([]string{target})
	case err != nil:
	case spec.IsPack:
		trial.Measured, trial.Beside, err = chooseSkills(spec, target)
	default:
		return e.runInCatalog(cmd, spec, target)
	}
	if err != nil {
		return err
	}
	if err := e.complete(&trial); err != nil {
		return err
	}
	report, err := trial.Run(cmd.Context(), e.bar)
	if err != nil {
		return err
	}
	return e.print(cmd, report)
}

func (e *evaluation) print(cmd *cobra.Command, report *reach.Report) error {
	if e.asJSON {
		printJSON(cmd, report)
	} else {
		cmd.Print(report)
	}
	if !report.Passed {
		return errReported
	}
	return nil
}

// chooseSkills returns the skill with a name and the pack's others, or all of them when no name is given.
func chooseSkills(spec *ir.Spec, name string) (chosen, others []*skilldir.Folder, err error) {
	if len(spec.Skills) == 0 {
		return nil, nil, errors.New("the pack has no skill yet; add one with `omhgen new skill <name>`")
	}
	for _, folder := range lint.Folders(spec) {
		if name == "" || folder.Name == name {
			chosen = append(chosen, folder)
		} else {
			others = append(others, folder)
		}
	}
	if chosen == nil {
		err = noSuchSkill(spec, name)
	}
	return chosen, others, err
}

func noSuchSkill(spec *ir.Spec, name string) error {
	return fmt.Errorf("there is no skill or folder %s%s",
		codec.Quote(name), codec.DidYouMean(name, ir.Names(spec.Skills)))
}

// complete adds to a trial the skills that the measured ones compete with.
func (e *evaluation) complete(trial *reach.Trial) (err error) {
	for _, folder := range trial.Measured {
		if folder.PageError != nil {
			return fmt.Errorf("%s: %w", folder.Files[0].Source, folder.PageError)
		}
	}
	_, others, err := readSkills(e.with)
	if err != nil {
		return err
	}
	for _, other := range others {
		// Hermes passes over a broken skill. One with a known name is an installed copy.
		hasItsName := func(known *skilldir.Folder) bool { return known.SkillName() == other.SkillName() }
		if other.Page != nil && !slices.ContainsFunc(slices.Concat(trial.Measured, trial.Beside), hasItsName) {
			trial.Beside = append(trial.Beside, other)
		}
	}
	trial.Builtin = builtinRequests()
	trial.OMH, err = reach.FindOMH()
	return err
}

// builtinRequests returns some English requests of each of omh's skills, and some that need no skill.
func builtinRequests() (requests []reach.Request) {
	add := func(skill, file string) {
		data, _ := fs.ReadFile(builtin.Repository, file) // it is part of this program
		_, english, _ := strings.Cut(string(data), "[en]\n")
		english, _, _ = strings.Cut(english, "\n[")
		requests = append(requests, reach.Sample(skill, index.ParseExamples(english))...)
	}
	files, _ := fs.Glob(builtin.Repository, "spec/catalog/skills/*/"+ir.ExamplesFile)
	for _, file := range files {
		add(path.Base(path.Dir(file)), file)
	}
	add(reach.NoSkill, "spec/routing/no-workflow.txt")
	return requests
}

// runInCatalog measures omh's own skills. They are in the router's model, so that is trained again.
func (e *evaluation) runInCatalog(cmd *cobra.Command, spec *ir.Spec, name string) error {
	const folds = 5
	switch {
	case name != "" && ir.Find(spec.Skills, name) == nil:
		return noSuchSkill(spec, name)
	case len(e.with) > 0:
		return errors.New("--with is for a pack or a folder; omh's own skills are measured against one another")
	case name == "" && e.asJSON:
		return errors.New("the cross-validation has no JSON form; name a skill")
	}
	in, err := router.InputOf(spec)
	if err != nil {
		return err
	}
	if name == "" {
		report, err := router.Evaluate(in, folds)
		if err == nil {
			cmd.Print(report)
		}
		return err
	}
	report, err := reach.InCatalog(in, name, e.bar)
	if err != nil {
		return err
	}
	return e.print(cmd, report)
}
