package load

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"omh/gen/ir"
)

// skills reads the skills of omh's catalog or of a team's pack, with the files in their folders.
func (l *loader) skills() {
	l.spec.Skills = section(l, "skills", func(s *ir.Skill, v cue.Value) {
		if s.Display == "" {
			s.Display = s.Name
		}
		s.FrontMatter = l.yamlOf(field(v, "front_matter"))
		s.DescriptionPos = where(field(v, "description"))
		if !ir.IsFolderName(s.Display) {
			l.errs.Add(s.Pos, "%q cannot be a folder's name; use lower-case words joined by hyphens", s.Display)
			return
		}
		if path.Base(s.Pos.File) != ir.EntryFile {
			l.errs.Add(s.Pos, "a skill needs a folder of its own; move this entry to a file named %s", ir.EntryFile)
			return
		}
		l.skillFiles(s)
	})
}

// skillFiles reads a skill's folder. Its examples are the one file that may be missing.
func (l *loader) skillFiles(s *ir.Skill) {
	dir := path.Dir(s.Pos.File)
	s.Method = l.text(s.Pos, path.Join(dir, ir.MethodFile))
	s.Examples = ir.Text{Path: path.Join(dir, ir.ExamplesFile)}
	err := fs.WalkDir(l.repo, dir, func(source string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(source, dir+"/")
		switch {
		case entry.IsDir() && entry.Name() == "__pycache__":
			return fs.SkipDir
		case entry.IsDir(), name == ir.MethodFile, path.Ext(name) == ".cue", entry.Name() == ".DS_Store":
		case name == ir.ExamplesFile:
			s.Examples = l.text(s.Pos, source)
		case path.Dir(name) == "references" && path.Ext(name) == ".md":
			s.References = append(s.References, l.text(s.Pos, source))
		case strings.TrimSuffix(name, ir.VerbatimSuffix) == "SKILL.md":
			l.errs.Add(ir.Pos{File: source, Line: 1, Column: 1}, "omhgen writes SKILL.md; put its text in method.md")
		default:
			file, err := l.file(source)
			file.Name = strings.TrimSuffix(name, ir.VerbatimSuffix)
			s.Files = append(s.Files, file)
			return err
		}
		return nil
	})
	if err != nil {
		l.errs.Add(s.Pos, "%v", err)
	}
}

// maxFileBytes is far above what Hermes installs. It bounds memory when a folder holds a stray data set.
const maxFileBytes = 64 << 20

func (l *loader) file(source string) (ir.File, error) {
	info, err := fs.Stat(l.repo, source)
	if err != nil {
		return ir.File{}, err
	}
	if !info.Mode().IsRegular() {
		return ir.File{}, errors.New(source + " is not a file; put a copy in place of a link to a folder")
	}
	if info.Size() > maxFileBytes {
		return ir.File{}, errors.New(source + " is larger than 64 MiB; keep it outside the skill")
	}
	data, err := fs.ReadFile(l.repo, source)
	return ir.File{Source: source, Data: data, Executable: info.Mode()&0o100 != 0}, err
}

// skillNames checks that each related skill exists, and that no name calls two skills.
func (l *loader) skillNames() {
	owners := map[string]string{}
	for _, s := range l.spec.Skills {
		for _, name := range s.Related {
			if ir.Find(l.spec.Skills, name) == nil {
				resolve(l, l.skillField(s, "related"), "skill", l.spec.Skills, name)
			}
		}
		for _, name := range slices.Concat([]string{s.Name, s.Display}, s.Aliases, s.FormerNames) {
			if owner, taken := owners[name]; taken && owner != s.Name && name != "" {
				l.errs.Add(s.Pos, "%q already calls the skill %s; choose another name", name, owner)
			}
			owners[name] = s.Name
		}
	}
}

// skillField returns the place of one field in a skill's entry.
func (l *loader) skillField(s *ir.Skill, name string) ir.Pos {
	return where(field(field(field(l.root, "skills"), s.Name), name))
}
