package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/view"
)

const nothingToChange = "; nothing had to change"

// describe fills in the report from the plan, so that a dry run and a real one say the same.
func (p *plan) describe() {
	r := &p.report
	r.OK = true
	r.DryRun = p.mode.DryRun
	r.OMHHome = p.Root
	r.SkillsDir = p.SkillsDir()
	p.describeSteps()
	if p.purge != nil && (len(p.purge.paths) > 0 || disk.Taken(p.LockPath())) {
		r.Changed = true
		r.Changes = append(r.Changes, "data: delete omh's records and settings in "+p.Root)
	}
	if p.mode.Force && len(p.edited()) > 0 {
		r.BackupDir = disk.Unused(filepath.Join(p.BackupsDir(), p.w.Now.UTC().Format("20060102-150405")), "")
	}

	switch {
	case r.DryRun && r.Changed:
		r.OperatorSummary = "Dry run: this is what would change"
		r.NextAction = "run the command again without --dry-run"
	case r.DryRun:
		r.OperatorSummary = "Dry run: nothing would change"
		r.NextAction = ""
	case !r.Changed:
		r.OperatorSummary += nothingToChange
	case r.NextAction == "" && len(r.HermesHomes) > 0:
		r.NextAction = "start a new Hermes session, and restart its gateway if one is running"
	}
}

// describeSteps gives each step its status, and lists what it changes.
func (p *plan) describeSteps() {
	r := &p.report
	codec.SetDefaults(&r.Steps)
	// note records that a step was looked at, and what it changes, if anything.
	note := func(step *vocab.InstallStepStatus, changed bool, change string) {
		if changed {
			*step = vocab.InstallStepStatusChanged
			r.Changed = true
			r.Changes = append(r.Changes, change)
		} else if *step == vocab.InstallStepStatusSkipped {
			*step = vocab.InstallStepStatusUnchanged
		}
	}

	if p.settings != nil {
		note(&r.Steps.Profile, p.choose != nil, "settings: save your choices")
	}
	for _, tree := range p.trees {
		step := &r.Steps.Plugin
		if tree.part == partSkills {
			step = &r.Steps.Install
		}
		work := tree.work(p.mode.Force)
		note(step, work != "", fmt.Sprintf("%s: %s in %s", tree.part, work, tree.Root))
		r.CarriedEdits = slices.Concat(r.CarriedEdits, tree.paths(tree.Merge), tree.paths(tree.Kept))
	}
	for _, config := range p.configs {
		step := &r.Steps.MCP
		if config.home != nil || config.loadsPlugin {
			step = &r.Steps.Apply
		}
		note(step, config.Changes(), "config: edit "+config.Path)
		if config.Changes() {
			r.ConfigChanges = append(r.ConfigChanges, config.work()...)
			r.ConfigLines = append(r.ConfigLines, config.Lines()...)
		}
	}
}

func (t treeStep) work(force bool) string {
	var parts []string
	add := func(verb string, files []string) {
		if len(files) > 0 {
			parts = append(parts, verb+" "+view.Count(len(files), "file"))
		}
	}
	add("add", t.Create)
	add("replace", t.Update)
	add("merge", t.Merge)
	add("remove", t.Remove)
	if force {
		add("back up", t.Edited)
	}
	return strings.Join(parts, ", ")
}

func (c configStep) work() []string {
	var lines []string
	for _, e := range slices.Concat(c.Withdrawn, c.request.Discard) {
		if !slices.ContainsFunc(c.Altered, e.Equal) {
			lines = append(lines, "remove "+spell(e, "from"))
		}
	}
	for _, e := range c.Added {
		lines = append(lines, "add "+spell(e, "to"))
	}
	return slices.Compact(lines)
}

func spell(e splice.Edit, preposition string) string {
	if e.Op == splice.OpAppend || e.Op == splice.OpRemove {
		return fmt.Sprint(e.Value, " ", preposition, " ", e.Key())
	}
	return e.Key()
}
