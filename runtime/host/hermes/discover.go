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
)

const (
	skillFileName = "SKILL.md"
	manifestBytes = 1 << 20 // how much of a plugin's manifest is read to find its name
)

// A Skill is a file that skill_view can load: a SKILL.md, or a lone <name>.md, which is
// not in the index but still collides.
type Skill struct {
	Path string
	// Names are those that it answers to: its own first, then its folder's if
	// that differs. A name that two skills answer to loads neither.
	Names []string
}

// SkillRoots lists the folders that Hermes scans, in its order.
func (c Config) SkillRoots(h Home) []string {
	return append([]string{h.SkillsDir()}, c.ExternalDirs...)
}

// FindSkills returns the files under some roots that skill_view can load, with their names.
func FindSkills(roots []string) []Skill {
	var skills []Skill
	for _, path := range walkRoots(roots).files {
		names := []string{strings.TrimSuffix(filepath.Base(path), ".md")}
		if filepath.Base(path) == skillFileName {
			folder := filepath.Base(filepath.Dir(path))
			names = slices.Compact([]string{cmp.Or(nameIn(path), folder), folder})
		}
		skills = append(skills, Skill{Path: path, Names: names})
	}
	return skills
}

// WalkSkills returns each SKILL.md under some roots, in Hermes' order, and the folders in which a new skill could
// appear. It opens no file.
func WalkSkills(roots []string) (files, folders []string) {
	found := walkRoots(roots)
	isLone := func(path string) bool { return filepath.Base(path) != skillFileName }
	return slices.DeleteFunc(found.files, isLone), found.folders
}

// walkRoots walks as Hermes does: to any depth, through symlinks and into most dot-folders (agent/skill_utils.py,
// tools/skills_tool.py). A file that is reached twice is listed once.
func walkRoots(roots []string) *skillWalker {
	walker := &skillWalker{seen: map[string]bool{}}
	for _, root := range roots {
		walker.walk(root, disk.Resolve(root), false)
	}
	return walker
}

type skillWalker struct {
	seen    map[string]bool // resolved paths; this also ends symlink loops
	files   []string        // Markdown
	folders []string        // those that are no part of a skill
}

func (w *skillWalker) walk(dir, resolvedDir string, belowSkill bool) {
	entries, _ := os.ReadDir(dir) // Hermes passes over a folder that it cannot read
	isSkill := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == skillFileName })
	if !isSkill && !belowSkill {
		w.folders = append(w.folders, dir)
	}
	for _, entry := range entries {
		name, kind := entry.Name(), entry.Type()
		path, resolved := filepath.Join(dir, name), filepath.Join(resolvedDir, name)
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
			w.walk(path, resolved, belowSkill || isSkill)
		} else if kind.IsRegular() && strings.HasSuffix(name, ".md") {
			w.files = append(w.files, path)
		}
	}
}

// nameIn returns the name that a SKILL.md gives itself, or "".
func nameIn(path string) string {
	start, _ := disk.Head(path, maxFrontMatterBytes)
	block, _, _ := cutFrontMatter(strings.TrimPrefix(string(start), "\ufeff"))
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
