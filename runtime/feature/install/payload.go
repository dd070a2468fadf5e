package install

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"omh"
	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/kit/managed"
)

const skillFile = "SKILL.md"

// skillFolder is where a skill lies in the skills folder. One category for all of them
// saves a header for each in Hermes' prompt.
func skillFolder(display string) string { return policy.Name + "/" + display }

// skillOf returns the installed name of the skill that a path in the skills folder belongs to.
func skillOf(file string) string {
	display, _, _ := strings.Cut(strings.TrimPrefix(file, skillFolder("")), "/")
	return display
}

// skillFiles returns the files of every skill that the settings leave on.
func skillFiles(s *record.Settings) ([]managed.File, error) {
	var files []managed.File
	for _, skill := range settings.EnabledSkills(s) {
		own, err := shippedSkill(skill)
		if err != nil {
			return nil, err
		}
		files = append(files, own...)
	}
	for _, pack := range catalog.TeamPacks {
		if slices.Contains(s.ProfilePacks, pack.ID) {
			files = append(files, teamSkill(pack, s))
		}
	}
	if s.Routing == vocab.RoutingModeExplicit {
		for i, file := range files {
			if path.Base(file.Path) != skillFile {
				continue
			}
			text, err := file.Read(new(bytes.Buffer))
			if err != nil {
				return nil, err
			}
			files[i] = managed.File{Path: file.Path, Data: onlyByName(text)}
		}
	}
	return files, nil
}

func shippedSkill(skill *record.Skill) ([]managed.File, error) {
	return embedded(omh.Skills, "skills/"+skill.Display, skillFolder(skill.Display))
}

// onlyByName replaces a skill's description. Hermes tells its model to load any skill
// whose description seems relevant, so a quiet router alone would not stop it.
func onlyByName(skill []byte) []byte {
	before, rest, _ := bytes.Cut(skill, []byte("\ndescription:"))
	_, after, _ := bytes.Cut(rest, []byte("\n"))
	return slices.Concat(before, []byte("\ndescription: \"Load only when the user calls it by name\"\n"), after)
}

func (l layout) pluginFiles() ([]managed.File, error) {
	files, err := embedded(omh.Plugin, "plugin_bundle", ".")
	return append(files, managed.File{Path: policy.HomeFile, Data: []byte(l.root + "\n")}), err
}

func binaryFiles() ([]managed.File, error) {
	running, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find the running omh to copy it: %w", err)
	}
	return []managed.File{{Path: binaryName(), Source: running, Executable: true}}, nil
}

// embedded returns the files below from, as they are to lie below to.
func embedded(bundle fs.FS, from, to string) ([]managed.File, error) {
	var files []managed.File
	err := fs.WalkDir(bundle, from, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, managed.File{Path: path.Join(to, strings.TrimPrefix(name, from)), Source: name, Bundle: bundle})
		}
		return err
	})
	return files, err
}
