package plan

import (
	"os"
	"path/filepath"
	"time"

	"omh/runtime/kit/codec"
)

// Created returns the time in the name that omh gave a plan's file. It is zero for any other name.
func (f *File) Created() time.Time {
	name := filepath.Base(f.Path)
	created, _ := time.Parse(stampLayout, name[:min(len(name), len(stampLayout))])
	return created
}

// RequestDigest is equal for the plans that omh outlined for one request.
func (f *File) RequestDigest() string { return f.header.TaskDigest }

// WasAccepted reports whether any version of the plan is on record as accepted.
func (f *File) WasAccepted() bool { return f.header.Accepted != "" }

// HoldsWork reports whether someone has written in the plan, and has not given it up.
func (f *File) HoldsWork() bool { return !f.over() && f.header.Scaffold != bodyDigest(f.Body) }

// UntouchedNote returns the path of a blocked plan's note, unless there is none or someone has written in it.
func (f *File) UntouchedNote() string {
	path := contextPath(f.Path, f.header.TaskDigest)
	if note, err := os.ReadFile(path); err != nil || codec.Digest(note) != f.header.Note {
		return ""
	}
	return path
}
