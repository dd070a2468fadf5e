package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"omh/generated/catalog"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/hosts"
	"omh/runtime/core/settings"
	"omh/runtime/core/skills"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/store"
	"omh/runtime/kit/view"
)

// transact builds a plan and carries it out, under the home's install lock. build may run twice.
func transact(w *env.Writer, mode record.InstallMode, build func(*plan) error) (*record.InstallReport, error) {
	records := bundle.In(w.Home).RecordsDir()
	var p *plan
	// Taking the lock creates the home, which a refusal or a dry run must not do.
	if mode.DryRun || !disk.Taken(records) {
		var err error
		if p, err = prepare(w, mode, build); err != nil {
			return nil, err
		}
		if mode.DryRun || !p.report.Changed {
			return &p.report, nil
		}
	}
	unlock, err := store.LockAndKeep(records)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if p == nil || disk.Taken(records) { // another command may have installed while we waited
		if p, err = prepare(w, mode, build); err != nil {
			return nil, err
		}
	}
	if err := p.apply(); err != nil {
		return nil, fmt.Errorf("%w; %w, and running it again will finish it", err, env.ErrPartWay)
	}
	return &p.report, nil
}

func prepare(w *env.Writer, mode record.InstallMode, build func(*plan) error) (*plan, error) {
	p := &plan{Layout: bundle.In(w.Home), w: w, env: hermes.ProcessEnv(), mode: mode}
	if err := refusePython(p.Layout); err != nil {
		return nil, err
	}
	if err := build(p); err != nil {
		return nil, err
	}
	if edited := p.edited(); len(edited) > 0 && !mode.Force && !p.removing {
		return nil, fmt.Errorf("these files are not as omh installed them, and their edits cannot be "+
			"carried over: %s; pass --force to back them up and go on", view.Some(edited))
	}
	p.describe()
	return p, nil
}

// apply writes in an order in which no config ever names something that is absent.
func (p *plan) apply() error {
	p.sweep()
	steps := []func() error{p.applySettings, p.applyTrees, p.applyConfigs, p.applyTargets, p.indexSkills}
	if p.removing {
		// Once a plugin's record has gone, a later try would not know that its home is a target.
		steps = []func() error{p.applyConfigs, p.applyTargets, p.applyTrees, p.removeEmptyRecords, p.applyPurge}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// indexSkills reads the other skills that Hermes has, so that the first turn need not. A turn can do without it.
func (p *plan) indexSkills() error {
	if len(p.report.HermesHomes) > 0 {
		_ = skills.Refresh(&p.w.Reader)
	}
	return nil
}

// applyTargets keeps the target registry in step with the homes that have the plugin. Nothing
// else depends on the registry, so a damaged one is a warning.
func (p *plan) applyTargets() error {
	for _, step := range p.trees {
		if step.part != partPlugin {
			continue
		}
		in := *p.w
		in.HermesHome = filepath.Dir(filepath.Dir(step.Root))
		var err error
		if p.removing {
			err = hosts.Forget(&in)
		} else {
			_, err = hosts.Observe(&in, hosts.Sighting{Source: "setup"})
		}
		if err != nil {
			p.warn("%v; delete that file", err)
		}
	}
	return nil
}

// sweep removes the half-written records that a kill leaves. Under the lock, none is in use.
func (p *plan) sweep() {
	for _, dir := range p.recordFolders() {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".tmp" {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
	if path, err := registry.Targets.Path(p.w.Home, ""); err == nil {
		store.Sweep(path) // the plugin writes it too, so it has a lock of its own
	}
}

func (p *plan) applySettings() error {
	if p.choose == nil {
		return nil
	}
	_, _, err := registry.Settings.Upsert(p.w.Store, "", store.Guard{}, func(s *record.Settings, _ bool) error {
		settings.UseCurrentNames(s, catalog.Skills)
		p.choose(s)
		return nil
	})
	return err
}

// applyTrees copies the binary while it writes the skills, which takes about as long. The plugins, which run the
// binary, come after both.
func (p *plan) applyTrees() error {
	trees := p.trees
	if len(trees) > 1 && trees[0].part == partSkills && trees[1].part == partBinary {
		// Until it is replaced, the old binary is the only copy of what an earlier release installed.
		if err := trees[0].SaveOriginals(); err != nil {
			return err
		}
		copied := make(chan error)
		go func() { copied <- p.applyTree(p.trees[1]) }()
		if err := cmp.Or(p.applyTree(trees[0]), <-copied); err != nil {
			return err
		}
		trees = trees[2:]
	}
	for _, tree := range trees {
		if err := p.applyTree(tree); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) applyTree(tree treeStep) error {
	if backups := p.report.BackupDir; backups != "" {
		return tree.Force(disk.Unused(filepath.Join(backups, string(tree.part)), ""))
	}
	return tree.Apply()
}

func (p *plan) applyConfigs() error {
	for _, config := range p.configs {
		if err := config.apply(); err != nil {
			return err
		}
	}
	return nil
}

func (c configStep) apply() error {
	unlock, err := c.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if c.previewed != "" && c.previewed != c.Digest {
		return fmt.Errorf("%s: %w", c.Path, managed.ErrChanged)
	}
	err = c.Apply()
	if !errors.Is(err, managed.ErrChanged) || c.previewed != "" {
		return err
	}
	// The file's owner saved it meanwhile, perhaps while we waited for the lock.
	again, err := c.Plan(c.request)
	if err != nil {
		return err
	}
	return again.Apply()
}

// lock keeps out Hermes, and an omh that works from another home.
func (c configStep) lock() (unlock func(), err error) {
	switch {
	case c.home != nil && c.Changes():
		return c.home.LockConfig()
	case c.home == nil && managed.CheckWritable(filepath.Dir(c.Target)) == nil:
		return store.Lock(c.Target)
	}
	return func() {}, nil
}

// recordFolders lists the folders of the installation's own records, the one that holds the others last.
func (p *plan) recordFolders() []string {
	folders := []string{p.UndoDir(), p.PluginRecordsDir()}
	for _, host := range vocab.AgentHostValues {
		folders = append(folders, p.AgentRecordsDir(host))
	}
	return append(folders, p.RecordsDir())
}

func (p *plan) removeEmptyRecords() error {
	for _, dir := range p.recordFolders() {
		_ = os.Remove(dir) // only if it is empty
	}
	return nil
}
