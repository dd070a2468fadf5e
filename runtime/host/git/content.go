package git

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // Git's object ids are SHA-1.
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"omh/generated/policy"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/proc"
)

// A regularFile is a file that is about to be hashed.
type regularFile struct {
	File
	info fs.FileInfo
}

// read describes files as they are on disk, leaving out those that are gone.
func (r Repo) read(ctx context.Context, listed listing) ([]File, error) {
	var (
		nested, links []File
		regular       []regularFile
	)
	for _, f := range listed.unsure {
		info, err := os.Lstat(filepath.Join(r.Root, f.Path))
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			// Also one outside a sparse checkout, which no command can have seen.
		case err != nil:
			return nil, err
		case info.IsDir():
			files, isRepo, err := r.nestedFiles(ctx, f.Path)
			if err != nil {
				return nil, err
			}
			nested = append(nested, files...)
			if !isRepo && f.IsSubmodule() {
				nested = append(nested, f) // Not checked out: its commit stands for it.
			}
		case info.Mode()&fs.ModeSymlink != 0:
			links = append(links, f)
		case info.Mode().IsRegular():
			f.Mode = regularMode(info, f.Mode)
			regular = append(regular, regularFile{f, info})
		}
	}
	hashed, err := r.hashRegular(ctx, regular, listed)
	if err != nil {
		return nil, err
	}
	err = r.hashLinks(links, listed.settings)
	return slices.Concat(nested, hashed, links), err
}

// hashRegular returns the files with their ids. So that a download or a data set cannot stall a hook, it reads
// untracked files from the smallest up to a limit on their total size. The rest are known by size and time.
func (r Repo) hashRegular(ctx context.Context, files []regularFile, listed listing) ([]File, error) {
	slices.SortFunc(files, func(a, b regularFile) int {
		return cmp.Or(cmp.Compare(a.info.Size(), b.info.Size()), byPath(a.File, b.File))
	})
	var (
		done, plain, convertible []File
		untrackedBytes           int64
	)
	for _, f := range files {
		path := filepath.Join(r.Root, f.Path)
		cost := f.info.Size()
		if !f.Tracked {
			untrackedBytes += cost
			cost = untrackedBytes
		}
		switch {
		case cost > policy.HashedBytes || unreadable(path, f.info):
			f.ID = codec.Digest(disk.Stamp(f.info))
			done = append(done, f.File)
		case !listed.converts:
			if content, err := os.ReadFile(path); err == nil {
				f.ID = listed.settings.objectID(content)
				done = append(done, f.File)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		case f.Tracked && hasCarriageReturn(path):
			convertible = append(convertible, f.File)
		default:
			plain = append(plain, f.File)
		}
	}
	err := errors.Join(r.hashFiles(ctx, plain), r.hashAgainstIndex(ctx, convertible))
	return slices.Concat(done, plain, convertible), err
}

// unreadable spots a file that git would fail on, such as one that a container left.
func unreadable(path string, info fs.FileInfo) bool {
	if info.Mode()&0o444 == 0o444 {
		return false
	}
	f, err := os.Open(path)
	_ = f.Close()
	return os.IsPermission(err)
}

func regularMode(info fs.FileInfo, indexed string) string {
	switch {
	case !hasExecutableBit && indexed != "" && indexed != modeSubmodule:
		return indexed
	case hasExecutableBit && info.Mode()&0o100 != 0:
		return modeExecutable
	default:
		return modeFile
	}
}

func hasCarriageReturn(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false // Git will say why it cannot be read.
	}
	defer f.Close()
	for r := bufio.NewReaderSize(f, 64<<10); ; {
		if _, err := r.ReadSlice('\r'); !errors.Is(err, bufio.ErrBufferFull) {
			return err == nil
		}
	}
}

// hashFiles sets the ids. Git computes them, since only git knows which line
// end conversions and filters a commit would apply.
func (r Repo) hashFiles(ctx context.Context, files []File) error {
	if len(files) == 0 {
		return nil
	}
	// Paths are read one to a line, in C quoting.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var paths strings.Builder
	for _, f := range files {
		paths.WriteString(`"` + escape.Replace(f.Path) + "\"\n")
	}
	out, err := r.git("hash-object", "--stdin-paths").input(paths.String()).output(ctx)
	if err != nil {
		return err
	}
	ids := strings.Fields(out)
	if len(ids) != len(files) {
		return fmt.Errorf("git hash-object gave %d ids for %d files", len(ids), len(files))
	}
	for i, id := range ids {
		files[i].ID = id
	}
	return nil
}

// hashAgainstIndex sets the ids of tracked files that hold carriage returns.
// Git leaves line ends alone in a file that is indexed with CRLF, a rule that
// hash-object does not apply, so these are staged in a throw-away index.
func (r Repo) hashAgainstIndex(ctx context.Context, files []File) error {
	if len(files) == 0 {
		return nil
	}
	scratch, remove, err := r.scratchIndex(ctx, files)
	if err != nil {
		return err
	}
	defer remove()
	var paths strings.Builder
	for _, f := range files {
		paths.WriteString(f.Path + "\x00")
	}
	if err := scratch("update-index", "-z", "--info-only", "--stdin").input(paths.String()).run(ctx); err != nil {
		return err
	}
	out, err := scratch("ls-files", "-z", "--stage").output(ctx)
	if err != nil {
		return err
	}
	ids := make(map[string]string, len(files))
	for _, record := range fields(out) {
		f, _ := parseStaged(record)
		ids[f.Path] = f.ID
	}
	for i, f := range files {
		files[i].ID = ids[f.Path]
		if files[i].ID == "" {
			return fmt.Errorf("git update-index passed over %q", f.Path)
		}
	}
	return nil
}

// scratchIndex makes a throw-away index that holds these files, and returns the way to run git on it.
func (r Repo) scratchIndex(ctx context.Context, files []File) (git func(...string) command, remove func(), err error) {
	scratch, err := proc.ClaimScratch("")
	if err != nil {
		return nil, nil, err
	}
	remove = scratch.Release
	git = func(args ...string) command {
		return r.git(args...).
			config("core.splitIndex=false", "core.sparseCheckout=false", "index.sparse=false").
			environ("GIT_INDEX_FILE=" + filepath.Join(scratch.Dir, "index"))
	}
	var entries strings.Builder
	for _, f := range files {
		entries.WriteString(f.Mode + " " + f.ID + "\t" + f.Path + "\x00")
	}
	if err := git("update-index", "-z", "--index-info").input(entries.String()).run(ctx); err != nil {
		remove()
		return nil, nil, err
	}
	return git, remove, nil
}

// hashLinks sets the modes and ids of symbolic links, which hash-object would follow.
func (r Repo) hashLinks(links []File, settings contentSettings) error {
	for i, link := range links {
		target, err := os.Readlink(filepath.Join(r.Root, link.Path))
		if err != nil {
			return err
		}
		links[i].Mode = modeSymlink
		links[i].ID = settings.objectID([]byte(filepath.ToSlash(target)))
	}
	return nil
}

// objectID returns the id that git gives to these bytes.
func (s contentSettings) objectID(content []byte) string {
	sum := sha1.New() //nolint:gosec // As above.
	if s.sha256 {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(content))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil))
}
