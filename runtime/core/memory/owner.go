package memory

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"omh/generated/record"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/store"
)

// ownerFile lies beside the key file, and describes the repository that the key was made for.
// Copying a repository copies both files, so this is how a copy is told from the original.
const ownerFile = "omh-project-owner"

// A kinship is how a repository relates to the owner of the key that it holds.
type kinship int

const (
	theOwner          kinship = iota // perhaps moved, or with a new origin
	copyOfSameProject                // a copy with the same origin
	anotherProject                   // a copy that was given another origin
)

func kinshipOf(ctx context.Context, repo git.Repo, key string) kinship {
	owner, recorded := readOwner(repo.CommonDir)
	if !recorded || owner.GitDir == repo.CommonDir {
		return theOwner
	}
	originalExists := readKey(owner.GitDir) == key
	if !originalExists && owner.FolderID != "" && owner.FolderID == disk.ID(repo.CommonDir) {
		return theOwner // it was renamed
	}
	origin := originOf(ctx, repo)
	switch {
	case origin == owner.Origin && !originalExists:
		return theOwner // it was moved to another disk
	case origin == owner.Origin:
		return copyOfSameProject
	case originalExists && origin == originAt(ctx, owner.GitDir):
		return copyOfSameProject // the original has a newer origin than its file says
	}
	return anotherProject
}

func readOwner(gitDir string) (owner record.MemoryOwner, recorded bool) {
	data, err := os.ReadFile(filepath.Join(gitDir, ownerFile))
	return owner, err == nil && codec.Decode(data, &owner) == nil
}

// recordOwner brings the owner file up to date. If it cannot, copies share the memory as linked worktrees do.
func recordOwner(ctx context.Context, repo git.Repo) {
	owner := record.MemoryOwner{GitDir: repo.CommonDir, FolderID: disk.ID(repo.CommonDir), Origin: originOf(ctx, repo)}
	if known, _ := readOwner(repo.CommonDir); known == owner {
		return
	}
	if data, err := codec.Encode(&owner); err == nil {
		_ = store.WriteFile(filepath.Join(repo.CommonDir, ownerFile), data, 0o644)
	}
}

func originAt(ctx context.Context, gitDir string) string {
	return originOf(ctx, git.Repo{Root: filepath.Dir(gitDir), GitDir: gitDir, CommonDir: gitDir})
}

// originOf returns a digest of the origin's host and path, which is the same for its https and ssh addresses.
func originOf(ctx context.Context, repo git.Repo) string {
	address := strings.ToLower(repo.Remotes(ctx)["origin"])
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	if _, rest, found := strings.Cut(address, "@"); found {
		address = rest
	}
	address = strings.Replace(address, ":", "/", 1)
	return codec.Digest(strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git"))
}
