// Package memory keeps what is known about a project: candidates, the decisions about
// them, and the recall of approved ones. A memory is background, never evidence.
package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the memory commands.
type Area struct{}

const (
	// globalKey names the ledger that every project reads.
	globalKey = "global"
	// markerFile lies in a repository's common git directory and holds its key. So memory
	// follows a repository that moves, and a new one at an old path starts empty.
	markerFile = "omh-project"
	keyLength  = 24
)

// A project is a repository with all its worktrees, or else one folder.
type project struct {
	root   string
	key    string // of its ledger
	marker string // where a repository that has no marker yet will get one
}

func findProject(r *env.Reader) (project, error) {
	repo, err := git.Discover(r.Dir)
	if errors.Is(err, git.ErrNotRepository) {
		root, err := filepath.EvalSymlinks(r.Dir)
		return project{root: root, key: pathKey(r.Home, root)}, err
	} else if err != nil {
		return project{}, err
	}
	marker := filepath.Join(repo.CommonDir, markerFile)
	data, _ := os.ReadFile(marker) // without one, the path is the key
	if key := strings.TrimSpace(string(data)); len(key) == keyLength && record.Digest.Accepts(key) {
		return project{root: repo.Root, key: key}, nil
	}
	// The main working tree has the key that its folder had before `git init`.
	path := strings.TrimSuffix(repo.CommonDir, string(filepath.Separator)+".git")
	return project{root: repo.Root, key: pathKey(r.Home, path), marker: marker}, nil
}

// pathKey passes over the keys that earlier folders at this path took with them into a repository.
func pathKey(home store.Reader, path string) string {
	key := codec.Digest(path)[:keyLength]
	for disk.Exists(takenPath(home, key)) {
		key = codec.Digest(key)[:keyLength]
	}
	return key
}

func takenPath(home store.Reader, key string) string {
	return filepath.Join(registry.Memories.Dir(home), key, "taken")
}

// claim returns the project that w.Dir is in, giving a repository its marker first.
// One whose git directory cannot be written keeps the key of its path.
func claim(w *env.Writer) (project, error) {
	p, err := findProject(&w.Reader)
	if err != nil || p.marker == "" {
		return p, err
	}
	unlock, err := store.Lock(filepath.Join(registry.Memories.Dir(w.Home), markerFile))
	if err != nil {
		return p, err
	}
	defer unlock()
	if p, err = findProject(&w.Reader); err != nil || p.marker == "" {
		return p, err
	}
	key := p.key
	if !registry.Memories.Has(w.Home, key) {
		key = codec.RandomHex(keyLength)
	}
	switch marked := store.WriteFile(p.marker, []byte(key+"\n"), 0o644) == nil; {
	case marked && key == p.key:
		err = store.WriteFile(takenPath(w.Home, key), nil, 0o600)
	case marked:
		p.key = key
	}
	return p, err
}

// scope spells out the scope that some arguments name in this project.
func (p project) scope(args record.MemoryScopeArgs) (record.MemoryScope, error) {
	scope := record.MemoryScope{Kind: args.ScopeKind, Ref: args.ScopeRef}
	switch {
	case scope.Kind == vocab.MemoryScopeKindProject:
		scope.Ref = "prj:" + p.key
	case scope.Kind == vocab.MemoryScopeKindUserGlobal:
		scope.Ref = globalKey
	case scope.Ref == "":
		return scope, fmt.Errorf("--scope-kind %s does not say which %[1]s; add --scope-ref", scope.Kind)
	}
	if args.ScopeRef != "" && args.ScopeRef != scope.Ref {
		return scope, fmt.Errorf("the %s scope here is %s; leave out --scope-ref, and run omh in the project that you mean", scope.Kind, scope.Ref)
	}
	return scope, nil
}
