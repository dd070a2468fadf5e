package fanout

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"omh/generated/policy"
	"omh/runtime/kit/match"
)

// A relocation makes text that names one checkout name another.
type relocation struct {
	root string
	from *regexp.Regexp
	to   string
}

func newRelocation(from, to string) relocation {
	return relocation{
		root: from,
		from: regexp.MustCompile(regexp.QuoteMeta(from) + `([/\\'"\r\n]|$)`),
		to:   strings.ReplaceAll(to, "$", "$$") + "${1}",
	}
}

func (r relocation) apply(text string) string { return r.from.ReplaceAllString(text, r.to) }

// copyTree copies a file or a folder to a new path, on every core. Links, and the few files that
// hold the path of their checkout, are relocated. With linkPackages, third-party packages become links.
func copyTree(ctx context.Context, source, target string, moved relocation, linkPackages bool) error {
	info, err := os.Lstat(source)
	if err != nil {
		return err
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	c := &treeCopy{workers: workers, moved: moved, linkPackages: linkPackages}
	err = c.entry(ctx, source, target, info.Mode().Type())
	return errors.Join(workers.Wait(), err)
}

type treeCopy struct {
	workers      *errgroup.Group
	moved        relocation
	linkPackages bool
}

func (c *treeCopy) entry(ctx context.Context, source, target string, kind fs.FileMode) error {
	switch {
	case kind.IsDir() && c.linkPackages && isThirdParty(source):
		return os.Symlink(source, target)
	case kind.IsDir() && c.linkPackages && match.AnyWildcard([]string{".cache", ".vite*"}, filepath.Base(source)):
		return nil // The tools that wrote it make it again.
	case kind.IsDir():
		copyFolder := func() error { return c.folder(ctx, source, target) }
		if c.workers.TryGo(copyFolder) {
			return nil
		}
		return copyFolder()
	case kind&fs.ModeSymlink != 0:
		return c.link(source, target)
	case kind.IsRegular():
		return c.file(source, target)
	}
	return nil
}

func (c *treeCopy) folder(ctx context.Context, source, target string) error {
	entries, err := os.ReadDir(source)
	if err := errors.Join(err, ctx.Err(), os.Mkdir(target, 0o700)); err != nil {
		return err
	}
	for _, e := range entries {
		err := c.entry(ctx, filepath.Join(source, e.Name()), filepath.Join(target, e.Name()), e.Type())
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *treeCopy) link(source, target string) error {
	leadsTo, err := os.Readlink(source)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(leadsTo) {
		leadsTo = filepath.Join(filepath.Dir(source), leadsTo)
	}
	return os.Symlink(c.moved.apply(leadsTo), target)
}

func (c *treeCopy) file(source, target string) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	if info.Size() > policy.LentFileBytes && os.Symlink(source, target) == nil {
		return nil
	}
	var content io.Reader = in // Between two files, the system copies, or shares the blocks where it can.
	if match.AnyWildcard(policy.RelocatedFiles, filepath.ToSlash(strings.TrimPrefix(source, c.moved.root))) {
		data, err := io.ReadAll(in)
		if err != nil {
			return err
		}
		text := string(data)
		if utf8.Valid(data) {
			text = c.moved.apply(text)
		}
		content = strings.NewReader(text)
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	// With another time, Python would compile each module again.
	return errors.Join(err, out.Close(), os.Chtimes(target, time.Time{}, info.ModTime()))
}
