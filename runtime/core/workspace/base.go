package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// ErrBaseGone means that a version which was kept as a base has been dropped since.
var ErrBaseGone = errors.New("the version where the work began is no longer kept")

// A Base is the version where the work in a tree began.
type Base struct {
	git.Base
	Files git.Snapshot
}

// CommittedBase returns the base that a revision gives, or the default one when the revision is empty.
// With a [git.MissingBaseError] it returns HEAD in its place. The tree must be in git.
func (v *Version) CommittedBase(r *env.Reader, revision string) (base Base, err error) {
	if revision == "" {
		base.Base, err = v.repo.DefaultBase(r.Context)
	} else {
		base.Base, err = v.repo.BaseAt(r.Context, revision)
	}
	if _, isMissing := errors.AsType[*git.MissingBaseError](err); err != nil && !isMissing {
		return Base{}, err
	}
	files, listErr := v.committedFiles(r, base.Commit)
	if listErr != nil {
		return Base{}, listErr
	}
	base.Files = files
	return base, err
}

func (v *Version) committedFiles(r *env.Reader, commit string) (git.Snapshot, error) {
	files, err := v.repo.CommitFiles(r.Context, commit, v.all)
	return v.withoutRecords(r, files), err
}

// Head returns what the tree has checked out. The tree must be in git.
func (p Place) Head(r *env.Reader) (git.Head, error) { return p.repo.Head(r.Context) }

// Descends reports whether a commit is another, or comes after it. The tree must be in git.
func (p Place) Descends(r *env.Reader, commit, ancestor string) bool {
	return commit == ancestor || p.repo.Descends(r.Context, commit, ancestor)
}

// A keptBase is a version with what HEAD was then. Its file is a line of the commit and the time, and the snapshot.
type keptBase struct {
	commit string
	at     time.Time
	files  git.Snapshot
}

// KeepAsBase keeps the version for [Version.KeptBase]. Git has the content of staged files.
// Of the others, it stores those that needed picks, but never a file of credentials.
func (v *Version) KeepAsBase(w *env.Writer, needed func(path string) bool) error {
	if err := v.Keep(w); err != nil || v.Fingerprint == "" {
		return err
	}
	var head git.Head
	if v.InGit() {
		var err error
		if head, err = v.repo.Head(w.Context); err != nil {
			return err
		}
		if err := v.keepContents(w.Home, needed); err != nil {
			return err
		}
	}
	files, err := v.Files.MarshalBinary()
	if err != nil {
		return err
	}
	path := v.keptPath(w.Home, baseFolder, v.Fingerprint)
	header := fmt.Appendf(nil, "%s %d\n", head.Commit, time.Now().Unix())
	if err := store.WriteCache(path, append(header, files...)); err != nil {
		return err
	}
	keepNewest(filepath.Dir(path), policy.TreeBases)
	return nil
}

func (v *Version) keepContents(home store.Reader, needed func(path string) bool) error {
	kept := 0
	for f := range v.Files.All() {
		if f.Staged || f.IsLink() || isNamed(f.Path, policy.PrivateFiles) || !needed(f.Path) {
			continue
		}
		kept++
		if kept > policy.KeptContents/2 { // leave room for those of other bases
			break
		}
		path := v.keptPath(home, contentFolder, f.ID)
		if renew(path) {
			continue
		}
		if content := readSmall(v.Abs(f.Path)); content != nil {
			if err := store.WriteCache(path, content); err != nil {
				return err
			}
		}
	}
	if kept > 0 {
		keepNewest(v.keptPath(home, contentFolder, ""), policy.KeptContents)
	}
	return nil
}

func (p Place) readBase(home store.Reader, fingerprint string) (base keptBase, err error) {
	if !record.Digest.Accepts(fingerprint) {
		return base, ErrBaseGone
	}
	path := p.keptPath(home, baseFolder, fingerprint)
	data, _ := os.ReadFile(path)
	header, files, _ := bytes.Cut(data, []byte("\n"))
	commit, seconds, _ := strings.Cut(string(header), " ")
	at, err := strconv.ParseInt(seconds, 10, 64)
	if err != nil || base.files.UnmarshalBinary(files) != nil {
		return base, ErrBaseGone
	}
	renew(path)
	base.commit, base.at = commit, time.Unix(at, 0)
	return base, nil
}

// KeptBase returns a version that [Version.KeepAsBase] kept. What a pull, a rebase or a switch of branches has
// brought since is not the work, so the base has it too.
func (v *Version) KeptBase(r *env.Reader, fingerprint string) (Base, error) {
	if base, isRead := v.keptBases[fingerprint]; isRead {
		return base, nil
	}
	base, err := v.readKeptBase(r, fingerprint)
	if err == nil && v.keptBases != nil {
		v.keptBases[fingerprint] = base
	}
	return base, err
}

func (v *Version) readKeptBase(r *env.Reader, fingerprint string) (Base, error) {
	kept, err := v.readBase(r.Home, fingerprint)
	if err != nil {
		return Base{}, err
	}
	base := Base{Base: git.Base{Name: "the files as they were when the work began"}, Files: kept.files}
	if !v.InGit() || fingerprint == v.Fingerprint {
		return base, nil
	}
	pulled, err := v.repo.PulledPaths(r.Context, kept.commit, kept.at)
	if err != nil || len(pulled) == 0 {
		return base, err
	}
	head, err := v.committedFiles(r, "HEAD")
	base.Files = base.Files.Taking(head, pulled)
	return base, err
}

// Edits lists the files that have been edited here since a version that [Version.KeepAsBase] kept.
func (v *Version) Edits(r *env.Reader, fingerprint string) ([]git.Change, error) {
	if fingerprint == v.Fingerprint {
		return nil, nil
	}
	base, err := v.KeptBase(r, fingerprint)
	if err != nil {
		return nil, err
	}
	return git.Diff(base.Files, v.Files), nil
}

// Contents returns the content of files of this or an earlier version, by id.
// One that is too large, or is no longer known, is left out.
func (v *Version) Contents(r *env.Reader, files ...git.File) (map[string][]byte, error) {
	contents := map[string][]byte{}
	var inGit []string
	for _, f := range files {
		if f.ID == "" || f.IsLink() || f.IsSubmodule() {
			continue
		}
		if source := v.sourceOf(r.Home, f); source == "" {
			inGit = append(inGit, f.ID)
		} else if content := readSmall(source); content != nil {
			contents[f.ID] = content
		}
	}
	if !v.InGit() {
		return contents, nil
	}
	objects, err := v.repo.Objects(r.Context, inGit)
	for id, content := range objects {
		if len(content) <= policy.ComparedFileBytes {
			contents[id] = content
		}
	}
	return contents, err
}

// sourceOf returns the path of a file that holds this content, or "" when only git can have it.
func (v *Version) sourceOf(home store.Reader, f git.File) string {
	if present, _ := v.onDisk.Find(f.Path); present.ID == f.ID {
		return v.Abs(f.Path)
	}
	if kept := v.keptPath(home, contentFolder, f.ID); disk.Exists(kept) {
		return kept
	}
	return ""
}

// readSmall returns nil for a file that cannot be read, or is too large to compare.
func readSmall(path string) []byte {
	content, err := disk.Head(path, policy.ComparedFileBytes+1)
	if err != nil || len(content) > policy.ComparedFileBytes {
		return nil
	}
	return append([]byte{}, content...)
}

// CheckRevision refuses a revision that cannot be a base, before any work is done.
func (p Place) CheckRevision(r *env.Reader, revision string) error {
	switch {
	case revision == "":
		return nil
	case !p.InGit():
		return fmt.Errorf("%s is outside git, so it has no revisions; leave out --base", p.Root)
	}
	_, err := p.repo.BaseAt(r.Context, revision)
	return err
}
