package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/hosts"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/store"
)

// transact builds a plan and carries it out, under the home's install lock. build may
// run twice.
func transact(w *env.Writer, mode record.InstallMode, build func(*plan) error) (*record.InstallReport, error) {
	l := layoutOf(w.Home)
	var p *plan
	prepare := func() error {
		p = &plan{layout: l, w: w, host: hermes.ProcessEnv(), mode: mode}
		if err := l.refuseLegacy(); err != nil {
			return err
		}
		if err := build(p); err != nil {
			return err
		}
		if edited := p.edited(); len(edited) > 0 && !mode.Force && !p.removing {
			return fmt.Errorf("these files are not as omh installed them: %s; pass --force to back them up and go on", some(edited))
		}
		p.describe()
		return nil
	}

	// Taking the lock creates the home, which a refusal or a dry run must not do.
	first := !disk.Taken(l.recordsDir())
	if first || mode.DryRun {
		if err := prepare(); err != nil {
			return nil, err
		}
		if mode.DryRun || !p.report.Changed {
			return &p.report, nil
		}
	}
	unlock, err := store.LockAndKeep(l.recordsDir())
	if err != nil {
		return nil, err
	}
	defer unlock()
	if !first || disk.Taken(l.recordsDir()) {
		if err := prepare(); err != nil {
			return nil, err
		}
	}
	if err := p.apply(); err != nil {
		return nil, fmt.Errorf("%w; %w, and running it again will finish it", err, env.ErrPartWay)
	}
	return &p.report, nil
}

// apply writes in an order in which no config ever names something that is absent.
func (p *plan) apply() error {
	p.sweep()
	steps := []func() error{p.applySettings, p.applyTrees, p.applyConfigs, p.applyTargets}
	if p.removing {
		steps = []func() error{p.applyConfigs, p.applyTrees, p.applyTargets, p.applyPurge}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// applyTargets keeps the target registry in step with the homes that have the plugin. Nothing
// else depends on the registry, so a damaged one is a warning.
func (p *plan) applyTargets() error {
	for _, step := range p.trees {
		if step.part != "plugin" {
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
func (l layout) sweep() {
	for _, dir := range []string{l.recordsDir(), l.pluginsDir(), l.undoDir()} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".tmp" {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
	if path, err := registry.Targets.Path(store.Reader{Root: l.root}, ""); err == nil {
		store.Sweep(path) // the plugin writes it too, so it has a lock of its own
	}
}

func (p *plan) applySettings() error {
	if p.choose == nil {
		return nil
	}
	_, _, err := registry.Settings.Upsert(p.w.Store, "", store.Guard{}, func(s *record.Settings, _ bool) error {
		p.choose(s)
		return nil
	})
	return err
}

func (p *plan) applyTrees() error {
	for _, tree := range p.trees {
		var err error
		if p.mode.Force {
			err = tree.Force(disk.Unused(filepath.Join(p.backupDir(), tree.part), ""))
		} else {
			err = tree.Apply()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// backupDir is the new folder that this command's backups go to.
func (p *plan) backupDir() string {
	if p.backups == "" {
		p.backups = disk.Unused(filepath.Join(p.backupsDir(), p.w.Now.UTC().Format("20060102-150405")), "")
	}
	return p.backups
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
	if c.home != nil && c.Changes() {
		unlock, err := c.home.LockConfig()
		if err != nil {
			return err
		}
		defer unlock()
	}
	if c.previewed != "" && c.previewed != c.Digest {
		return fmt.Errorf("%s: %w", c.Path, managed.ErrChanged)
	}
	err := c.Apply()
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

func (p *plan) applyPurge() error {
	for _, path := range p.purge {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	// Each of these goes only if it is empty.
	for _, dir := range []string{p.undoDir(), p.pluginsDir(), p.recordsDir()} {
		_ = os.Remove(dir)
	}
	if len(p.purge) > 0 {
		_ = os.Remove(p.lockPath())
		if info, err := os.Lstat(p.root); err == nil && info.IsDir() { // a link is the user's
			_ = os.Remove(p.root)
		}
	}
	return nil
}
