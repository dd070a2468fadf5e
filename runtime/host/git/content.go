package git

import (
	"bufio"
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
	"time"
)

// read describes files as they are on disk, leaving out those that are gone.
func (r Repo) read(ctx context.Context, unsure []file, ids KnownIDs) ([]file, error) {
	var files, plain, convertible, links []file
	for _, c := range unsure {
		path := filepath.Join(r.Root, c.path)
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			// Also one outside a sparse checkout, which no command can have seen.
		case err != nil:
			return nil, err
		case info.IsDir():
			inner, isRepo, err := r.inner(ctx, c.path, ids)
			if err != nil {
				return nil, err
			}
			if files = append(files, inner...); !isRepo && c.mode == modeSubmodule {
				files = append(files, c) // Not checked out: its commit stands for it.
			}
		case info.Mode()&fs.ModeSymlink != 0:
			links = append(links, c)
		case info.Mode().IsRegular():
			c.mode = regularMode(info, c.mode)
			if info.Size() >= largeFile && time.Since(info.ModTime()) > settled {
				c.stamp = Stamp(path, info)
			}
			switch {
			case ids[c.stamp] != "":
				c.id = ids[c.stamp]
				files = append(files, c)
			case unreadable(path, info):
				c.id = Stamp(path, info)
				files = append(files, c)
			case c.tracked && hasCarriageReturn(path):
				convertible = append(convertible, c)
			default:
				plain = append(plain, c)
			}
		}
	}
	if err := errors.Join(r.hashFiles(ctx, plain), r.hashAgainstIndex(ctx, convertible), r.hashLinks(ctx, links)); err != nil {
		return nil, err
	}
	return slices.Concat(files, plain, convertible, links), nil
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
func (r Repo) hashFiles(ctx context.Context, files []file) error {
	if len(files) == 0 {
		return nil
	}
	// Paths are read one to a line, in C quoting.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var paths strings.Builder
	for _, f := range files {
		paths.WriteString(`"` + escape.Replace(f.path) + "\"\n")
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
		files[i].id = id
	}
	return nil
}

// hashAgainstIndex sets the ids of tracked files that hold carriage returns.
// Git leaves line ends alone in a file that is indexed with CRLF, a rule that
// hash-object does not apply, so these are staged in a throw-away index.
func (r Repo) hashAgainstIndex(ctx context.Context, files []file) error {
	if len(files) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp("", "omh-index-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	scratch := func(args ...string) command {
		return r.git(args...).config("core.splitIndex=false", "index.sparse=false").environ("GIT_INDEX_FILE=" + filepath.Join(dir, "index"))
	}

	var entries, paths strings.Builder
	for _, f := range files {
		entries.WriteString(f.mode + " " + f.id + "\t" + f.path + "\x00")
		paths.WriteString(f.path + "\x00")
	}
	if err := scratch("update-index", "-z", "--index-info").input(entries.String()).run(ctx); err != nil {
		return err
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
		ids[f.path] = f.id
	}
	for i, f := range files {
		if files[i].id = ids[f.path]; files[i].id == "" {
			return fmt.Errorf("git update-index passed over %q", f.path)
		}
	}
	return nil
}

// hashLinks sets the modes and ids of symbolic links, which hash-object would follow.
func (r Repo) hashLinks(ctx context.Context, links []file) error {
	if len(links) == 0 {
		return nil
	}
	format, err := r.git("rev-parse", "--show-object-format").line(ctx)
	if err != nil {
		return err
	}
	for i, link := range links {
		target, err := os.Readlink(filepath.Join(r.Root, link.path))
		if err != nil {
			return err
		}
		sum := sha1.New() //nolint:gosec // As above.
		if format == "sha256" {
			sum = sha256.New()
		}
		fmt.Fprintf(sum, "blob %d\x00%s", len(target), filepath.ToSlash(target))
		links[i].mode, links[i].id = modeSymlink, hex.EncodeToString(sum.Sum(nil))
	}
	return nil
}
