package gate

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// savedEditsFolder lies in a repository's git directory, since omh's own stores hold no content.
const savedEditsFolder = "omh-recovery"

// Anchor saves how a workspace stands before risky work, and returns the command that leads back there.
func Anchor(w *env.Writer, dir string) (*record.RecoveryAnchor, error) {
	repo, err := git.Discover(dir)
	if err != nil {
		return nil, errNoCommit(err)
	}
	head, err := repo.Head(w.Context)
	if err != nil {
		return nil, err
	}
	if head.Commit == "" {
		return nil, errNoCommit(fmt.Errorf("%s has none", dir))
	}
	edits, err := repo.SaveEdits(w.Context, head, privateFiles(&w.Reader, repo), policy.SavedEditsBytes)
	if errors.Is(err, git.ErrTooLarge) {
		err = fmt.Errorf("%w, which is %d MiB", err, policy.SavedEditsBytes>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("risky work needs a way back, and the uncommitted edits cannot be saved: %w; "+
			"commit or ignore them", err)
	}
	tree, err := repo.Snapshot(w.Context)
	if err != nil {
		return nil, err
	}
	id := codec.RandomHex(12)
	if err := w.Store.WriteFile(savedEditsPath(repo, id), edits.Archive, 0o600); err != nil {
		return nil, err
	}
	program, err := os.Executable() // the shell in which a person runs this may not have omh on its PATH
	if err != nil {
		program = "omh"
	}
	return &record.RecoveryAnchor{
		Workspace:          dir,
		BaseCommit:         head.Commit,
		TreeFingerprint:    tree.Fingerprint(),
		UncommittedChanges: edits.Uncommitted,
		SavedIn:            savedEditsPath(repo, id),
		RecoveryID:         id,
		WayBack:            shell.Join([]string{program, "safety", "way-back", id}),
	}, nil
}

func errNoCommit(cause error) error {
	return fmt.Errorf("risky work needs a commit to go back to, and %w; "+
		"commit there, or name its repository with `omh worktree bind`", cause)
}

func savedEditsPath(repo git.Repo, id string) string {
	return filepath.Join(repo.CommonDir, savedEditsFolder, id+".zip")
}

// GoBack restores the caller's working tree to how Anchor found it.
func GoBack(r *env.Reader, id string) (*git.Restored, error) {
	repo, err := git.Discover(r.Dir)
	if err != nil {
		return nil, fmt.Errorf("%w; run this in the workspace of the work", err)
	}
	if !disk.Exists(savedEditsPath(repo, id)) {
		return nil, fmt.Errorf("this repository has no saved edits %s; run this in the workspace of the work, "+
			"unless `omh gc` has removed them", codec.Quote(id))
	}
	return repo.Restore(r.Context, savedEditsPath(repo, id), privateFiles(r, repo))
}

// privateFiles keeps the homes of omh and Hermes, and files of credentials, out of the way back.
func privateFiles(r *env.Reader, repo git.Repo) git.Private {
	var homes []string
	for _, home := range []string{r.Home.Root, r.HermesHome} {
		inside, err := filepath.Rel(repo.Root, disk.Resolve(home))
		if err == nil && filepath.IsLocal(inside) && inside != "." {
			homes = append(homes, filepath.ToSlash(inside)+"/")
		}
	}
	inHome := func(file string) bool {
		below := func(home string) bool { return strings.HasPrefix(file, home) }
		ofAnyScope := strings.Contains("/"+file, "/.omh/") || strings.Contains("/"+file, "/.hermes/")
		return (ofAnyScope || slices.ContainsFunc(homes, below)) && !strings.HasSuffix(file, workspace.ChecksFile)
	}
	return git.Private{Always: inHome, Uncommitted: isCredentialFile}
}

// isCredentialFile goes by the name of a file, and of the folders that it is in.
func isCredentialFile(file string) bool {
	parts := strings.Split(strings.ToLower(file), "/")
	name := parts[len(parts)-1]
	isSample := slices.ContainsFunc(strings.Split(name, "."), func(word string) bool {
		return slices.Contains(policy.SampleWords, word)
	})
	for _, pattern := range policy.CredentialFiles {
		if folder, isFolder := strings.CutSuffix(pattern, "/"); isFolder && slices.Contains(parts, folder) {
			return true
		}
		ending := parts[max(0, len(parts)-1-strings.Count(pattern, "/")):]
		if matches, _ := path.Match(pattern, strings.Join(ending, "/")); matches && !isSample {
			return true
		}
	}
	return false
}

// SavedEdits returns the files that exist for the ways back in a run's journal.
func SavedEdits(events []*record.Observation) (files []string) {
	for _, event := range events {
		anchor := event.Recovery
		if anchor == nil {
			continue
		}
		named := []string{anchor.SavedIn}
		if anchor.SavedIn == "" { // its command is one of git's, and names patches from the top of the workspace
			named = nil
			for quoted := range strings.SplitSeq(anchor.WayBack, "'") {
				named = append(named, filepath.Join(anchor.Workspace, quoted))
			}
		}
		for _, file := range named {
			if filepath.Base(filepath.Dir(file)) == savedEditsFolder && disk.Exists(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// RemoveSavedEdits removes one of the files that SavedEdits returns, and its folder once that is empty.
func RemoveSavedEdits(file string) error {
	if err := store.Remove(file); err != nil {
		return err
	}
	_ = os.Remove(filepath.Dir(file))
	return nil
}

// RecoveryFiles returns the saved edits of every run in a home. They lie outside it, in each repository.
func RecoveryFiles(r *env.Reader) (files []string) {
	ids, _ := registry.RunEvents.Keys(r.Home) // what cannot be read names no file
	for _, id := range ids {
		events, _ := registry.RunEvents.All(r.Home, id)
		files = append(files, SavedEdits(events)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
