package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/settings"
	"omh/runtime/feature/install/pyimport"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/store"
)

// The groups of doctor's own checks.
const (
	groupCommand = "command"
	groupSkills  = "managed_skills"
	groupHermes  = "hermes_registration"
	groupPlugin  = "plugin"
	groupMCP     = "optional_surfaces"
)

const (
	runSetup  = "run `omh setup`"
	runUpdate = "run `omh update`"
	runForce  = "run `omh update --force`, which backs up what it replaces"
)

// checks looks at the installation. It leaves out a check that an earlier failure makes impossible.
func (l layout) checks(r *env.Reader) []record.DoctorCheck {
	checks := []record.DoctorCheck{checkCommandPath()}
	manifest := subject{groupSkills, "manifest"}
	if err := l.refuseLegacy(); err != nil {
		return append(checks, manifest.blocks("run `omh setup --migrate`", "%s was made by the Python oh-my-hermes", l.root))
	}
	s, err := settings.Load(r.Home)
	if err != nil {
		return append(checks, subject{groupSkills, "settings"}.blocks("mend or delete the settings file", "%v", err))
	}
	if !l.installed() {
		return append(checks, manifest.blocks(runSetup, "omh is not installed in %s", l.root))
	}
	skills := make(chan []record.DoctorCheck) // comparing them takes as long as all the rest
	go func() { skills <- l.checkSkills(s) }()
	registration := l.checkRegistration(r, s)
	return slices.Concat(checks, <-skills, registration, checkMigration(r.Home))
}

func (l layout) checkRegistration(r *env.Reader, s *record.Settings) []record.DoctorCheck {
	home, err := activeHome(r)
	if err != nil {
		return []record.DoctorCheck{subject{groupHermes, "hermes_home"}.blocks("choose a Hermes home that exists, or pass --hermes-home", "%v", err)}
	}
	return slices.Concat(l.checkHermes(s, home), l.checkPlugin(home), l.checkMCP())
}

// checkCommandPath matters because skills call omh by name.
func checkCommandPath() record.DoctorCheck {
	command := subject{groupCommand, "command_path"}
	running, _ := os.Executable()
	fix := "put " + filepath.Dir(running) + " first on PATH"
	switch found, err := exec.LookPath(policy.Name); {
	case err != nil:
		return command.warns(fix, "omh is not on PATH, and the skills call it by name")
	case !managed.SameContent(found, running):
		return command.warns(fix, "the omh on PATH, which the skills will call, is %s and not this one", found)
	}
	return command.passes("the omh on PATH is this one")
}

func (l layout) checkSkills(s *record.Settings) []record.DoctorCheck {
	fresh, edits := subject{groupSkills, "skill_freshness"}, subject{groupSkills, "local_modifications"}
	tree, err := l.planSkills(s)
	if err != nil {
		return []record.DoctorCheck{subject{groupSkills, "manifest"}.blocks("mend that, then "+runSetup, "%v", err)}
	}
	fix, editCheck := runUpdate, edits.passes("no installed skill has been edited")
	if len(tree.Edited) > 0 {
		fix = runForce
		editCheck = edits.warns(runForce, "edited in %s: %s", tree.Root, some(tree.Edited))
	}
	freshCheck := fresh.passes("%s are installed", count(len(settings.EnabledSkills(s)), "skill"))
	switch stale := slices.Concat(tree.Update, tree.Remove); {
	case len(tree.Create) > 0:
		freshCheck = fresh.blocks(fix, "missing from %s: %s", tree.Root, some(tree.Create))
	case len(stale) > 0:
		freshCheck = fresh.warns(fix, "from another version or other settings: %s", some(stale))
	}
	return []record.DoctorCheck{freshCheck, editCheck}
}

// checkProgram compares the plugin or the binary with this omh's.
func checkProgram(about subject, noun string, tree managed.Tree, files []managed.File, err error) record.DoctorCheck {
	var plan *managed.TreePlan
	if err == nil {
		plan, err = tree.Compare(files)
	}
	switch {
	case err != nil:
		return about.blocks("mend that, then "+runSetup, "%v", err)
	case len(plan.Edited) > 0:
		return about.blocks("run `omh setup --force`, which backs up what it replaces", "%s in %s is not as omh installed it: %s", noun, tree.Root, some(plan.Edited))
	case len(plan.Create) > 0:
		return about.blocks(runSetup, "%s is missing from %s: %s", noun, tree.Root, some(plan.Create))
	case len(plan.Damaged) > 0:
		return about.blocks(runUpdate, "%s in %s is empty or not executable: %s", noun, tree.Root, some(plan.Damaged))
	case plan.Changes():
		return about.warns(runUpdate, "%s in %s comes from another version of omh", noun, tree.Root)
	}
	return about.passes("%s is that of this omh", noun)
}

// checkMCP looks at each host config that setup has edited.
func (l layout) checkMCP() []record.DoctorCheck {
	about := subject{groupMCP, "mcp_host_config"}
	configs, err := managed.Configs(l.undoDir())
	if err != nil {
		return []record.DoctorCheck{subject{groupHermes, "undo_records"}.warns("delete that record; uninstall will then leave its config alone", "%v", err)}
	}
	var checks []record.DoctorCheck
	for _, config := range slices.DeleteFunc(configs, func(c managed.Config) bool { return c.Format == splice.YAML }) {
		switch holds, err := config.Holds(); {
		case err != nil:
			checks = append(checks, about.warns("mend that file", "%s: %v", config.Path, err))
		case !holds:
			checks = append(checks, about.warns("remove what is left of it, and run `omh setup --with-mcp` with that --mcp-host again", "omh's entry in %s was changed or removed", config.Path))
		default:
			checks = append(checks, about.passes("%s names omh's MCP server", config.Path))
		}
	}
	return checks
}

// checkMigration keeps approved memory from being forgotten in the old home.
func checkMigration(home store.Reader) []record.DoctorCheck {
	projects, oldHome := pyimport.Waiting(home)
	if projects == 0 {
		return nil
	}
	return []record.DoctorCheck{subject{"migration", "old_memory"}.warns(
		"run `omh setup --migrate` inside each one (--dry-run shows a record of each), or delete "+oldHome,
		"the approved memory of %s is still only in %s", count(projects, "project"), oldHome)}
}
