package hermes

import (
	"bytes"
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

// How much of a skill, and of a plugin's manifest, is read to find its name.
const (
	headBytes     = 16 << 10
	manifestBytes = 1 << 20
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
	heads  heads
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
			names := slices.Compact([]string{cmp.Or(frontMatterName(w.heads.of(path)), folder), folder})
			w.skills = append(w.skills, Skill{Path: path, Names: names})
		case markdown:
			w.skills = append(w.skills, Skill{Path: path, Names: []string{stem}})
		}
	}
}

// heads reads the starts of files through one buffer.
type heads [headBytes]byte

func (h *heads) of(path string) []byte {
	file, err := disk.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	n, _ := file.ReadAt(h[:], 0)
	return bytes.TrimPrefix(h[:n], []byte("\ufeff"))
}

// frontMatterName reads a skill's name. Like Hermes, it falls back on splitting
// lines at their first colon when the block is not valid YAML.
func frontMatterName(content []byte) string {
	rest, opened := bytes.CutPrefix(content, []byte("---"))
	block, _, closed := bytes.Cut(rest, []byte("\n---"))
	if !opened || !closed {
		return ""
	}
	name, plain := "", false
	for line := range strings.Lines(string(block)) {
		if key, value, ok := strings.Cut(line, ":"); ok && strings.TrimSpace(key) == "name" {
			name, plain = strings.TrimSpace(value), name == "" && key == "name"
		}
	}
	// Both ways agree on one plain word, and parsing every skill would take much of doctor's time.
	if plain && isSlug(name) {
		return name
	}
	if values, err := splice.YAML.Decode(block); err == nil {
		return scalarText(values["name"])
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
