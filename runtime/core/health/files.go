package health

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/settings"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/view"
)

// CheckCommandPath matters because skills call omh by name.
func CheckCommandPath() record.DoctorCheck {
	about := Subject{groupCommand, "command_path"}
	running, _ := os.Executable()
	fix := "put " + filepath.Dir(running) + " first on PATH"
	switch found, err := exec.LookPath(policy.Name); {
	case err != nil:
		return about.Warns(fix, "omh is not on PATH, and the skills call it by name")
	case !managed.SameContent(found, running):
		return about.Warns(fix, "the omh on PATH, which the skills will call, is %s and not this one", found)
	}
	return about.Passes("the omh on PATH is this one")
}

func checkGit() record.DoctorCheck {
	about := Subject{groupCommand, "git"}
	if _, err := exec.LookPath("git"); err != nil {
		return about.Warns("install git",
			"git is not on PATH, so omh cannot compare a change with its base, or make worktrees")
	}
	return about.Passes("git is on PATH")
}

// checkWritable looks at every folder that holds records. Without them omh can keep no evidence.
func (s *Survey) checkWritable() record.DoctorCheck {
	about := Subject{groupRuntime, "home_writable"}
	folders := []string{s.Layout.Root}
	for _, family := range registry.All {
		folders = append(folders, family.Where().Dir(s.Home))
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		if err := managed.CheckWritable(folder); err != nil {
			fix := "make the omh home writable, or set OMH_HOME to another folder"
			return about.Blocks(fix, "omh can record nothing: %v", err)
		}
	}
	return about.Passes("the omh home is writable")
}

func (s *Survey) checkSkills() []record.DoctorCheck {
	tree, err := s.Layout.CompareSkills(s.Context, s.Settings)
	if err != nil {
		return []record.DoctorCheck{Subject{groupSkills, "manifest"}.Blocks("mend that, then "+runSetup, "%v", err)}
	}

	about := Subject{groupSkills, "local_modifications"}
	fix := runUpdate
	edits := about.Passes("no installed skill has been edited")
	if len(tree.Edited) > 0 {
		fix = runForceUpdate
		edits = about.Warns(fix, "edited in %s, and in the way of an update: %s", tree.Root, view.Some(tree.Edited))
	} else if carried := slices.Concat(tree.Kept, tree.Merge); len(carried) > 0 {
		edits = about.Passes("edited in %s, and kept by an update: %s", tree.Root, view.Some(carried))
	}

	about = Subject{groupSkills, "skill_freshness"}
	fresh := about.Passes("%s are installed", view.Count(len(settings.EnabledSkills(s.Settings)), "skill"))
	if len(tree.Create) > 0 {
		fresh = about.Blocks(fix, "missing from %s: %s", tree.Root, view.Some(tree.Create))
	} else if stale := slices.Concat(tree.Update, tree.Merge, tree.Remove); len(stale) > 0 {
		fresh = about.Warns(fix, "from another version or other settings: %s", view.Some(stale))
	}
	return []record.DoctorCheck{fresh, edits}
}

// installed is a tree of files that must be those of this omh.
type installed struct {
	Subject
	noun  string
	setup string // the command that installs it
	tree  managed.Tree
}

func (t installed) check(wanted func() ([]managed.File, error)) record.DoctorCheck {
	files, err := wanted()
	var plan *managed.TreePlan
	if err == nil {
		plan, err = t.tree.Compare(files)
	}
	what := t.noun + " in " + t.tree.Root
	switch {
	case err != nil:
		return t.Blocks("mend that, then run `"+t.setup+"`", "%v", err)
	case len(plan.Edited) > 0:
		fix := "run `" + t.setup + " --force`, which backs up what it replaces"
		return t.Blocks(fix, "%s is not as omh installed it: %s", what, view.Some(plan.Edited))
	case len(plan.Create) > 0 && len(plan.Update)+len(plan.Remove) == 0: // else another version had other files
		return t.Blocks("run `"+t.setup+"`", "%s is missing from %s: %s", t.noun, t.tree.Root, view.Some(plan.Create))
	case len(plan.Damaged) > 0:
		return t.Blocks(runUpdate, "%s is empty or not executable: %s", what, view.Some(plan.Damaged))
	case plan.Changes():
		return t.Warns(runUpdate, "%s comes from another version of omh", what)
	}
	return t.Passes("%s is that of this omh", t.noun)
}

// checkMCP looks at each config in which setup has entered the MCP server.
func (s *Survey) checkMCP() (checks []record.DoctorCheck) {
	configs, err := managed.Configs(s.Layout.UndoDir())
	if err != nil {
		fix := "delete that record; uninstall will then leave its config alone"
		return append(checks, Subject{groupHermes, "undo_records"}.Warns(fix, "%v", err))
	}
	about := Subject{groupOptional, "mcp_host_config"}
	for _, config := range configs {
		switch found, holds, err := config.Holds(isMCPEntry); {
		case err != nil:
			checks = append(checks, about.Warns("mend that file", "%s: %v", config.Path, err))
		case !found:
		case !holds:
			fix := "remove what is left of it, and run `omh setup --with-mcp` with that --mcp-host again"
			checks = append(checks, about.Warns(fix, "omh's entry in %s was changed or removed", config.Path))
		default:
			checks = append(checks, about.Passes("%s names omh's MCP server", config.Path))
		}
	}
	return checks
}

func isMCPEntry(edit splice.Edit) bool {
	return slices.ContainsFunc(policy.MCPHostConfigs, func(host record.MCPHostConfig) bool {
		return slices.Equal(edit.Path, []string{host.ServersKey, policy.Name})
	})
}
