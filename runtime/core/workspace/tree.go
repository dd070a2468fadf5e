// Package workspace binds evidence to a working tree. It owns the fingerprint that results carry,
// which leaves out caches and omh's own files, and says whether one is still fresh.
package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// ChecksFile is where a project declares its checks. It is content even when the omh home lies around it.
const ChecksFile = ".omh/checks.json"

// A Place is a folder and the working tree around it.
type Place struct {
	// Dir and Root are absolute and free of links. Outside git, Root is a guess.
	Dir, Root string
	repo      *git.Repo
}

// Locate finds the working tree around dir. A project with checks of its own in a folder that git ignores
// is outside git. It starts a process only to ask about such a folder.
func Locate(dir string) (Place, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Place{}, err
	}
	repo, err := git.Discover(dir)
	if errors.Is(err, git.ErrNotRepository) {
		return Place{Dir: dir, Root: projectAround(dir)}, nil
	}
	place := Place{Dir: dir, Root: repo.Root, repo: &repo}
	for _, above := range Upward(dir, repo.Root) {
		if err == nil && above != repo.Root && HoldsAny(above, ChecksFile) && repo.Ignores(context.Background(), place.Rel(above)) {
			return Place{Dir: dir, Root: above}, nil
		}
	}
	return place, err
}

// InGit reports whether git says which files make up the tree. Outside it, omh can see some changes and cannot rule out others.
func (p Place) InGit() bool { return p.repo != nil }

// Key names the working tree in the stores.
func (p Place) Key() string { return codec.Digest(p.Root)[:24] }

// Rel returns a path from the root, with forward slashes. It is "" for one outside the tree.
func (p Place) Rel(path string) string {
	rel, err := filepath.Rel(p.Root, path)
	if err != nil || !filepath.IsLocal(rel) {
		return ""
	}
	return filepath.ToSlash(rel)
}

// A Version is a working tree at one moment.
type Version struct {
	Place
	// Fingerprint is equal for versions with the same content. It is empty for a large folder outside git.
	Fingerprint string

	all     git.Snapshot // with by-products
	content git.Snapshot // without
	// complete is the fingerprint of all.
	complete string
}

// Watches reports whether the fingerprint covers a folder, given from the root. It does not cover one that git ignores.
func (v *Version) Watches(dir string) bool {
	return v.Fingerprint != "" && (dir == "." || v.all.Holds(dir))
}

// Holding reports whether pick takes any of the files, which it is given from the root.
func (v *Version) Holding(pick func(path string) bool) bool {
	return v.content.Without(func(path string, _ bool) bool { return pick(path) }).Len() < v.content.Len()
}

// Read returns the working tree around dir as it is now.
func Read(r *env.Reader, dir string) (*Version, error) {
	place, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	return place.Read(r)
}

// Read returns the working tree as it is now.
func (p Place) Read(r *env.Reader) (*Version, error) {
	memory, err := registry.TreeMemories.GetOrDefault(r.Home, p.Key())
	if err != nil {
		return nil, err
	}
	all, err := p.snapshot(r, memory)
	if errors.Is(err, errTooManyFiles) {
		return &Version{Place: p}, nil
	} else if err != nil {
		return nil, err
	}
	return p.version(all, memory), nil
}

// snapshot leaves out homes that lie inside the tree, or recording a result would make it stale.
func (p Place) snapshot(r *env.Reader, memory *record.TreeMemory) (all git.Snapshot, err error) {
	if p.InGit() {
		all, err = p.repo.Snapshot(r.Context, memory.LargeFiles)
	} else {
		all, err = p.readFolder(disk.Resolve(r.HermesHome))
	}
	if home := p.folderInside(r.Home.Root); home != "" {
		all = all.Without(func(path string, _ bool) bool {
			return strings.HasPrefix(path, home) && !strings.HasSuffix(path, ChecksFile)
		})
	}
	if home := p.folderInside(r.HermesHome); home != "" {
		all = all.Without(func(path string, tracked bool) bool { return !tracked && strings.HasPrefix(path, home) })
	}
	return all, err
}

// folderInside returns dir from the root with a final slash, or "" unless it lies below the root.
func (p Place) folderInside(dir string) string {
	if rel := p.Rel(disk.Resolve(dir)); rel != "" && rel != "." {
		return rel + "/"
	}
	return ""
}

func (p Place) version(all git.Snapshot, memory *record.TreeMemory) *Version {
	v := &Version{Place: p, all: all, content: withoutByproducts(all, memory.Byproducts), complete: all.Fingerprint()}
	v.Fingerprint = v.complete
	if v.content.Len() < all.Len() {
		v.Fingerprint = v.content.Fingerprint()
	}
	if i := slices.IndexFunc(memory.Aliases, func(a record.TreeAlias) bool {
		return a.WithByproducts == v.complete || a.WithByproducts == v.Fingerprint
	}); i >= 0 {
		v.Fingerprint = memory.Aliases[i].Fingerprint
	}
	return v
}
