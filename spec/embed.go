// Package spec embeds omh's own spec. So omhgen needs no copy of it to build another team's skills: it takes from
// here what a skill may say, what Hermes accepts, and the commands of omh that a skill may name.
package spec

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.cue */*
var files embed.FS

// Repository holds the spec as a checkout does, below spec/.
var Repository fs.FS = repository{}

type repository struct{}

func (repository) Open(name string) (fs.File, error) {
	if name == "spec" {
		return files.Open(".")
	}
	if inside, found := strings.CutPrefix(name, "spec/"); found {
		return files.Open(inside)
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}
