package install

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/vocab"
	"omh/runtime/kit/managed/splice"
)

// shown is how many items of a list a message names.
const shown = 5

const nothingToChange = "; nothing had to change"

func some(items []string) string {
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// describe fills in the report from the plan, so that a dry run and a real one say the same.
func (p *plan) describe() {
	r := &p.report
	r.OK, r.DryRun, r.OMHHome, r.SkillsDir = true, p.mode.DryRun, p.root, p.skillsDir()
	p.describeSteps()
	if len(p.purge) > 0 {
		r.Changed, r.Changes = true, append(r.Changes, "data: delete omh's records and settings in "+p.root)
	} else if p.mode.Force && len(p.edited()) > 0 {
		r.BackupDir = p.backupDir()
	}

	switch {
	case r.DryRun && r.Changed:
		r.OperatorSummary, r.NextAction = "Dry run: this is what would change", "run the command again without --dry-run"
	case r.DryRun:
		r.OperatorSummary, r.NextAction = "Dry run: nothing would change", ""
	case !r.Changed:
		r.OperatorSummary += nothingToChange
	case r.NextAction == "" && len(r.HermesHomes) > 0:
		r.NextAction = "start a new Hermes session, and restart its gateway if one is running"
	}
}

// describeSteps gives each step its status, and lists what it changes.
func (p *plan) describeSteps() {
	r := &p.report
	skipped := vocab.InstallStepStatusSkipped
	r.Steps.Profile, r.Steps.Install, r.Steps.Plugin, r.Steps.Apply, r.Steps.MCP = skipped, skipped, skipped, skipped, skipped
	mark := func(step *vocab.InstallStepStatus, changed bool) bool {
		if changed {
			*step, r.Changed = vocab.InstallStepStatusChanged, true
		} else if *step == skipped {
			*step = vocab.InstallStepStatusUnchanged
		}
		return changed
	}

	if p.settings != nil && mark(&r.Steps.Profile, p.choose != nil) {
		r.Changes = append(r.Changes, "settings: save your choices")
	}
	for _, tree := range p.trees {
		step, work := &r.Steps.Plugin, tree.work(p.mode.Force)
		if tree.part == "skills" {
			step = &r.Steps.Install
		}
		if mark(step, work != "") {
			r.Changes = append(r.Changes, fmt.Sprintf("%s: %s in %s", tree.part, work, tree.Root))
		}
	}
	for _, config := range p.configs {
		step := &r.Steps.MCP
		if config.home != nil {
			step = &r.Steps.Apply
		}
		if mark(step, config.Changes()) {
			r.Changes = append(r.Changes, "config: edit "+config.Path)
			r.ConfigChanges = append(r.ConfigChanges, config.work()...)
			r.ConfigLines = append(r.ConfigLines, config.Lines()...)
		}
	}
}

func (t treeStep) work(force bool) string {
	var parts []string
	add := func(verb string, files []string) {
		if len(files) > 0 {
			parts = append(parts, verb+" "+count(len(files), "file"))
		}
	}
	add("add", t.Create)
	add("replace", t.Update)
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
