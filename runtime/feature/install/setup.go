package install

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/bundle"
	"omh/runtime/core/health"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/env"
	"omh/runtime/kit/view"
)

// A setupRun is one run of setup for Hermes.
type setupRun struct {
	*op.SetupArgs
	active hermes.Home
	homes  []hermes.Home // those to register with
	choose choice
}

// Setup implements op.InstallHandler.
func (Area) Setup(w *env.Writer, args *op.SetupArgs) (*record.InstallReport, error) {
	if len(args.Hosts) > 0 {
		return setUpAgents(w, args)
	}
	active, err := bundle.ActiveHome(&w.Reader)
	if err != nil {
		return nil, err
	}
	old, err := migrationFor(w, args, active)
	if err != nil {
		return nil, err
	}
	if args.Interactive && old == nil { // a migration keeps the old answers
		if err := interview(w, args); err != nil {
			return nil, err
		}
	}
	choose, err := setupChoices(args)
	if err != nil {
		return nil, err
	}

	run := setupRun{SetupArgs: args, active: active, homes: []hermes.Home{active}, choose: choose}
	if args.AllProfiles {
		run.homes = hermes.ProcessEnv().Profiles(active)
	} else if old != nil {
		run.homes = old.homes
	}
	if old != nil {
		return run.migrate(w, old)
	}
	return run.install(w)
}

// migrate moves the Python oh-my-hermes aside, and installs with its choices below those of the flags.
func (s setupRun) migrate(w *env.Writer, old *migration) (report *record.InstallReport, err error) {
	if s.DryRun {
		return old.preview(), nil
	}
	flags := s.choose
	err = old.run(w, func(oldChoices choice) (err error) {
		s.choose = func(settings *record.Settings) {
			oldChoices(settings)
			flags(settings)
		}
		report, err = s.install(w)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%w; nothing is lost, and `omh setup --migrate` goes on from here", err)
	}
	old.describe(report)
	return report, nil
}

func (s setupRun) install(w *env.Writer) (*record.InstallReport, error) {
	report, err := transact(w, s.InstallMode, s.plan)
	if err != nil {
		return nil, err
	}
	return report, finishModels(report, s.active)
}

func (s setupRun) plan(p *plan) error {
	if err := p.changeSettings(s.choose); err != nil {
		return err
	}
	for _, home := range s.homes {
		if err := p.vet(home); err != nil {
			return err
		}
		if s.SkipApply {
			continue
		}
		if err := p.register(home, true); err != nil {
			return err
		}
	}
	if err := p.addFiles(newPlaces{homes: s.homes}); err != nil {
		return err
	}
	if err := p.addMCP(s.SetupArgs); err != nil {
		return err
	}
	if err := p.addModels(s.active, s.SetupArgs); err != nil {
		return err
	}
	p.warnOfOtherHome(s.homes)
	p.mentionAgents()
	p.warnOf(health.CheckCommandPath())

	p.report.OperatorSummary = fmt.Sprintf("omh %s is set up with %s", policy.Version, p.skillCount())
	p.report.Language = p.settings.Language
	p.report.PluginDistribution = &record.PluginPlace{PluginDir: s.active.OMHPluginDir()}
	p.report.HermesNative = &record.HermesPlace{HermesConfigPath: s.active.ConfigPath()}
	if s.SkipApply {
		p.report.NextAction = "run `omh apply` to register it with Hermes"
	}
	return nil
}

// Install implements op.InstallHandler.
func (Area) Install(w *env.Writer, args *op.InstallArgs) (*record.InstallReport, error) {
	return refresh(w, args.InstallMode, profileChoice(args.SkillProfileChoice), newPlaces{skills: true})
}

// Update implements op.InstallHandler.
func (Area) Update(w *env.Writer, args *op.UpdateArgs) (*record.InstallReport, error) {
	if err := requireInstalled(bundle.In(w.Home)); err != nil {
		return nil, err
	}
	return refresh(w, args.InstallMode, profileChoice(args.SkillProfileChoice), newPlaces{})
}

// refresh brings the files to this version of omh, and edits no config.
func refresh(w *env.Writer, mode record.InstallMode, choose choice, asked newPlaces) (*record.InstallReport, error) {
	return transact(w, mode, func(p *plan) error {
		if err := p.changeSettings(choose); err != nil {
			return err
		}
		if err := p.addFiles(asked); err != nil {
			return err
		}
		p.report.OperatorSummary = fmt.Sprintf("omh %s is installed with %s", policy.Version, p.skillCount())
		if !asked.skills && !p.ServesHermes() && len(p.report.Hosts) > 0 {
			p.report.OperatorSummary = fmt.Sprintf("omh %s is installed", policy.Version)
		} else if len(p.report.HermesHomes) == 0 {
			p.report.NextAction = "run `omh setup` to add the plugin and register with Hermes, " +
				"or `omh apply` for the skills alone"
		}
		return nil
	})
}

// Apply implements op.InstallHandler.
func (Area) Apply(w *env.Writer, args *op.ApplyArgs) (*record.InstallReport, error) {
	home, err := bundle.ActiveHome(&w.Reader)
	if err != nil {
		return nil, err
	}
	return transact(w, record.InstallMode{DryRun: args.DryRun}, func(p *plan) error {
		if err := requireInstalled(p.Layout); err != nil {
			return err
		}
		if !p.ServesHermes() {
			return errors.New("the skills for Hermes are not installed in this home; run `omh setup`")
		}
		if err := p.changeSettings(keepSettings); err != nil {
			return err
		}
		if err := p.vet(home); err != nil {
			return err
		}
		p.report.OperatorSummary = "omh is registered in " + home.ConfigPath()
		if p.env.Managed(home) {
			p.report.OperatorSummary = "omh cannot edit " + home.ConfigPath()
		}
		return p.register(home, home.OMHHome() != "")
	})
}

func (p *plan) skillCount() string {
	return view.Count(len(settings.EnabledSkills(p.settings)), "skill")
}
