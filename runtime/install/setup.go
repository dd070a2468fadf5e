package install

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/env"
	"omh/runtime/hermes"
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
	if err := interview(w, args); err != nil {
		return nil, err
	}
	choose, err := setupChoices(args)
	if err != nil {
		return nil, err
	}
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
		return p.register(home, p.pluginOwner(home) != "")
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

func (p *plan) skillCount() string { return count(len(enabledSkills(p.settings)), "skill") }
