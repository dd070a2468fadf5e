package install

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/env"
)

var errNotInstalled = errors.New("omh is not installed in this home; run `omh setup`")

// Setup implements op.InstallHandler.
func (Area) Setup(w *env.Writer, args *op.SetupArgs) (*record.InstallReport, error) {
	home, err := activeHome(&w.Reader)
	if err != nil {
		return nil, err
	}
	homes := []hermes.Home{home}
	if args.AllProfiles {
		homes = hermes.ProcessEnv().Profiles(home)
	}
	old, err := migrationFor(w, args, home)
	if err == nil && old == nil { // a migration keeps the old answers
		err = interview(w, args)
	}
	if err != nil {
		return nil, err
	}
	choose, err := setupChoices(args)
	if err != nil {
		return nil, err
	}
	if old == nil {
		return setup(w, args, home, homes, choose)
	}
	if !args.AllProfiles {
		homes = old.homes
	}
	if args.DryRun {
		return old.preview(), nil
	}
	var report *record.InstallReport
	err = old.run(w, func(oldChoices func(*record.Settings)) (err error) {
		report, err = setup(w, args, home, homes, func(s *record.Settings) { oldChoices(s); choose(s) })
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%w; nothing is lost, and `omh setup --migrate` goes on from here", err)
	}
	old.describe(report)
	return report, nil
}

// setup installs everything and registers it with some homes, of which home is the active one.
func setup(w *env.Writer, args *op.SetupArgs, home hermes.Home, homes []hermes.Home, choose func(*record.Settings)) (*record.InstallReport, error) {
	report, err := transact(w, args.InstallMode, func(p *plan) error {
		if err := p.changeSettings(choose); err != nil {
			return err
		}
		for _, home := range homes {
			err := p.vet(home)
			if err == nil && !args.SkipApply {
				err = p.register(home, true)
			}
			if err != nil {
				return err
			}
		}
		if err := p.addFiles(homes...); err != nil {
			return err
		}
		if err := p.addMCP(args); err != nil {
			return err
		}
		if err := p.addModels(home, args); err != nil {
			return err
		}
		p.warnOfOtherHome(homes)
		p.warnOf(checkCommandPath())
		p.report.OperatorSummary = fmt.Sprintf("omh %s is set up with %s", policy.Version, p.skillCount())
		p.report.Language = p.settings.Language
		p.report.PluginDistribution = &record.PluginPlace{PluginDir: home.OMHPluginDir()}
		p.report.HermesNative = &record.HermesPlace{HermesConfigPath: home.ConfigPath()}
		if args.SkipApply {
			p.report.NextAction = "run `omh apply` to register it with Hermes"
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return report, finishModels(report, home)
}

// Install implements op.InstallHandler.
func (Area) Install(w *env.Writer, args *op.InstallArgs) (*record.InstallReport, error) {
	return refresh(w, args.InstallMode, args.SkillProfileChoice)
}

// Update implements op.InstallHandler.
func (Area) Update(w *env.Writer, args *op.UpdateArgs) (*record.InstallReport, error) {
	if err := layoutOf(w.Home).requireInstalled(); err != nil {
		return nil, err
	}
	return refresh(w, args.InstallMode, args.SkillProfileChoice)
}

func refresh(w *env.Writer, mode record.InstallMode, profile record.SkillProfileChoice) (*record.InstallReport, error) {
	choose, err := profileChoice(profile)
	if err != nil {
		return nil, err
	}
	return transact(w, mode, func(p *plan) error {
		if err := p.changeSettings(choose); err != nil {
			return err
		}
		if err := p.addFiles(); err != nil {
			return err
		}
		p.report.OperatorSummary = fmt.Sprintf("omh %s is installed with %s", policy.Version, p.skillCount())
		if len(p.report.HermesHomes) == 0 {
			p.report.NextAction = "run `omh setup` to add the plugin and register with Hermes, or `omh apply` for the skills alone"
		}
		return nil
	})
}

// Apply implements op.InstallHandler.
func (Area) Apply(w *env.Writer, args *op.ApplyArgs) (*record.InstallReport, error) {
	home, err := activeHome(&w.Reader)
	if err != nil {
		return nil, err
	}
	return transact(w, record.InstallMode{DryRun: args.DryRun}, func(p *plan) error {
		if err := p.requireInstalled(); err != nil {
			return err
		}
		if err := p.changeSettings(func(*record.Settings) {}); err != nil {
			return err
		}
		if err := p.vet(home); err != nil {
			return err
		}
		p.report.OperatorSummary = "omh is registered in " + home.ConfigPath()
		if p.host.Managed(home) {
			p.report.OperatorSummary = "omh cannot edit " + home.ConfigPath()
		}
		return p.register(home, home.OMHHome() != "")
	})
}

func (l layout) requireInstalled() error {
	if l.installed() {
		return nil
	}
	if err := l.refuseLegacy(); err != nil {
		return err
	}
	return errNotInstalled
}

func (p *plan) skillCount() string { return count(len(settings.EnabledSkills(p.settings)), "skill") }
