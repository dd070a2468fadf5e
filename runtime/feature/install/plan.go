package install

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// A plan is everything that one command is going to write. Building it only reads.
type plan struct {
	bundle.Layout
	w    *env.Writer
	env  hermes.Env
	mode record.InstallMode

	settings *record.Settings
	choose   choice // set if the settings change
	trees    []treeStep
	configs  []configStep
	purge    *purge
	removing bool // an uninstall: configs go first, and edited files stay without stopping it

	report record.InstallReport
}

// A choice changes the settings.
type choice func(*record.Settings)

func keepSettings(*record.Settings) {}

// A part names one tree of installed files, in a report and among the backups.
type part string

const (
	partSkills      part = "skills"
	partBinary      part = "binary"
	partPlugin      part = "plugin" // of Hermes; that of another host has the host's name
	partMarketplace part = "marketplace"
)

// A treeStep changes one folder of installed files.
type treeStep struct {
	*managed.TreePlan
	part part
}

// A configStep changes one config. A Hermes config has a home, whose lock guards it.
type configStep struct {
	*managed.Change
	request managed.Request
	home    *hermes.Home
	// loadsPlugin is set for an edit that makes another host load the plugin.
	loadsPlugin bool
	// previewed is the digest that the user approved the edit against, if they were asked.
	previewed string
}

func (p *plan) warn(format string, args ...any) {
	p.report.Warnings = append(p.report.Warnings, fmt.Sprintf(format, args...))
}

// warnOf passes on the checks that failed, as warnings of a command that goes ahead.
func (p *plan) warnOf(checks ...record.DoctorCheck) {
	for _, check := range checks {
		if check.Severity != vocab.CheckSeverityOK {
			p.warn("%s; %s", check.Message, check.Remediation)
		}
	}
}

// keep names paths of the user's that stay.
func (p *plan) keep(paths ...string) { p.report.KeptPaths = append(p.report.KeptPaths, paths...) }

// changeSettings loads the settings as choose leaves them.
func (p *plan) changeSettings(choose choice) error {
	before, err := settings.Load(p.w.Home)
	if err == nil {
		p.settings, err = settings.Load(p.w.Home) // a second copy, which shares no list with the first
	}
	if err != nil {
		return fmt.Errorf("%w; mend or delete that file", err)
	}
	choose(p.settings)
	if !reflect.DeepEqual(before, p.settings) {
		p.choose = choose
	}
	return nil
}

func (p *plan) addTree(part part, tree managed.Tree, files []managed.File) error {
	planned, err := tree.Plan(files)
	if err != nil {
		return err
	}
	if p.mode.Force {
		planned.DropEdits()
	}
	p.trees = append(p.trees, treeStep{planned, part})
	return nil
}

// newPlaces are where a command is asked to install, whether or not omh is there already.
type newPlaces struct {
	skills bool // in the omh home, for Hermes
	homes  []hermes.Home
	agents []bundle.Agent
}

// addFiles plans the files in the new places, and wherever they are already.
// Skills, plugins and binary are only ever planned together, so their versions agree.
func (p *plan) addFiles(asked newPlaces) error {
	homes, homesErr := p.PluginHomes()
	agents, agentsErr := p.Agents()
	if err := cmp.Or(homesErr, agentsErr); err != nil {
		return err
	}
	homes = union(homes, asked.homes)
	agents = union(agents, asked.agents)

	if asked.skills || len(homes) > 0 || p.ServesHermes() || len(agents) == 0 {
		if err := p.addSkills(); err != nil {
			return err
		}
	}
	if len(homes)+len(agents) > 0 {
		if err := p.addBinary(); err != nil {
			return err
		}
	}
	for _, home := range homes {
		if err := p.addPlugin(home, slices.Contains(asked.homes, home)); err != nil {
			return err
		}
	}
	return p.addAgentPlugins(agents, asked.agents)
}

func union[T comparable](known, more []T) []T {
	for _, item := range more {
		if !slices.Contains(known, item) {
			known = append(known, item)
		}
	}
	return known
}

func (p *plan) addSkills() error {
	files, err := bundle.SkillFiles(p.settings)
	if err != nil {
		return err
	}
	return p.addTree(partSkills, p.MergingSkills(p.w.Context), files)
}

func (p *plan) addBinary() error {
	files, err := bundle.BinaryFiles()
	if err != nil {
		return err
	}
	return p.addTree(partBinary, p.Binary(), files)
}

func (p *plan) addPlugin(home hermes.Home, asked bool) error {
	if !asked && p.TakenOver(home) {
		return nil
	}
	files, err := p.PluginFiles()
	if err != nil {
		return err
	}
	if !asked && !disk.Taken(home.Dir) {
		files = nil // a deleted profile is not brought back
	}
	p.noteHome(home)
	return p.addTree(partPlugin, p.Plugin(home), files)
}

func (p *plan) noteHome(home hermes.Home) {
	if !slices.Contains(p.report.HermesHomes, home.Dir) {
		p.report.HermesHomes = append(p.report.HermesHomes, home.Dir)
	}
}

func (p *plan) addConfig(config managed.Config, request managed.Request, home *hermes.Home) error {
	change, err := config.Plan(request)
	if err != nil {
		return mendFirst(err)
	}
	p.configs = append(p.configs, configStep{Change: change, request: request, home: home})
	return nil
}

// extendConfig is addConfig for a config that may be planned already. The file is then written once.
func (p *plan) extendConfig(config managed.Config, request managed.Request, home *hermes.Home) error {
	loadsPlugin := false
	if i := slices.IndexFunc(p.configs, func(c configStep) bool { return c.Path == config.Path }); i >= 0 {
		earlier := p.configs[i].request
		request.Add = slices.Concat(earlier.Add, request.Add)
		request.Discard = slices.Concat(earlier.Discard, request.Discard)
		if request.Withdraw == nil {
			request.Withdraw = earlier.Withdraw
		}
		loadsPlugin = p.configs[i].loadsPlugin
		p.configs = slices.Delete(p.configs, i, i+1)
	}
	if err := p.addConfig(config, request, home); err != nil {
		return err
	}
	p.lastConfig().loadsPlugin = loadsPlugin
	return nil
}

// lastConfig is the step that was added last.
func (p *plan) lastConfig() *configStep { return &p.configs[len(p.configs)-1] }

// mendFirst gives a fault in the user's config its next step.
func mendFirst(err error) error {
	if _, inFile := errors.AsType[*splice.Refusal](err); inFile {
		return fmt.Errorf("%w; nothing was changed, so mend the file and run this again", err)
	}
	return err
}

// edited lists the user's files that stand in the plan's way.
func (p *plan) edited() (paths []string) {
	for _, tree := range p.trees {
		paths = append(paths, tree.paths(tree.Edited)...)
	}
	return paths
}

// paths gives the full path of some of the tree's files.
func (t treeStep) paths(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(t.Root, name))
	}
	return paths
}
