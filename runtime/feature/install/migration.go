package install

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/bundle"
	"omh/runtime/feature/install/pyimport"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// oldFiles are the files in a Hermes home that run the Python oh-my-hermes. Its skins and role files need no
// code, and stay.
var oldFiles = []string{"plugins/omh", "tui-widgets/omh-status.mjs", "tui-widgets/.omh-status.manifest.json"}

// A migration moves the Python oh-my-hermes out of the way. Every step can be repeated,
// so running setup again finishes one that was cut short.
type migration struct {
	bundle.Layout
	old   *pyimport.Old // nil if only its plugin is left
	homes []hermes.Home // those that load it
	moves []move
}

type move struct{ from, to string }

// migrationFor returns the migration that setup is to carry out, or nil if none was asked for.
func migrationFor(w *env.Writer, args *op.SetupArgs, active hermes.Home) (*migration, error) {
	mayAsk := w.Interactive && !args.Yes && !args.NoInteractive && !args.DryRun
	if !args.Migrate && (!mayAsk || refusePython(bundle.In(w.Home), active) == nil) {
		return nil, nil
	}
	m, err := planMigration(&w.Reader, active)
	if err != nil {
		return nil, err
	}
	if len(m.left()) > 0 {
		fmt.Fprintf(w.Stderr, "These are kept with the old home, and are not imported:\n%s\n", bullets(m.left()))
	}
	if args.Migrate {
		return m, nil
	}
	fmt.Fprintf(w.Stderr, "The Python oh-my-hermes is installed. Setup would:\n%sGo ahead? [y/N] ", bullets(m.work()))
	answer, _ := bufio.NewReader(w.Stdin).ReadString('\n')
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return nil, errors.New("nothing was changed; " +
			"answer y, or choose other folders with --omh-home and --hermes-home")
	}
	return m, nil
}

func bullets(lines []string) string { return "- " + strings.Join(lines, "\n- ") + "\n" }

func planMigration(r *env.Reader, active hermes.Home) (m *migration, err error) {
	m = &migration{Layout: bundle.In(r.Home)}
	if m.old, err = pyimport.Read(r); err != nil {
		return nil, err
	}
	if m.old != nil {
		if from, to := m.old.Move(); from != to {
			m.moves = []move{{from, to}}
		}
	}
	homes := hermes.ProcessEnv().Profiles(active)
	if !includesHome(homes, active) {
		homes = append(homes, active)
	}
	for _, home := range homes {
		if err := m.addHome(home, disk.Same(home.Dir, active.Dir)); err != nil {
			return nil, err
		}
	}
	if m.old == nil && len(m.moves) == 0 {
		return nil, fmt.Errorf("there is no Python oh-my-hermes in %s or %s; run setup without --migrate",
			m.Root, active.Dir)
	}
	// A config that setup would go on to refuse is refused before anything moves.
	edits := []splice.Edit{hermes.AddSkillRoot(m.SkillsDir()), hermes.EnablePlugin(policy.Name)}
	return m, m.eachConfig(func(c configStep) error {
		_, err := c.Plan(managed.Request{Add: edits})
		return mendFirst(err)
	})
}

// addHome plans for a Hermes home, if it is the active one or loads the old program.
func (m *migration) addHome(home hermes.Home, active bool) error {
	if !active && !m.ListedIn(home) {
		return nil
	}
	config, _ := hermes.ProcessEnv().ReadConfig(home) // planning its edit reports a fault in the file
	for _, dir := range config.ExternalDirs {
		if other := filepath.Dir(dir); !disk.Within(dir, m.Root) && bundle.IsPythonHome(other) {
			return fmt.Errorf("%s loads the Python oh-my-hermes from %s; pass --omh-home %[2]s",
				home.ConfigPath(), other)
		}
	}
	m.homes = append(m.homes, home)
	if home.OMHHome() != "" {
		return nil
	}
	aside := disk.Unused(filepath.Join(home.Dir, policy.Name+pyimport.AsideSuffix), "")
	for _, name := range oldFiles {
		if from := filepath.Join(home.Dir, name); disk.Taken(from) {
			m.moves = append(m.moves, move{from, filepath.Join(aside, filepath.Base(name))})
		}
	}
	return nil
}

// eachConfig plans to take the old program's values out of each config. Its two list
// items go as well, so that ours are recorded as ours and an uninstall removes them.
func (m *migration) eachConfig(do func(configStep) error) error {
	request := managed.Request{Discard: []splice.Edit{
		splice.Delete([]string{"memory", "provider"}, policy.Name),
		splice.Remove(hermes.AddSkillRoot("").Path, m.SkillsDir()),
		splice.Remove(hermes.EnablePlugin("").Path, policy.Name),
	}}
	for _, home := range m.homes {
		if home.OMHHome() != "" || hermes.ProcessEnv().Managed(home) {
			continue
		}
		change, err := home.ConfigFile(m.UndoDir()).Plan(request)
		if err != nil {
			return mendFirst(err)
		}
		if err := do(configStep{Change: change, request: request, home: &home}); err != nil {
			return err
		}
	}
	return nil
}

// run carries out the migration around a setup, which it gives the old choices to start from.
// It moves first, so that nothing of ours is ever written into the old home.
func (m *migration) run(w *env.Writer, setup func(oldChoices choice) error) error {
	for _, move := range m.moves {
		if err := errors.Join(os.MkdirAll(filepath.Dir(move.to), 0o700), os.Rename(move.from, move.to)); err != nil {
			return fmt.Errorf("%w; move it there yourself", err)
		}
	}
	if err := m.eachConfig(configStep.apply); err != nil {
		return err
	}
	if m.old == nil {
		return setup(keepSettings)
	}
	known := len(m.old.Left)
	err := m.old.Import(w)
	for _, late := range m.old.Left[known:] {
		fmt.Fprintln(w.Stderr, "Not imported either:", late)
	}
	if err == nil {
		err = setup(m.old.Choose)
	}
	if err != nil {
		return err
	}
	return m.old.Finish(w)
}

func (m *migration) left() []string {
	if m.old == nil {
		return nil
	}
	return m.old.Left
}

func (m *migration) work() (steps []string) {
	for _, move := range m.moves {
		steps = append(steps, fmt.Sprintf("move %s to %s", move.from, move.to))
	}
	if m.old != nil {
		for _, thing := range m.old.Imports() {
			steps = append(steps, "import "+thing)
		}
	}
	return steps
}

func (m *migration) preview() *record.InstallReport {
	report := &record.InstallReport{
		OK: true, DryRun: true, OMHHome: m.Root, SkillsDir: m.SkillsDir(),
		OperatorSummary: "Dry run: this would happen, and then a setup",
	}
	codec.SetDefaults(&report.Steps)
	m.describe(report)
	return report
}

// describe adds the migration, and the way back from it, to setup's report.
func (m *migration) describe(report *record.InstallReport) {
	if work := m.work(); len(work) > 0 {
		report.Changed = true
		report.Changes = append(work, report.Changes...)
		report.OperatorSummary = strings.TrimSuffix(report.OperatorSummary, nothingToChange)
	}
	report.NotImported = m.left()
	if len(m.moves) > 0 {
		report.ConfigChanges = append(report.ConfigChanges,
			"remove memory.provider where it is omh: this omh is not a memory provider")
		report.WayBack = fmt.Sprintf("run `omh uninstall`, move %s out of the way, "+
			"undo each move listed, then run the Python `omh setup`", m.Root)
	}
}
