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

const (
	// globalKey names the ledger that every project reads.
	globalKey = "global"
	// keyFile lies in a repository's common git directory and holds its key. So memory
	// follows a repository that moves, and a new one at an old path starts empty.
	keyFile   = "omh-project"
	keyLength = 24
)

// A project is a repository with all its worktrees, or else one folder.
type project struct {
	root string
	key  string // of its ledger
	repo git.Repo
	// needsKeyFile is set for a repository whose key file is missing, or was copied from another project.
	needsKeyFile bool
	// borrowed is set for a copy that shares the memory of its original.
	borrowed bool
}

func findProject(r *env.Reader) (project, error) {
	repo, err := git.Discover(r.Dir)
	if errors.Is(err, git.ErrNotRepository) {
		root, err := filepath.EvalSymlinks(r.Dir)
		return project{root: root, key: pathKey(r.Home, root)}, err
	} else if err != nil {
		return project{}, err
	}
	p := project{root: repo.Root, repo: repo, key: readKey(repo.CommonDir)}
	if p.key != "" {
		switch kinshipOf(r.Context, repo, p.key) {
		case theOwner:
			return p, nil
		case copyOfSameProject:
			p.borrowed = true
			return p, nil
		case anotherProject:
		}
	}
	// The main working tree has the key that its folder had before `git init`.
	path := strings.TrimSuffix(repo.CommonDir, string(filepath.Separator)+".git")
	p.key = pathKey(r.Home, path)
	p.needsKeyFile = true
	return p, nil
}

// readKey returns the key in a git directory, or "".
func readKey(gitDir string) string {
	data, _ := os.ReadFile(filepath.Join(gitDir, keyFile))
	if key := strings.TrimSpace(string(data)); len(key) == keyLength && record.Digest.Accepts(key) {
		return key
	}
	return ""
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

// openForWriting is Open, but first gives a repository its key file and records it as the key's owner.
// A repository whose git directory cannot be written keeps the key of its path.
func openForWriting(w *env.Writer) (*Library, error) {
	unlock, err := store.Lock(filepath.Join(registry.Memories.Dir(w.Home), keyFile))
	if err != nil {
		return nil, err
	}
	defer unlock()
	p, err := findProject(&w.Reader)
	if err == nil && p.needsKeyFile {
		p.key, err = writeKey(w.Home, p)
	}
	if err != nil {
		return nil, err
	}
	if p.repo.CommonDir != "" && !p.borrowed {
		recordOwner(w.Context, p.repo)
	}
	return libraryOf(w.Home, p), nil
}

// writeKey keeps the key of the path if notes were made under it before `git init`. Otherwise it makes a new one.
func writeKey(home store.Reader, p project) (string, error) {
	key := p.key
	if !registry.Memories.Has(home, key) {
		key = codec.RandomHex(keyLength)
	}
	written := store.WriteFile(filepath.Join(p.repo.CommonDir, keyFile), []byte(key+"\n"), 0o644) == nil
	switch {
	case !written:
		return p.key, nil
	case key == p.key:
		return key, store.WriteFile(takenPath(home, key), nil, 0o600)
	}
	return key, nil
}

// Identity returns the project's id, as the scope of its memories gives it.
func (p project) Identity() string { return "prj:" + p.key }

// scope spells out the scope that some arguments name in this project.
func (p project) scope(args record.MemoryScopeArgs) (record.MemoryScope, error) {
	scope := record.MemoryScope{Kind: args.ScopeKind, Ref: args.ScopeRef}
	switch {
	case scope.Kind == vocab.MemoryScopeKindProject:
		scope.Ref = p.Identity()
	case scope.Kind == vocab.MemoryScopeKindUserGlobal:
		scope.Ref = globalKey
	case scope.Ref == "":
		return scope, fmt.Errorf("--scope-kind %s does not say which %[1]s; add --scope-ref", scope.Kind)
	}
	if args.ScopeRef != "" && args.ScopeRef != scope.Ref {
		return scope, fmt.Errorf(
			"the %s scope here is %s; leave out --scope-ref, and run omh in the project that you mean",
			scope.Kind, scope.Ref)
	}
	return scope, nil
}
