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

	"github.com/go-json-experiment/json"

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
	if s.Routing != vocab.RoutingModeExplicit {
		return files, nil
	}
	for i, file := range files {
		if file.Path != SkillFile(SkillOf(file.Path)) {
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
	return embedded(omh.Skills, "skills/"+skill.Display, skillFolder(skill.Display))
}

// onlyByName replaces a skill's description. Hermes tells its model to load any skill
// whose description seems relevant, so a quiet router alone would not stop it.
func onlyByName(skill []byte) []byte {
	before, rest, _ := bytes.Cut(skill, []byte("\ndescription:"))
	_, after, _ := bytes.Cut(rest, []byte("\n"))
	return slices.Concat(before, []byte("\ndescription: \"Load only when the user calls it by name\"\n"), after)
}

// MergingSkills is Skills for a caller that merges edits. A home that release 3.0.0 set up holds no copy of
// the skills as they were installed. Its copy of omh is of that release, and can show them.
func (l Layout) MergingSkills(ctx context.Context) managed.Tree {
	tree := l.Skills()
	tree.FindOriginal = func(file string) [][]byte {
		running, _ := os.Executable()
		if file != SkillFile(SkillOf(file)) || managed.SameContent(running, l.BinaryPath()) {
			return nil
		}
		noHome := filepath.Join(l.RecordsDir(), "none") // so that it reads nothing of a later format
		run := proc.Run(ctx, proc.Command{
			Argv:    []string{l.BinaryPath(), "skill", "show", SkillOf(file), "--json", "--omh-home", noHome},
			Timeout: policy.ProgramAnswer,
		})
		var shown struct {
			Content string `json:"content"`
		}
		if !run.OK() || json.Unmarshal([]byte(run.Stdout.String()), &shown) != nil {
			return nil
		}
		return [][]byte{[]byte(shown.Content), onlyByName([]byte(shown.Content))}
	}
	return tree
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
	files, err := embedded(omh.Plugin, "plugin_bundle", ".")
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

// embedded returns the files below the folder from, with the paths that they get below the folder to.
func embedded(files fs.FS, from, to string) ([]managed.File, error) {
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
