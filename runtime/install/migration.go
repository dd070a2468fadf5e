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
	"omh/runtime/disk"
	"omh/runtime/env"
	"omh/runtime/hermes"
	"omh/runtime/managed"
	"omh/runtime/managed/splice"
	"omh/runtime/migrate"
)

// asideSuffix ends the name of a folder that holds what the Python oh-my-hermes left.
const asideSuffix = "-python"

// oldFiles are its files in a Hermes home that run its code. Its skins and role files stand alone, and stay.
var oldFiles = []string{"plugins/omh", "tui-widgets/omh-status.mjs", "tui-widgets/.omh-status.manifest.json"}

// A migration moves the Python oh-my-hermes out of the way. Every step can be repeated,
// so running setup again finishes one that was cut short.
type migration struct {
	*migrate.Old
	layout
	source string        // the old home: in place, or aside already
	homes  []hermes.Home // those that load it
	moves  [][2]string
}

// migrationFor returns the migration that setup is to carry out, or nil if none was asked for.
func migrationFor(w *env.Writer, args *op.SetupArgs, active hermes.Home) (*migration, error) {
	l := layoutOf(w.Home)
	mayAsk := w.Interactive && !args.Yes && !args.NoInteractive && !args.DryRun
	if !args.Migrate && (!mayAsk || l.refuseLegacy(active) == nil) {
		return nil, nil
	}
	m, err := planMigration(&w.Reader, active)
	if err != nil {
		return nil, err
	}
	if len(m.Left) > 0 {
		fmt.Fprintf(w.Stderr, "These are kept with the old home, and are not imported:\n- %s\n\n", strings.Join(m.Left, "\n- "))
	}
	if !args.Migrate {
		fmt.Fprintf(w.Stderr, "The Python oh-my-hermes is installed. Move it aside, and import\n%s? [y/N] ", m.Summary())
		answer, _ := bufio.NewReader(w.Stdin).ReadString('\n')
		if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
			return nil, errors.New("nothing was changed; answer y, or choose other folders with --omh-home and --hermes-home")
		}
	}
	return m, nil
}

func planMigration(r *env.Reader, active hermes.Home) (*migration, error) {
	m, host := &migration{layout: layoutOf(r.Home)}, hermes.ProcessEnv()
	if migrate.IsOld(m.root) {
		m.source, m.moves = m.root, [][2]string{{m.root, disk.Unused(m.root+asideSuffix, "")}}
	} else if migrate.IsOld(m.root + asideSuffix) {
		m.source = m.root + asideSuffix
	}
	for _, home := range host.Profiles(active) {
		config, _ := host.ReadConfig(home) // planning its edit reports a fault in the file
		listsOurs := slices.ContainsFunc(slices.Concat(config.ExternalDirs, config.MissingDirs), func(dir string) bool { return disk.Within(dir, m.skillsDir()) })
		if !listsOurs && !disk.Same(home.Dir, active.Dir) {
			continue
		}
		for _, dir := range config.ExternalDirs {
			if other := filepath.Dir(dir); !disk.Within(dir, m.root) && migrate.IsOld(other) {
				return nil, fmt.Errorf("%s loads the Python oh-my-hermes from %s; pass --omh-home %[2]s", home.ConfigPath(), other)
			}
		}
		if m.homes = append(m.homes, home); home.OMHHome() != "" {
			continue
		}
		aside := disk.Unused(filepath.Join(home.Dir, policy.Name+asideSuffix), "")
		for _, name := range oldFiles {
			if from := filepath.Join(home.Dir, name); disk.Taken(from) {
				m.moves = append(m.moves, [2]string{from, filepath.Join(aside, filepath.Base(name))})
			}
		}
	}
	if m.source == "" && len(m.moves) == 0 {
		return nil, fmt.Errorf("there is no Python oh-my-hermes in %s or %s; run setup without --migrate", m.root, active.Dir)
	}
	m.Old = &migrate.Old{}
	if m.source != "" {
		m.Old = migrate.Read(r, m.source)
	}
	return m, m.eachConfig(func(configStep) error { return nil })
}

// eachConfig plans to take the old program's values out of each config. Its two list
// items go as well, so that ours are recorded as ours and an uninstall removes them.
func (m *migration) eachConfig(do func(configStep) error) error {
	request := managed.Request{Discard: []splice.Edit{
		splice.Delete([]string{"memory", "provider"}, policy.Name),
		splice.Remove(hermes.AddSkillRoot("").Path, m.skillsDir()),
		splice.Remove(hermes.EnablePlugin("").Path, policy.Name),
	}}
	for _, home := range m.homes {
		if home.OMHHome() != "" || hermes.ProcessEnv().Managed(home) {
			continue
		}
		change, err := home.ConfigFile(m.undoDir()).Plan(request)
		if err != nil {
			return fmt.Errorf("%w; mend the file and run this again", err)
		}
		if err := do(configStep{Change: change, request: request, home: &home}); err != nil {
			return err
		}
	}
	return nil
}

// apply moves first, so that nothing of ours is ever written into the old home.
func (m *migration) apply(w *env.Writer) error {
	for _, move := range m.moves {
		if err := errors.Join(os.MkdirAll(filepath.Dir(move[1]), 0o700), os.Rename(move[0], move[1])); err != nil {
			return fmt.Errorf("%w; move it there yourself, and run this again", err)
		}
	}
	if err := m.eachConfig(configStep.apply); err != nil {
		return err
	}
	known := len(m.Left)
	err := m.Import(w)
	for _, late := range m.Left[known:] {
		fmt.Fprintln(w.Stderr, "Not imported either:", late)
	}
	return err
}

// before puts the old choices under the new ones, unless setup has been through this home already.
func (m *migration) before(choose func(*record.Settings)) func(*record.Settings) {
	if m.installed() {
		return choose
	}
	return func(s *record.Settings) {
		m.Choose(s)
		choose(s)
	}
}

// describe adds the migration, and the way back from it, to setup's report.
func (m *migration) describe(report *record.InstallReport) {
	var changes []string
	for _, move := range m.moves {
		changes = append(changes, fmt.Sprintf("move %s to %s", move[0], move[1]))
	}
	report.Changes = slices.Concat(changes, []string{"import " + m.Summary()}, report.Changes)
	report.Changed, report.NotImported = true, m.Left
	if len(m.moves) > 0 {
		report.ConfigChanges = append(report.ConfigChanges, "remove memory.provider where it is omh: this omh is not a memory provider")
		report.WayBack = fmt.Sprintf("run `omh uninstall`, move %s out of the way, undo each move above, then run the Python `omh setup`", m.root)
	}
}
