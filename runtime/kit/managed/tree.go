package managed

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// A Tree is a folder of installed files, in which users may also keep their own.
type Tree struct {
	Root string
	// Manifest is the record of what was installed, and Stage is a scratch file
	// name on Root's file system. Both lie outside Root, which another program
	// may scan.
	Manifest, Stage string
	// CopyOf is the manifest of the tree that someone copied this one from, if it has none itself.
	CopyOf string
	// Originals names a file that keeps the installed texts. With it, a user's edit is merged
	// into the next version. Without it, an edit stands in the way.
	Originals string
	// FindOriginal may offer texts for a file whose original is not kept. One counts if it has the right digest.
	FindOriginal func(path string) [][]byte
}

// A manifest maps paths to digests. It is saved before the files change, so it
// also names the content that is being replaced: both are ours.
type manifest struct {
	Root     string            `json:"root"`
	Files    map[string]string `json:"files"`
	Replaced map[string]string `json:"replaced,omitempty"`
}

// A TreePlan compares a tree with the files that it should hold. Paths are
// relative to the root and sorted.
type TreePlan struct {
	Tree
	Create, Update, Remove, Unchanged []string
	// Edited lists what is in the way and is not as we installed it: a changed
	// file, a file that we never installed, or a link or file in a folder's place.
	Edited []string
	// Kept and Merge list the edited files that stay edited. Those in Merge also get our changes.
	Kept, Merge []string
	// Damaged is the part of Update that is empty or has lost its executable bit.
	Damaged []string

	files      map[string]File
	blocked    []string // wanted files that can be written only once Edited is cleared
	old, next  manifest
	folderSeen map[string]bool   // true if the path is no obstacle
	merged     map[string][]byte // the new content of each file in Merge
	leftEdited []string          // wanted files that Spare has left at their old version
	originals  originals         // read on first use

	originalsSaved bool
}

// Plan is Compare for a caller that goes on to apply the changes, and checks that they
// can be written. With no files it plans an uninstall.
func (t Tree) Plan(files []File) (*TreePlan, error) {
	p, err := t.Compare(files)
	if err == nil && p.Changes() {
		err = cmp.Or(CheckWritable(t.Root), CheckWritable(filepath.Dir(t.Manifest)))
	}
	return p, err
}

// Compare says how the tree differs from files.
func (t Tree) Compare(files []File) (*TreePlan, error) {
	p := &TreePlan{
		Tree: t, files: map[string]File{}, merged: map[string][]byte{}, folderSeen: map[string]bool{".": true},
		next: manifest{Root: t.Root, Files: map[string]string{}, Replaced: map[string]string{}},
	}
	if err := readRecord(cmp.Or(t.CopyOf, t.Manifest), &p.old); err != nil {
		return nil, err
	}
	for _, file := range files {
		digest, err := file.digest()
		if err != nil {
			return nil, err
		}
		p.files[file.Path] = file
		p.next.Files[file.Path] = digest
	}
	for _, name := range p.known() {
		if !fs.ValidPath(name) || !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s names %q, which is outside %s", t.Manifest, name, t.Root)
		}
		if err := p.classify(name); err != nil {
			return nil, err
		}
	}
	slices.Sort(p.Edited)
	p.Edited = slices.Compact(p.Edited)
	return p, nil
}

// Changes reports whether Apply would write or remove a file of ours.
func (p *TreePlan) Changes() bool { return len(p.Create)+len(p.Update)+len(p.Merge)+len(p.Remove) > 0 }

// Installed returns the digest of each file that the manifest lists, by path.
func (p *TreePlan) Installed() map[string]string { return p.old.Files }

// Roots returns the root of each tree whose manifest is in dir.
func Roots(dir string) ([]string, error) {
	manifests, err := readRecords[manifest](dir)
	roots := make([]string, len(manifests))
	for i, m := range manifests {
		roots[i] = m.Root
	}
	slices.Sort(roots)
	return roots, err
}

// known lists every path that is or was ours.
func (p *TreePlan) known() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(p.files)), maps.Keys(p.old.Files))
	names = slices.AppendSeq(names, maps.Keys(p.old.Replaced))
	slices.Sort(names)
	return slices.Compact(names)
}

func (t Tree) abs(name string) string { return filepath.Join(t.Root, filepath.FromSlash(name)) }

func (p *TreePlan) classify(name string) error {
	if obstacle := p.obstacle(path.Dir(name)); obstacle != "" {
		p.block(name, obstacle)
		return nil
	}
	_, wanted := p.files[name]
	switch info, err := os.Lstat(p.abs(name)); {
	case errors.Is(err, fs.ErrNotExist):
		if wanted {
			p.Create = append(p.Create, name)
		}
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return p.classifyContent(name, info)
	default:
		p.block(name, name)
	}
	return nil
}

func (p *TreePlan) classifyContent(name string, info fs.FileInfo) error {
	file, wanted := p.files[name]
	have := p.next.Files[name]
	// The plugin runs the installed binary, which is then its own source and need not be read twice.
	if isOwnSource := wanted && file.onDisk() && file.Source == p.abs(name); !isOwnSource {
		var err error
		if have, err = digestOfFile(p.abs(name)); err != nil {
			return err
		}
	}
	same := wanted && have == p.next.Files[name]
	if same && (!file.Executable || isExecutable(info)) {
		p.Unchanged = append(p.Unchanged, name)
		return nil
	}
	// Files are not synced one by one, so a power cut can leave one empty.
	damaged := same || info.Size() == 0
	if ours := damaged || have == p.old.Files[name] || have == p.old.Replaced[name]; !ours {
		return p.classifyEdit(name, wanted)
	}
	p.next.Replaced[name] = have
	if !wanted {
		p.Remove = append(p.Remove, name)
		return nil
	}
	p.Update = append(p.Update, name)
	if damaged {
		p.Damaged = append(p.Damaged, name)
	}
	return nil
}

func (p *TreePlan) classifyEdit(name string, wanted bool) error {
	if wanted {
		if carried, err := p.carry(name); carried || err != nil {
			return err
		}
	}
	p.block(name, name)
	return nil
}

// block notes that something of the user's lies at or above a path of ours.
func (p *TreePlan) block(name, obstacle string) {
	p.Edited = append(p.Edited, obstacle)
	if _, wanted := p.files[name]; wanted {
		p.blocked = append(p.blocked, name)
	}
}

// obstacle returns the link or file that stands where dir or a parent should
// be. Writing through a link would change files that are not in the tree.
func (p *TreePlan) obstacle(dir string) string {
	if p.folderSeen[dir] {
		return ""
	}
	if above := p.obstacle(path.Dir(dir)); above != "" {
		return above
	}
	if info, err := os.Lstat(p.abs(dir)); err == nil && !info.IsDir() {
		return dir
	}
	p.folderSeen[dir] = true
	return ""
}

// Foreign lists the files under the root that are the user's own: not
// installed by us, and not litter.
func (p *TreePlan) Foreign() ([]string, error) {
	known := p.known()
	var foreign []string
	err := fs.WalkDir(os.DirFS(p.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case isLitter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isLitter(entry.Name()) || entry.IsDir() || slices.Contains(p.Edited, name):
			return nil
		}
		if _, ours := slices.BinarySearch(known, name); !ours {
			foreign = append(foreign, name)
		}
		return nil
	})
	return foreign, err
}

// isLitter recognises what Python and file browsers leave in any folder they visit.
func isLitter(name string) bool {
	return name == "__pycache__" || name == ".DS_Store" || name == "Thumbs.db"
}
