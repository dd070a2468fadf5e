// Package memory keeps what is known about a project: candidates, the decisions about
// them, and the recall of approved ones. A memory is background, never evidence.
package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/env"
	"omh/runtime/git"
	"omh/runtime/store"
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

func findProject(dir string) (project, error) {
	repo, err := git.Discover(dir)
	if errors.Is(err, git.ErrNotRepository) {
		root, err := filepath.EvalSymlinks(dir)
		return project{root: root, key: check.Digest(root)[:keyLength]}, err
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
	return project{root: repo.Root, key: check.Digest(path)[:keyLength], marker: marker}, nil
}

// claim returns the project that dir is in, giving a repository its marker before its
// first memory. One whose git directory cannot be written keeps the key of its path.
func claim(w *env.Writer) (project, error) {
	p, err := findProject(w.Dir)
	if err != nil || p.marker == "" || registry.Memories.Has(w.Home, p.key) {
		return p, err
	}
	unlock, err := store.Lock(filepath.Join(registry.Memories.Dir(w.Home), markerFile))
	if err != nil {
		return p, err
	}
	defer unlock()
	if p, err = findProject(w.Dir); err == nil && p.marker != "" {
		if key := check.RandomHex(keyLength); store.WriteFile(p.marker, []byte(key+"\n"), 0o644) == nil {
			p.key = key
		}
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

// ledger returns the key of the ledger that holds a scope's memories.
func (p project) ledger(scope record.MemoryScope) string {
	if scope.Kind == vocab.MemoryScopeKindUserGlobal {
		return globalKey
	}
	return p.key
}

// A shelf is everything that one project can see: its own memories, then the global ones.
type shelf struct {
	project
	home    store.Reader
	indexes map[string]*index // by ledger
	rows    []row
	faults  []string
}

func openShelf(r *env.Reader) (*shelf, error) {
	p, err := findProject(r.Dir)
	if err != nil {
		return nil, err
	}
	s := &shelf{project: p, home: r.Home, indexes: map[string]*index{}}
	for _, key := range []string{p.key, globalKey} {
		ix, err := loadIndex(r.Home, key)
		if err != nil {
			return nil, err
		}
		s.indexes[key] = ix
		if s.faults = append(s.faults, ix.faults...); s.rows == nil {
			s.rows = slices.Clip(ix.rows)
		} else {
			s.rows = append(s.rows, ix.rows...)
		}
	}
	return s, nil
}

// find returns the memory with a candidate id or a record id. The two differ only in their prefix.
func (s *shelf) find(id string) (*row, error) {
	wanted := candidateID(id)
	if i := slices.IndexFunc(s.rows, func(r row) bool { return r.id == wanted }); i >= 0 {
		return &s.rows[i], nil
	}
	var ids []string
	for i := range s.rows {
		ids = append(ids, s.rows[i].shownID())
	}
	return nil, fmt.Errorf("there is no memory %s in the project at %s; `omh memory review` and `omh memory recall` list them%s",
		check.Quote(id), s.root, check.DidYouMean(id, ids))
}

func candidateID(id string) string { return strings.Replace(id, "mem_", "cand_", 1) }
func recordID(id string) string    { return strings.Replace(id, "cand_", "mem_", 1) }
