package git

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// unpackIndex also brings back the staged content, in case git has collected it as garbage.
func (j *restoration) unpackIndex() error {
	if err := j.git("cat-file", "-e", j.head.Commit+"^{tree}").run(j.ctx); err != nil {
		return fmt.Errorf("the commit %s is no longer in the repository; fetch it, then try again", j.head.Commit)
	}
	index, err := readMember(j.members[savedIndex])
	if err != nil {
		return err
	}
	if err := os.WriteFile(j.swap.path("index"), index, 0o600); err != nil {
		return err
	}
	// With so old an index, git trusts no file's size and time, and compares each by its content.
	if err := os.Chtimes(j.swap.path("index"), longAgo(), longAgo()); err != nil {
		return err
	}
	if j.members[savedObjects] == nil {
		return nil
	}
	pack, err := readMember(j.members[savedObjects])
	if err != nil {
		return err
	}
	return j.git("unpack-objects", "-q").input(string(pack)).run(j.ctx)
}

// prepareFiles writes the old content of each file that differs into the swap's folder, and returns their paths.
func (j *restoration) prepareFiles() (wanted []string, err error) {
	if err := j.refresh(); err != nil {
		return nil, err
	}
	differing, err := j.savedGit("diff-files", "--name-only", "-z", "--ignore-submodules").output(j.ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Compact(fields(differing)) {
		_, wasAbsent := slices.BinarySearch(j.absent, path)
		if j.files[path] == nil && !wasAbsent && !j.isApart(path) {
			wanted = append(wanted, path)
		}
	}
	if len(wanted) > 0 {
		prefix := "--prefix=" + filepath.ToSlash(j.swap.path(incoming)) + "/"
		checkout := j.savedGit("checkout-index", prefix, "-z", "--stdin").input(zeroEnded(wanted))
		if err := checkout.run(j.ctx); err != nil {
			return nil, err
		}
		if err := j.restoreLineEnds(wanted); err != nil {
			return nil, err
		}
	}
	for path, member := range j.files {
		differs, err := j.prepareSavedFile(path, member)
		if err != nil {
			return nil, err
		}
		if differs {
			wanted = append(wanted, path)
		}
	}
	slices.Sort(wanted)
	return wanted, nil
}

// restoreLineEnds mends the files that git has checked out with other line ends than they had, as it does under
// core.autocrlf or a text attribute. The size that the saved index has for a file tells which it had.
func (j *restoration) restoreLineEnds(paths []string) error {
	listed, err := j.savedGit("ls-files", "--debug", "-z").output(j.ctx)
	if err != nil {
		return err
	}
	sizes := recordedSizes(listed)
	for _, path := range paths {
		file := j.swap.path(incoming, path)
		info, err := os.Lstat(file)
		if err != nil || !info.Mode().IsRegular() || info.Size() == int64(sizes[path]) {
			continue
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		unix := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		for _, form := range [][]byte{unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))} {
			if len(form) == sizes[path] {
				err = os.WriteFile(file, form, info.Mode())
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// recordedSizes reads the output of `git ls-files --debug -z`: each path and a zero byte, and then some lines,
// of which the last starts with "size:".
func recordedSizes(listed string) map[string]int {
	sizes := map[string]int{}
	for listed != "" {
		path, rest, _ := strings.Cut(listed, "\x00")
		_, rest, _ = strings.Cut(rest, "size: ")
		number, _, _ := strings.Cut(rest, "\t")
		sizes[path], _ = strconv.Atoi(number) // 0 matches no file with a line end
		_, listed, _ = strings.Cut(rest, "\n")
	}
	return sizes
}

// refresh brings the sizes and times in the saved index up to date.
func (j *restoration) refresh() error {
	err := j.savedGit("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh").run(j.ctx)
	if exitedWith(err, 1) { // some files differ
		return nil
	}
	return err
}

func (j *restoration) prepareSavedFile(path string, member *zip.File) (differs bool, err error) {
	if !isWorktreePath(path) {
		return false, errors.New("the saved edits are damaged")
	}
	data, err := readMember(member)
	if err != nil {
		return false, err
	}
	present := filepath.Join(j.Root, path)
	if info, err := os.Lstat(present); err == nil && info.Mode() == member.Mode() && inTheWay(j.Root, path) == "" {
		if now, err := readFileOrLink(present, info); err == nil && bytes.Equal(now, data) {
			return false, nil
		}
	}
	if inTheWay(j.swap.path(incoming), path) != "" {
		return false, errors.New("the saved edits are damaged")
	}
	target := j.swap.path(incoming, path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return false, err
	}
	if member.Mode()&fs.ModeSymlink != 0 {
		return true, os.Symlink(string(data), target)
	}
	return true, errors.Join(os.WriteFile(target, data, 0o600), os.Chmod(target, member.Mode().Perm()))
}

func isWorktreePath(path string) bool {
	isGitDir := func(name string) bool { return strings.EqualFold(name, ".git") }
	return filepath.IsLocal(path) && !slices.ContainsFunc(strings.Split(path, "/"), isGitDir)
}
