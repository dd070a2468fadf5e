package hermes

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/store"
)

const (
	skillFileName = "SKILL.md"
	manifestBytes = 1 << 20 // how much of a plugin's manifest is read to find its name
)

// A Skill is a file that skill_view can load: a SKILL.md, or a lone <name>.md, which is
// not in the index but still collides.
type Skill struct {
	Path string
	// Names are those of the wanted ones that it answers to: its own, and its
	// folder's. A name that two skills answer to loads neither.
	Names []string
}

// SkillRoots lists the folders that Hermes scans, in its order.
func (c Config) SkillRoots(h Home) []string {
	return append([]string{h.SkillsDir()}, c.ExternalDirs...)
}

// FindSkills returns the files under some roots that skill_view can load by one of some names.
func FindSkills(roots, names []string) []Skill {
	walk := SkillWalk{MaxNames: policy.SkillFolderNames, MaxSkills: policy.InstalledSkills}
	walk.Run(roots)
	namesOf := func(path string) []string {
		if filepath.Base(path) != skillFileName {
			return []string{strings.TrimSuffix(filepath.Base(path), ".md")}
		}
		return []string{nameIn(path, names), filepath.Base(filepath.Dir(path))}
	}
	var skills []Skill
	for path, own := range store.Each(walk.markdown, namesOf) {
		if own = slices.DeleteFunc(own, func(name string) bool { return !slices.Contains(names, name) }); len(own) > 0 {
			skills = append(skills, Skill{Path: path, Names: slices.Compact(own)})
		}
	}
	return skills
}

// A SkillWalk finds each SKILL.md as Hermes does: to any depth, through symlinks and into most dot-folders
// (agent/skill_utils.py, tools/skills_tool.py). It opens no file, and lists once a file that it reaches twice.
type SkillWalk struct {
	// It stops before it has seen more names of files and folders, or more skills, than these.
	MaxNames, MaxSkills int
	// Skip holds folders below the roots that it need not enter.
	Skip map[string]bool

	Skills    []string // each SKILL.md
	Folders   []string // those in which a new skill could appear
	StoppedAt string   // the path at which it met a limit, or ""

	names    int
	markdown []string        // the skills, and the lone .md files
	seen     map[string]bool // resolved paths; this also ends symlink loops
}

// Run walks some roots in their order.
func (w *SkillWalk) Run(roots []string) {
	w.seen = map[string]bool{}
	for _, root := range roots {
		if resolved := disk.Resolve(root); w.StoppedAt == "" && !w.seen[resolved] {
			w.seen[resolved] = true
			w.enter(root, resolved, false)
		}
	}
}

func (w *SkillWalk) enter(dir, resolvedDir string, belowSkill bool) {
	entries := w.list(dir)
	isSkill := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == skillFileName })
	if !isSkill && !belowSkill {
		w.Folders = append(w.Folders, dir)
	}
	for _, entry := range entries {
		name, kind := entry.Name(), entry.Type()
		if w.StoppedAt != "" || kind.IsRegular() && !strings.HasSuffix(name, ".md") {
			continue
		}
		path := filepath.Join(dir, name)
		if w.Skip[path] {
			continue
		}
		resolved := filepath.Join(resolvedDir, name)
		if kind&fs.ModeSymlink != 0 {
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			kind, resolved = info.Mode(), disk.Resolve(path)
		}
		supports := isSkill && slices.Contains(policy.SkillSupportFolders, name)
		if w.seen[resolved] || kind.IsDir() && (supports || slices.Contains(policy.UnscannedFolders, name)) {
			continue
		}
		w.seen[resolved] = true
		if kind.IsDir() {
			w.enter(path, resolved, belowSkill || isSkill)
		} else if kind.IsRegular() && strings.HasSuffix(name, ".md") {
			w.add(path)
		}
	}
}

// list returns what a folder holds, by name. Like Hermes, it passes over one that it cannot read.
func (w *SkillWalk) list(dir string) []fs.DirEntry {
	folder, err := disk.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(w.MaxNames - w.names + 1)
	w.names += len(entries)
	if w.names > w.MaxNames {
		w.StoppedAt = dir
		return nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries
}

func (w *SkillWalk) add(path string) {
	if filepath.Base(path) == skillFileName {
		if len(w.Skills) == w.MaxSkills {
			w.StoppedAt = path
			return
		}
		w.Skills = append(w.Skills, path)
	}
	w.markdown = append(w.markdown, path)
}

// nameIn returns the name that a SKILL.md gives itself, or "" if that cannot be one of the wanted ones.
func nameIn(path string, wanted []string) string {
	start, _ := disk.Head(path, maxFrontMatterBytes)
	block, _, _ := cutFrontMatter(strings.TrimPrefix(string(start), "\ufeff"))
	if !slices.ContainsFunc(wanted, func(name string) bool { return strings.Contains(block, name) }) {
		return "" // parsing costs ten times as much
	}
	return scalarText(frontMatterValues(block)["name"])
}

// PluginDirs lists the folders under plugins/ whose manifest claims name.
// Hermes loads the last, so a backup copy can win (hermes_cli/plugins.py).
func (h Home) PluginDirs(name string) []string {
	var dirs []string
	entries, _ := os.ReadDir(h.PluginsDir())
	for _, entry := range entries {
		dir := filepath.Join(h.PluginsDir(), entry.Name())
		manifest, err := disk.Head(filepath.Join(dir, "plugin.yaml"), manifestBytes)
		if err != nil {
			manifest, _ = disk.Head(filepath.Join(dir, "plugin.yml"), manifestBytes)
		}
		values, err := splice.YAML.Decode(manifest)
		if len(manifest) > 0 && err == nil && cmp.Or(scalarText(values["name"]), entry.Name()) == name {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
