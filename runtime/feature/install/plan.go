package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"omh/generated/record"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// A plan is everything that one command is going to write. Building it only reads.
type plan struct {
	layout
	w    *env.Writer
	host hermes.Env
	mode record.InstallMode

	settings *record.Settings
	choose   func(*record.Settings) // set if it changes the settings
	trees    []treeStep
	configs  []configStep
	purge    []string
	backups  string
	removing bool // an uninstall: configs go first, and edited files stay without stopping it

	report record.InstallReport
}

// A treeStep changes one folder of installed files.
type treeStep struct {
	*managed.TreePlan
	part string // "skills", "binary" or "plugin"
}

// A configStep changes one config. A Hermes config has a home, whose lock guards it.
type configStep struct {
	*managed.Change
	request managed.Request
	home    *hermes.Home
	// previewed is the digest that the user approved the edit against, if they were asked.
	previewed string
}

func (p *plan) warn(format string, args ...any) {
	p.report.Warnings = append(p.report.Warnings, fmt.Sprintf(format, args...))
}

// changeSettings loads the settings as choose leaves them.
func (p *plan) changeSettings(choose func(*record.Settings)) error {
	before, err := settings.Load(p.w.Home)
	if err == nil {
		p.settings, err = settings.Load(p.w.Home)
	}
	if err != nil {
		return fmt.Errorf("%w; mend or delete that file", err)
	}
	if choose(p.settings); !reflect.DeepEqual(before, p.settings) {
		p.choose = choose
	}
	return nil
}

func (p *plan) addTree(part string, tree managed.Tree, files []managed.File) error {
	planned, err := tree.Plan(files)
	if err == nil {
		p.trees = append(p.trees, treeStep{planned, part})
	}
	return err
}

// addFiles plans the skills, and the plugin in newHomes and wherever it is already.
// Skills, plugin and binary are only ever planned together, so their versions agree.
func (p *plan) addFiles(newHomes ...hermes.Home) error {
	homes, err := p.pluginHomes()
	if err != nil {
		return err
	}
	for _, home := range newHomes {
		if !slices.Contains(homes, home) {
			homes = append(homes, home)
		}
	}
	if len(homes) > 0 {
		binary, err := binaryFiles()
		if err == nil {
			err = p.addTree("binary", p.binary(), binary)
		}
		if err != nil {
			return err
		}
	}
	skills, err := skillFiles(p.settings)
	if err == nil {
		err = p.addTree("skills", p.skills(), skills)
	}
	if err != nil {
		return err
	}

	plugin, err := p.pluginFiles()
	if err != nil {
		return err
	}
	for _, home := range homes {
		files := plugin
		switch {
		case slices.Contains(newHomes, home):
		case p.takenOver(home):
			continue
		case !disk.Taken(home.Dir):
			files = nil // a deleted profile is not brought back
		}
		if err := p.addTree("plugin", p.plugin(home), files); err != nil {
			return err
		}
		p.noteHome(home)
	}
	return nil
}

// takenOver reports whether the plugin in home belongs to another omh home, and not
// to this one under an earlier name.
func (l layout) takenOver(home hermes.Home) bool {
	owner := home.OMHHome()
	return owner != "" && !disk.Same(owner, l.root) && layout{owner}.installed()
}

func (p *plan) noteHome(home hermes.Home) {
	if !slices.Contains(p.report.HermesHomes, home.Dir) {
		p.report.HermesHomes = append(p.report.HermesHomes, home.Dir)
	}
}

func (p *plan) addConfig(config managed.Config, request managed.Request, home *hermes.Home) error {
	change, err := config.Plan(request)
	if err == nil {
		p.configs = append(p.configs, configStep{Change: change, request: request, home: home})
	}
	return mendFirst(err)
}

// mendFirst gives a fault in the user's config its next step.
func mendFirst(err error) error {
	if _, inFile := errors.AsType[*splice.Refusal](err); inFile {
		return fmt.Errorf("%w; nothing was changed, so mend the file and run this again", err)
	}
	return err
}

// edited lists the user's files that stand in the plan's way.
func (p *plan) edited() []string {
	var paths []string
	for _, tree := range p.trees {
		for _, name := range tree.Edited {
			paths = append(paths, filepath.Join(tree.Root, name))
		}
	}
	return paths
}
