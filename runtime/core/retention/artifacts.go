package retention

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omh/generated/record"
	"omh/runtime/kit/env"
)

// A Kind is one sort of generated file that comes in revisions.
type Kind struct {
	Name string
	// List returns them all. If it fails, nothing at all is removed, since what was not read may refer to anything.
	List func(*env.Reader) ([]Artifact, error)
}

// An Artifact is one generated file. Its text is searched for references to runs and to other artifacts.
type Artifact struct {
	// ID is what a reference would hold. The file's name is searched for as well.
	ID, Path string
	// Line is the same for every revision of one thing. One with none is never superseded by its place.
	Line string
	// Created orders a line, and starts the retention window.
	Created time.Time
	// Superseded is set when its producer has marked it so.
	Superseded bool
	// Keep says why it stays whatever its age, such as "it is an accepted plan".
	Keep string
	// Companion is a file that is removed with it, if it has one.
	Companion string
}

func (a Artifact) remove() error {
	if a.Companion != "" {
		if err := os.Remove(a.Companion); err != nil {
			return err
		}
	}
	return os.Remove(a.Path)
}

// addArtifacts judges one kind, and returns its files.
func (p *Plan) addArtifacts(kind Kind) (paths []string) {
	p.kinds = append(p.kinds, kind.Name)
	all, err := kind.List(p.Reader)
	if err != nil {
		p.errors = append(p.errors, err.Error())
	}
	slices.SortStableFunc(all, func(a, b Artifact) int { return cmp.Or(cmp.Compare(a.Line, b.Line), a.Created.Compare(b.Created)) })
	// With equal or unknown times there is no telling which replaced which.
	follows := func(earlier, later int) bool {
		return earlier >= 0 && later < len(all) && all[later].Line != "" && all[earlier].Line == all[later].Line &&
			!all[earlier].Created.IsZero() && all[later].Created.After(all[earlier].Created)
	}
	for i, a := range all {
		it := &item{
			RetentionItem: record.RetentionItem{Kind: kind.Name, ID: a.ID, Path: a.Path, State: "superseded"},
			names:         []string{a.ID, filepath.Base(a.Path)}, why: "it is superseded",
			remove: func(*env.Writer) error { return a.remove() },
		}
		if follows(i-1, i) {
			it.Supersedes = all[i-1].ID
		}
		if follows(i, i+1) {
			it.SupersededBy = all[i+1].ID
		} else if !a.Superseded {
			it.State, it.Reason = "current", "it is current"
		}
		it.Reason = cmp.Or(a.Keep, it.Reason, p.young(a.Created))
		p.items, paths = append(p.items, it), append(paths, a.Path)
	}
	return paths
}
