package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// hasExecutableBit says whether the file system can be asked for a file's mode.
const hasExecutableBit = runtime.GOOS != "windows"

// largeIndex is the size in bytes, about 2,000 files, from which a second git
// process saves more time than it costs.
var largeIndex int64 = 200 << 10

// list asks git for every path. Those in known are sorted and match the index, which cannot
// vouch for those in unsure: their mode and id are the index's, or empty when they are untracked.
func (r Repo) list(ctx context.Context) (known []file, unsure []file, err error) {
	index := filepath.Join(r.GitDir, "index")
	if before, err := os.Stat(index); err == nil && before.Size() >= largeIndex {
		known, unsure, err := r.listInParallel(ctx)
		// Git replaces the index whole, and both processes must have read the same one.
		if after, _ := os.Stat(index); os.SameFile(before, after) && before.ModTime().Equal(after.ModTime()) {
			return known, unsure, err
		}
	}
	return r.listFiles(ctx, "--modified")
}

// listInParallel leaves finding modified files to diff-files, which unlike
// ls-files spreads the work over threads.
func (r Repo) listInParallel(ctx context.Context) (known []file, unsure []file, err error) {
	var (
		touched string
		diffErr error
		diff    sync.WaitGroup
	)
	diff.Go(func() {
		touched, diffErr = r.watchful("diff-files", "-z", "--name-only", "--ignore-submodules").output(ctx)
	})
	known, unsure, err = r.listFiles(ctx)
	diff.Wait()
	if err := cmp.Or(err, diffErr); err != nil {
		return nil, nil, err
	}
	paths := fields(touched)
	slices.Sort(paths)
	known = slices.DeleteFunc(known, func(f file) bool {
		_, found := slices.BinarySearch(paths, f.path)
		if found {
			unsure = append(unsure, f)
		}
		return found
	})
	return known, unsure, nil
}

func (r Repo) listFiles(ctx context.Context, options ...string) (known []file, unsure []file, err error) {
	args := append([]string{"ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"}, options...)
	out, err := r.watchful(args...).output(ctx)
	if err != nil {
		return nil, nil, err
	}
	return parseListing(out)
}

// watchful is git without the settings that make it overlook changes.
func (r Repo) watchful(args ...string) command {
	c := r.git(args...).config("core.trustctime=true", "core.checkStat=default")
	if hasExecutableBit {
		c = c.config("core.fileMode=true")
	}
	return c
}

// parseListing reads records of the forms "? path" and "H mode id stage\tpath".
// A modified or deleted file follows its own record again, tagged C. Tag M is
// a side of a conflict, S is skip-worktree, and lower case is assume-unchanged.
func parseListing(out string) (known []file, unsure []file, err error) {
	known = make([]file, 0, strings.Count(out, "\x00"))
	for record := range strings.SplitSeq(out, "\x00") {
		if record == "" {
			continue
		}
		tag, rest, _ := strings.Cut(record, " ")
		if tag == "?" {
			// A nested repository is listed as its directory.
			unsure = append(unsure, file{path: strings.TrimSuffix(rest, "/")})
			continue
		}
		f, ok := parseStaged(rest)
		switch {
		case !ok:
			return nil, nil, fmt.Errorf("git ls-files printed a record of an unknown form: %q", record)
		case tag == "H" && f.mode != modeSubmodule:
			known = append(known, f)
		case len(unsure) == 0 || unsure[len(unsure)-1].path != f.path:
			if last := len(known) - 1; last >= 0 && known[last].path == f.path {
				known = known[:last]
			}
			unsure = append(unsure, f)
		}
	}
	return known, unsure, nil
}

// parseStaged reads "mode id stage\tpath".
func parseStaged(record string) (file, bool) {
	entry, path, ok := strings.Cut(record, "\t")
	mode, entry, _ := strings.Cut(entry, " ")
	id, _, _ := strings.Cut(entry, " ")
	return file{path: path, mode: mode, id: id, tracked: true}, ok
}
