// Package skilldir reads folders that hold a SKILL.md, whoever wrote them.
package skilldir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"omh/gen/ir"
	"omh/runtime/kit/disk"
)

// PageFile makes a folder a skill.
const PageFile = "SKILL.md"

// These limits are far above what Hermes installs. They bound memory when a path leads to something else.
const (
	maxSkillBytes = 64 << 20
	maxSkillFiles = 10000
	maxBytes      = 1 << 30 // of all skills together
	maxNames      = 200000  // of files and folders, in skills or not
)

// A Folder is one skill.
type Folder struct {
	Name  string    // of the folder
	Files []ir.File // SKILL.md first

	// Page is nil if PageError says why SKILL.md cannot be read.
	Page      *Page
	PageError *PageError
}

// New returns the folder that holds some files, of which SKILL.md is the first.
func New(name string, files []ir.File) *Folder {
	f := &Folder{Name: name, Files: files}
	f.Page, f.PageError = ParsePage(files[0].Data)
	return f
}

// SkillName returns the name by which Hermes knows the skill.
func (f *Folder) SkillName() string {
	if f.Page == nil {
		return f.Name
	}
	return cmp.Or(f.Page.Text("name"), f.Name)
}

// File returns the file with a name, or nil.
func (f *Folder) File(name string) *ir.File {
	if i := slices.IndexFunc(f.Files, func(file ir.File) bool { return file.Name == name }); i >= 0 {
		return &f.Files[i]
	}
	return nil
}

// Find reads every skill at or below a path, as Hermes would find them. Finding none is an error.
func Find(root string, rules *ir.SkillRules) ([]*Folder, error) {
	info, err := os.Stat(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; give a folder that holds skills", root)
	} else if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if filepath.Base(root) != PageFile {
			return nil, fmt.Errorf("%s is neither a folder nor a %s; give a folder that holds skills", root, PageFile)
		}
		root = filepath.Dir(root)
	}
	w := &walker{rules: rules, linked: map[string]bool{}}
	if err := w.walk(root, nil, ""); err != nil {
		return nil, err
	}
	if len(w.found) == 0 {
		return nil, fmt.Errorf("there is no %s in %s or below it; give a folder that holds skills", PageFile, root)
	}
	folders := make([]*Folder, len(w.found))
	for i, skill := range w.found {
		folders[i] = New(skill.name, skill.files)
	}
	return folders, nil
}

type walker struct {
	rules *ir.SkillRules
	found []*found
	open  []fs.FileInfo // the folders that lead to the one at hand
	// linked holds where the links outside any skill have led, or links to links could multiply the work without end.
	linked map[string]bool
	names  int
	bytes  int64
}

type found struct {
	name  string
	files []ir.File
	names int // of its files and folders
	bytes int64
}

// walk visits a folder. If that is part of a skill, inside is its path below the skill's folder.
func (w *walker) walk(dir string, skill *found, inside string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(w.open, func(above fs.FileInfo) bool { return os.SameFile(above, info) }) {
		return fmt.Errorf("%s is a link to a folder above it, which makes a loop; remove the link", dir)
	}
	w.open = append(w.open, info)
	defer func() { w.open = w.open[:len(w.open)-1] }()

	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	w.names += len(entries)
	if w.names > maxNames || w.bytes > maxBytes {
		return fmt.Errorf("%s is past the limit of 200,000 files or 1 GiB of skills; give a smaller folder", dir)
	}
	hasPage := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == PageFile })
	if hasPage && !w.isSupport(inside) {
		skill, err = w.begin(dir)
		if err != nil {
			return err
		}
		inside = ""
	}
	for _, entry := range entries {
		if slices.Contains(w.rules.SkippedFolders, entry.Name()) || inside == "" && entry.Name() == PageFile {
			continue
		}
		if skill == nil && entry.Type()&fs.ModeSymlink != 0 {
			target := disk.Resolve(filepath.Join(dir, entry.Name()))
			if w.linked[target] {
				continue
			}
			w.linked[target] = true
		}
		if err := w.visit(filepath.Join(dir, entry.Name()), skill, path.Join(inside, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// isSupport reports whether a path inside a skill is in a folder where Hermes looks for no other skill.
func (w *walker) isSupport(inside string) bool {
	for ; inside != "" && inside != "."; inside = path.Dir(inside) {
		if slices.Contains(w.rules.SupportFolders, inside) {
			return true
		}
	}
	return false
}

func (w *walker) begin(dir string) (*found, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	skill := &found{name: filepath.Base(absolute)}
	w.found = append(w.found, skill)
	page := filepath.Join(dir, PageFile)
	info, err := os.Stat(page)
	if err != nil {
		return nil, brokenLink(page, err)
	}
	return skill, w.add(skill, page, PageFile, info)
}

func (w *walker) visit(source string, skill *found, name string) error {
	info, err := os.Stat(source)
	switch {
	case errors.Is(err, fs.ErrNotExist) && skill == nil:
		return nil // a dead link outside any skill
	case err != nil:
		return brokenLink(source, err)
	case info.IsDir() && skill == nil:
		return w.walk(source, nil, "")
	case skill == nil:
		return nil
	}
	return w.add(skill, source, name, info)
}

func brokenLink(source string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s cannot be read (%w); mend or remove it", source, err)
}

// add takes a file or a folder into a skill.
func (w *walker) add(s *found, source, name string, info fs.FileInfo) error {
	s.names++
	s.bytes += info.Size()
	w.bytes += info.Size()
	switch {
	case s.bytes > maxSkillBytes || s.names > maxSkillFiles:
		return fmt.Errorf("the skill %s has more than 10,000 files or 64 MiB; keep its data elsewhere", s.name)
	case info.IsDir() && name != PageFile:
		return w.walk(source, s, name)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; remove it", source)
	}
	data, err := os.ReadFile(source)
	s.files = append(s.files, ir.File{Name: name, Source: source, Data: data, Executable: info.Mode()&0o100 != 0})
	return err
}
