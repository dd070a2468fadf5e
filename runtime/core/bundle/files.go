package bundle

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"omh"
	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/proc"
)

// skillFolder is where a skill lies in the skills folder. One category for all of them
// saves a header for each in Hermes' prompt.
func skillFolder(display string) string { return policy.Name + "/" + display }

// SkillFile is the path of a skill's SKILL.md in the skills folder.
func SkillFile(display string) string { return skillFolder(display) + "/SKILL.md" }

// SkillOf returns the installed name of the skill that a path in the skills folder belongs to.
func SkillOf(file string) string {
	display, _, _ := strings.Cut(strings.TrimPrefix(file, skillFolder("")), "/")
	return display
}

// SkillFiles returns the files of every skill that the settings leave on.
func SkillFiles(s *record.Settings) ([]managed.File, error) {
	var files []managed.File
	for _, skill := range settings.EnabledSkills(s) {
		shipped, err := ShippedSkill(skill)
		if err != nil {
			return nil, err
		}
		files = append(files, shipped...)
	}
	for _, pack := range catalog.TeamPacks {
		if slices.Contains(s.ProfilePacks, pack.ID) {
			files = append(files, teamSkill(pack, s))
		}
	}
	return withRouting(files, s)
}

// withRouting gives each skill among the files the description that the routing mode asks for.
func withRouting(files []managed.File, s *record.Settings) ([]managed.File, error) {
	if s.Routing != vocab.RoutingModeExplicit {
		return files, nil
	}
	for i, file := range files {
		if path.Base(file.Path) != "SKILL.md" {
			continue
		}
		text, err := file.Read()
		if err != nil {
			return nil, err
		}
		files[i] = managed.File{Path: file.Path, Data: onlyByName(text)}
	}
	return files, nil
}

// ShippedSkill returns the files of one skill, as this omh holds them.
func ShippedSkill(skill *record.Skill) ([]managed.File, error) {
	return filesBelow(omh.Skills, "skills/"+skill.Display, skillFolder(skill.Display))
}

// onlyByName replaces a skill's description. Hermes tells its model to load any skill
// whose description seems relevant, so a quiet router alone would not stop it.
func onlyByName(skill []byte) []byte {
	before, rest, _ := bytes.Cut(skill, []byte("\ndescription:"))
	_, after, _ := bytes.Cut(rest, []byte("\n"))
	return slices.Concat(before, []byte("\ndescription: \"Load only when the user calls it by name\"\n"), after)
}

// MergingSkills is Skills for a caller that merges edits. A home that release 3.0.0 set up holds no copy of
// the skills as they were installed. Its copy of omh is of that release, and can write them again.
func (l Layout) MergingSkills(ctx context.Context) managed.Tree {
	tree := l.Skills()
	earlier := sync.OnceValue(func() map[string][]byte { return l.skillsOfInstalledOMH(ctx) })
	tree.FindOriginal = func(file string) [][]byte {
		text := earlier()[file]
		return [][]byte{text, onlyByName(text)}
	}
	return tree
}

// skillsOfInstalledOMH has the home's copy of omh install its skills in a temporary folder, and returns them by path.
// Whatever fails, it returns what it has: a file without an original only cannot be merged.
func (l Layout) skillsOfInstalledOMH(ctx context.Context) map[string][]byte {
	if running, _ := os.Executable(); managed.SameContent(running, l.BinaryPath()) {
		return nil
	}
	dir, err := os.MkdirTemp("", "omh-earlier-")
	if err != nil {
		return nil
	}
	defer func() { _ = os.RemoveAll(dir) }()
	scratch := Layout{filepath.Join(dir, "omh")}
	noHermes := filepath.Join(dir, "hermes")
	proc.Run(ctx, proc.Command{
		Argv:    []string{l.BinaryPath(), "install", "--full", "--omh-home", scratch.Root, "--hermes-home", noHermes},
		Timeout: policy.ProgramAnswer,
	})
	files, _ := filesBelow(os.DirFS(scratch.Root), "skills", ".")
	texts := map[string][]byte{}
	for _, file := range files {
		texts[file.Path], _ = file.Read()
	}
	return texts
}

// CompareSkills compares the installed skills with those that the settings ask for.
func (l Layout) CompareSkills(ctx context.Context, s *record.Settings) (*managed.TreePlan, error) {
	files, err := SkillFiles(s)
	if err != nil {
		return nil, err
	}
	return l.MergingSkills(ctx).Compare(files)
}

// PluginFiles returns the files of the Hermes plugin.
func (l Layout) PluginFiles() ([]managed.File, error) {
	files, err := filesBelow(omh.Plugin, "plugin_bundle", ".")
	return append(files, managed.File{Path: policy.HomeFile, Data: []byte(l.Root + "\n")}), err
}

// BinaryFiles returns the running omh, as a file to install.
func BinaryFiles() ([]managed.File, error) {
	running, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find the running omh to copy it: %w", err)
	}
	return []managed.File{{Path: binaryName(), Source: running, Executable: true}}, nil
}

// filesBelow returns the files below the folder from, with the paths that they get below the folder to.
func filesBelow(files fs.FS, from, to string) ([]managed.File, error) {
	var found []managed.File
	err := fs.WalkDir(files, from, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			installed := path.Join(to, strings.TrimPrefix(name, from))
			found = append(found, managed.File{Path: installed, Source: name, Bundle: files})
		}
		return err
	})
	return found, err
}
