package git

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Saved edits are a zip archive with these members. A list holds paths, each ended by a zero byte.
const (
	savedHead    = "head"    // the commit, the branch and the git directory, as a list
	savedIndex   = "index"   // git's index file
	savedObjects = "objects" // a pack of the staged content, which no commit may hold
	savedAbsent  = "absent"  // a list of the tracked files that were deleted
	savedApart   = "apart"   // a list of what is never touched; a folder ends in a slash
	savedMerging = "merging" // present if a merge, rebase or the like was under way
	savedFiles   = "files/"  // each file that differed from the commit, byte for byte
)

// ErrTooLarge means that the files with uncommitted edits are larger than the caller's limit.
var ErrTooLarge = errors.New("their files are too large")

// Private says which paths of a working tree are neither saved nor restored.
type Private struct {
	// Always holds for a path that is left alone even if it is committed.
	Always func(path string) bool
	// Uncommitted holds for a path that is left alone unless it was as the commit has it.
	Uncommitted func(path string) bool
}

// Edits is all that Restore needs, besides the commit, to bring a working tree back to how it was.
type Edits struct {
	Archive []byte
	// Uncommitted is true if any file was saved as different from the commit.
	Uncommitted bool
}

// SaveEdits reads the index and the uncommitted work. It leaves out ignored files, private ones, and what is
// inside another repository. It writes nothing to this one.
func (r Repo) SaveEdits(ctx context.Context, head Head, private Private, limit int64) (Edits, error) {
	changed, apart, err := r.uncommitted(ctx, private)
	if err != nil {
		return Edits{}, err
	}
	var out bytes.Buffer
	a := archiver{Writer: zip.NewWriter(&out), room: limit}
	a.addList(savedHead, []string{head.Commit, head.Branch, r.worktreeName()})
	a.addList(savedApart, apart)
	if len(r.operationsUnderWay()) > 0 {
		a.addList(savedMerging, nil)
	}
	a.addFiles(r.Root, changed)
	if a.err == nil {
		a.err = r.addIndex(ctx, &a, head.Commit, apart)
	}
	err = errors.Join(a.err, a.Close())
	return Edits{Archive: out.Bytes(), Uncommitted: len(changed) > 0}, err
}

// worktreeName tells the working trees of one repository apart, wherever it is moved.
func (r Repo) worktreeName() string { return strings.TrimPrefix(r.GitDir, r.CommonDir) }

// uncommitted returns the paths to save, and those to leave alone.
func (r Repo) uncommitted(ctx context.Context, private Private) (changed, apart []string, err error) {
	status, err := r.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
		"--ignored=matching", "--ignore-submodules=all").output(ctx)
	if err != nil {
		return nil, nil, err
	}
	ignored := map[string]bool{} // for each path that differs
	for _, entry := range fields(status) {
		ignored[entry[3:]] = ignored[entry[3:]] || entry[0] == '!'
	}
	// Git does not look at files that are marked assume-unchanged or skip-worktree.
	tagged, err := r.git("ls-files", "-v", "-z").output(ctx)
	for _, entry := range fields(tagged) {
		overlooked := entry[0] == 'S' || entry[0] >= 'a'
		if overlooked && isFile(filepath.Join(r.Root, entry[2:])) {
			ignored[entry[2:]] = false
		}
	}
	for _, path := range slices.Sorted(maps.Keys(ignored)) {
		isRepository := strings.HasSuffix(path, "/")
		if ignored[path] || isRepository || private.Always(path) || private.Uncommitted(path) {
			apart = append(apart, path)
		} else {
			changed = append(changed, path)
		}
	}
	return changed, apart, err
}

// isFile reports whether path is a file or a link.
func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && (info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0)
}

// addIndex saves the index as one file, even if git keeps it in two, and the content that only it refers to.
func (r Repo) addIndex(ctx context.Context, a *archiver, commit string, apart []string) error {
	dir, err := os.MkdirTemp("", "omh-edits-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	index := filepath.Join(dir, "index")
	if err := r.copyIndex(index); err != nil {
		return err
	}
	if err := r.withIndex(index, "update-index", "--no-split-index", "--force-write-index").run(ctx); err != nil {
		return err
	}
	data, err := os.ReadFile(index)
	if err != nil {
		return err
	}
	a.add(savedIndex, 0o600, data)

	raw, err := r.git("diff-index", "--cached", "-z", "--no-renames", "--ignore-submodules", commit).output(ctx)
	if err != nil {
		return err
	}
	var staged strings.Builder
	for pair := range slices.Chunk(fields(raw), 2) { // ":mode mode id id status", then the path
		id := strings.Fields(pair[0])[3]
		_, isApart := slices.BinarySearch(apart, pair[1])
		if strings.Trim(id, "0") != "" && !isApart {
			staged.WriteString(id + "\n")
		}
	}
	if staged.Len() == 0 {
		return nil
	}
	pack, err := r.git("pack-objects", "--stdout", "--quiet").input(staged.String()).output(ctx)
	a.add(savedObjects, 0o600, []byte(pack))
	return errors.Join(err, a.err)
}

// withIndex returns a command that reads and writes another index than the repository's.
func (r Repo) withIndex(index string, args ...string) command {
	return r.git(args...).config("core.splitIndex=false").environ("GIT_INDEX_FILE=" + index)
}

// An archiver writes saved edits. After its first error it does nothing.
type archiver struct {
	*zip.Writer
	room int64 // how many more bytes of files it takes
	err  error
}

func (a *archiver) add(name string, mode fs.FileMode, data []byte) {
	if a.err != nil {
		return
	}
	header := &zip.FileHeader{Name: name}
	header.SetMode(mode)
	member, err := a.CreateHeader(header)
	if err == nil {
		_, err = member.Write(data)
	}
	a.err = err
}

func (a *archiver) addList(name string, paths []string) { a.add(name, 0o600, []byte(zeroEnded(paths))) }

func zeroEnded(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return strings.Join(paths, "\x00") + "\x00"
}

func (a *archiver) addFiles(root string, paths []string) {
	var absent []string
	for _, path := range paths {
		full := filepath.Join(root, path)
		if inTheWay(root, path) != "" || !isFile(full) {
			absent = append(absent, path)
		} else if a.err == nil {
			a.addFile(path, full)
		}
	}
	a.addList(savedAbsent, absent)
}

func (a *archiver) addFile(path, full string) {
	info, err := os.Lstat(full)
	if err != nil {
		a.err = err
		return
	}
	a.room -= info.Size()
	if a.room < 0 {
		a.err = fmt.Errorf("%w (%s takes them past the limit)", ErrTooLarge, path)
		return
	}
	data, err := readFileOrLink(full, info)
	a.err = err
	a.add(savedFiles+path, info.Mode(), data)
}

// readFileOrLink returns a file's content, or where a link leads.
func readFileOrLink(path string, info fs.FileInfo) ([]byte, error) {
	if info.Mode()&fs.ModeSymlink == 0 {
		return os.ReadFile(path)
	}
	target, err := os.Readlink(path)
	return []byte(target), err
}

// inTheWay returns the file or link that stands where a path needs a folder, or "".
func inTheWay(root, path string) string {
	for at, c := range path {
		if c != '/' {
			continue
		}
		if info, err := os.Lstat(filepath.Join(root, path[:at])); err == nil && !info.IsDir() {
			return path[:at]
		}
	}
	return ""
}

// copyIndex keeps the index's time, by which git knows the entries that it must not trust.
func (r Repo) copyIndex(to string) error {
	from := filepath.Join(r.GitDir, "index")
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// borrowObjects makes an empty object store that can read the repository's.
func (r Repo) borrowObjects(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "info"), 0o700); err != nil {
		return err
	}
	objects := filepath.Join(r.CommonDir, "objects")
	return os.WriteFile(filepath.Join(dir, "info", "alternates"), []byte(objects+"\n"), 0o600)
}
