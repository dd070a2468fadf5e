package retention

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// A Kind is one sort of generated file that comes in revisions.
type Kind struct {
	Name vocab.RetentionKind
	// List returns them all. If it fails, nothing at all is removed, since what was not read may
	// refer to anything.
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

// replaces reports whether one revision follows another. With equal or unknown times there is no telling.
func (a Artifact) replaces(earlier Artifact) bool {
	return a.Line != "" && a.Line == earlier.Line && !earlier.Created.IsZero() && a.Created.After(earlier.Created)
}

// lastTouched counts an edit by hand too: a file that someone still works on is not old.
func (a Artifact) lastTouched() time.Time {
	if info, err := os.Stat(a.Path); err == nil && !a.Created.IsZero() && info.ModTime().After(a.Created) {
		return info.ModTime()
	}
	return a.Created
}

// addArtifacts judges one kind, and returns its files.
func (p *Plan) addArtifacts(kind Kind) (paths []string) {
	p.kinds = append(p.kinds, kind.Name)
	all, err := kind.List(p.Reader)
	p.noteError(err)
	slices.SortStableFunc(all, func(a, b Artifact) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), a.Created.Compare(b.Created))
	})
	for i, a := range all {
		it := &item{
			RetentionItem: record.RetentionItem{Kind: kind.Name, ID: a.ID, Path: a.Path},
			names:         []string{a.ID, filepath.Base(a.Path)},
			why:           "it is superseded",
			remove:        func(*env.Writer) error { return a.remove() },
		}
		it.State = string(vocab.KeptStateSuperseded)
		if i > 0 && a.replaces(all[i-1]) {
			it.Supersedes = all[i-1].ID
		}
		if i+1 < len(all) && all[i+1].replaces(a) {
			it.SupersededBy = all[i+1].ID
		} else if !a.Superseded {
			it.State, it.Reason = string(vocab.KeptStateCurrent), "it is current"
		}
		it.Reason = cmp.Or(a.Keep, it.Reason, p.tooYoung(a.lastTouched()))
		p.items = append(p.items, it)
		paths = append(paths, a.Path)
	}
	return paths
}
