package hermes

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"omh/runtime/kit/disk"
)

// SkillChoices are the settings, beside the roots and the disabled skills, that decide which skills Hermes offers.
type SkillChoices struct {
	disabledOn      map[string]any // skills.platform_disabled
	trustedProjects []string       // skills.trusted_project_dirs, resolved; none if project_discovery is off
}

func readSkillChoices(h Home, skills settings) SkillChoices {
	choices := SkillChoices{disabledOn: skills.section("platform_disabled").values}
	if skills.values["project_discovery"] != false {
		for _, entry := range stringOrList(skills.values["trusted_project_dirs"]) {
			choices.trustedProjects = append(choices.trustedProjects, skills.env.SkillRoot(h, entry))
		}
	}
	return choices
}

// ProjectSkillRoots lists the skill folders of the repository that holds dir. Hermes loads them, before all others,
// only once the user has trusted that repository. Hermes 0.19 has no such setting, and so none.
func (c Config) ProjectSkillRoots(dir string) []string {
	if len(c.Skills.trustedProjects) == 0 || dir == "" {
		return nil
	}
	root := disk.Resolve(dir)
	for !disk.Exists(filepath.Join(root, ".git")) {
		parent := filepath.Dir(root)
		if parent == root {
			return nil
		}
		root = parent
	}
	if !slices.Contains(c.Skills.trustedProjects, root) {
		return nil
	}
	return []string{filepath.Join(root, ".hermes", "skills"), filepath.Join(root, ".agents", "skills")}
}

// A Chat is the place in which a skill would be loaded.
type Chat struct {
	Env      Env
	Home     Home
	Config   Config
	Platform string   // "" when it is not known
	Tools    []string // the model's tools and toolsets; nil when they are not known
}

// Disables reports whether Hermes' config switches a skill off in this chat.
func (c Chat) Disables(name string) bool {
	onPlatform := stringOrList(c.Config.Skills.disabledOn[c.Platform])
	return slices.Contains(c.Config.DisabledSkills, name) || slices.Contains(onPlatform, name)
}

// Excludes says why a skill with these needs is not meant for this chat, or returns "".
func (c Chat) Excludes(needs Needs) string {
	if len(needs.Systems) > 0 && !slices.ContainsFunc(needs.Systems, c.runsOn) {
		return "it is only for " + strings.Join(needs.Systems, " or ")
	}
	if len(needs.Environments) > 0 && !slices.ContainsFunc(needs.Environments, c.runsIn) {
		return "it is only for " + strings.Join(needs.Environments, " or ")
	}
	for _, name := range needs.FallbackFor {
		if slices.Contains(c.Tools, name) {
			return "it only stands in for " + name
		}
	}
	return ""
}

// Missing lists the needs that this chat does not meet, as in "the program jq".
func (c Chat) Missing(needs Needs) []string {
	var missing []string
	check := func(noun string, names []string, has func(name string) bool) {
		for _, name := range names {
			if need := "the " + noun + " " + name; !has(name) && !slices.Contains(missing, need) {
				missing = append(missing, need)
			}
		}
	}
	check("program", needs.Programs, c.hasProgram)
	check("variable", needs.Variables, c.hasVariable)
	check("tool", needs.Tools, c.mayHaveTool)
	check("toolset", needs.Toolsets, c.mayHaveToolset)
	return missing
}

// BundledSkills returns the names of the skills that Hermes itself copied into a home (tools/skills_sync.py).
func (h Home) BundledSkills() map[string]bool {
	manifest, _ := disk.Head(filepath.Join(h.SkillsDir(), ".bundled_manifest"), manifestBytes)
	names := map[string]bool{}
	for line := range strings.Lines(string(manifest)) {
		name, _, _ := strings.Cut(line, ":")
		names[strings.TrimSpace(name)] = true
	}
	return names
}

func (c Chat) runsOn(system string) bool {
	system = strings.ToLower(system)
	return system == c.Env.OS || system == "macos" && c.Env.OS == "darwin"
}

// runsIn reports whether Hermes runs in an environment. As in Hermes, an unknown name passes.
func (c Chat) runsIn(environment string) bool {
	switch strings.ToLower(environment) {
	case "kanban":
		worker := c.Env.get("HERMES_KANBAN_TASK") != "" || c.Env.get("HERMES_KANBAN_BOARD") != ""
		return worker || slices.Contains(c.Tools, "kanban")
	case "docker":
		return disk.Exists("/.dockerenv") || disk.Exists("/run/.containerenv")
	case "s6":
		return disk.IsDir("/run/s6") || disk.IsDir("/package/admin/s6-overlay")
	}
	return true
}

// hasProgram assumes that a terminal on another machine has the program, since omh cannot look there.
func (c Chat) hasProgram(name string) bool {
	if cmp.Or(c.Config.Tools.TerminalBackend, LocalBackend) != LocalBackend {
		return true
	}
	_, err := exec.LookPath(name)
	return err == nil
}

// hasVariable also looks in the home's .env, which Hermes loads at its start. No value leaves this function.
func (c Chat) hasVariable(name string) bool {
	const maxBytes = 1 << 20
	if c.Env.get(name) != "" {
		return true
	}
	content, _ := disk.Head(filepath.Join(c.Home.Dir, ".env"), maxBytes)
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		key, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if strings.TrimSpace(key) == name && strings.Trim(value, ` "'`) != "" {
			return true
		}
	}
	return false
}

func (c Chat) mayHaveTool(name string) bool { return c.Tools == nil || slices.Contains(c.Tools, name) }

func (c Chat) mayHaveToolset(name string) bool {
	return slices.Contains(c.Tools, name) || c.Config.HasToolset(cmp.Or(c.Platform, "cli"), name)
}
