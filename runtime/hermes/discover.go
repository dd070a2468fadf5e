package hermes

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/disk"
	"omh/runtime/managed/splice"
)

// headBytes is how much of a file is read to find its name.
const headBytes = 64 << 10

// A Skill is a file that skill_view can load.
type Skill struct {
	Path string
	// Names are those that it answers to: its own first, then its folder's if
	// that differs. A name that two skills answer to loads neither.
	Names []string
	// Stray marks a lone <name>.md, which is not in the index but still collides.
	Stray bool
}

// SkillRoots lists the folders that Hermes scans, in its order.
func (c Config) SkillRoots(h Home) []string {
	return append([]string{h.SkillsDir()}, c.ExternalDirs...)
}

// FindSkills walks roots as Hermes does: to any depth, through symlinks and
// into most dot-folders (agent/skill_utils.py, tools/skills_tool.py). A file
// that is reached twice is listed once.
func FindSkills(roots []string) []Skill {
	walker := skillWalker{seen: map[string]bool{}}
	for _, root := range roots {
		walker.walk(root, disk.Resolve(root))
	}
	return walker.skills
}

type skillWalker struct {
	seen   map[string]bool // resolved paths; this also ends symlink loops
	skills []Skill
}

func (w *skillWalker) walk(dir, resolvedDir string) {
	entries, _ := os.ReadDir(dir) // Hermes passes over a folder that it cannot read
	inSkill := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "SKILL.md" })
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
		skipped := slices.Contains(policy.UnscannedFolders, name) || inSkill && slices.Contains(policy.SkillSupportFolders, name)
		if w.seen[resolved] || kind.IsDir() && skipped {
			continue
		}
		w.seen[resolved] = true
		switch stem, markdown := strings.CutSuffix(name, ".md"); {
		case kind.IsDir():
			w.walk(path, resolved)
		case !kind.IsRegular():
		case name == "SKILL.md":
			folder := filepath.Base(dir)
			names := slices.Compact([]string{cmp.Or(frontMatterName(head(path)), folder), folder})
			w.skills = append(w.skills, Skill{Path: path, Names: names})
		case markdown:
			w.skills = append(w.skills, Skill{Path: path, Names: []string{stem}, Stray: true})
		}
	}
}

func head(path string) string {
	data, _ := disk.Head(path, headBytes)
	return strings.TrimPrefix(string(data), "\ufeff")
}

// frontMatterName reads a skill's name. Like Hermes, it falls back on splitting
// lines at their first colon when the block is not valid YAML.
func frontMatterName(content string) string {
	rest, opened := strings.CutPrefix(content, "---")
	block, _, closed := strings.Cut(rest, "\n---")
	if !opened || !closed {
		return ""
	}
	if values, err := splice.YAML.Decode([]byte(block)); err == nil {
		return scalarText(values["name"])
	}
	name := ""
	for line := range strings.Lines(block) {
		if key, value, ok := strings.Cut(line, ":"); ok && strings.TrimSpace(key) == "name" {
			name = strings.TrimSpace(value)
		}
	}
	return name
}

// PluginDirs lists the folders under plugins/ whose manifest claims name.
// Hermes loads the last, so a backup copy can win (hermes_cli/plugins.py).
func (h Home) PluginDirs(name string) []string {
	var dirs []string
	entries, _ := os.ReadDir(h.PluginsDir())
	for _, entry := range entries {
		dir := filepath.Join(h.PluginsDir(), entry.Name())
		manifest := cmp.Or(head(filepath.Join(dir, "plugin.yaml")), head(filepath.Join(dir, "plugin.yml")))
		values, err := splice.YAML.Decode([]byte(manifest))
		if manifest != "" && err == nil && cmp.Or(scalarText(values["name"]), entry.Name()) == name {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
