// Package workspace reads working trees. It owns the fingerprint that binds evidence to a version of a tree,
// the earlier versions that work is compared with, and scratch copies in which a mix of two versions can be run.
package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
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
	if err != nil {
		return Place{}, err
	}
	place := Place{Dir: dir, Root: repo.Root, repo: &repo}
	for _, above := range Upward(dir, repo.Root) {
		if above != repo.Root && HoldsAny(above, ChecksFile) && repo.Ignores(context.Background(), place.Rel(above)) {
			return Place{Dir: dir, Root: above}, nil
		}
	}
	return place, nil
}

// InGit reports whether git says which files make up the tree.
// Outside git, omh can see some changes and cannot rule out others.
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

// Abs is the reverse of [Place.Rel].
func (p Place) Abs(path string) string { return filepath.Join(p.Root, path) }

// Text makes a path or an argument, which may be any bytes, fit for a record.
func Text(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }
