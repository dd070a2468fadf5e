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

	"omh/runtime/kit/disk"
)

// hasExecutableBit says whether the file system can be asked for a file's mode.
const hasExecutableBit = runtime.GOOS != "windows"

// A listing is every path of a working tree, as git reports them.
type listing struct {
	// known are the files that match the index, in order.
	known []File
	// unsure are those that must be read. Their mode and id are the index's, or empty when they are untracked.
	unsure []File
	// sparse are the paths that a sparse checkout may leave out.
	sparse   []string
	settings contentSettings
	// converts is true when git may commit a file with other bytes than it has on disk.
	converts bool
}

// list asks git for every path. It asks again if the index was replaced meanwhile, as its two
// processes must read the same one.
func (r Repo) list(ctx context.Context) (listed listing, err error) {
	const attempts = 3
	index := filepath.Join(r.GitDir, "index")
	for range attempts {
		before, noIndex := os.Stat(index)
		listed, err = r.listOnce(ctx)
		after, _ := os.Stat(index)
		if noIndex != nil || os.SameFile(before, after) && before.ModTime().Equal(after.ModTime()) {
			break
		}
	}
	return listed, err
}

// listOnce leaves finding modified files to diff-files, which unlike ls-files spreads the work over threads.
func (r Repo) listOnce(ctx context.Context) (listing, error) {
	var (
		touched              string
		settings             contentSettings
		diffErr, settingsErr error
		others               sync.WaitGroup
	)
	others.Go(func() {
		touched, diffErr = r.watchful("diff-files", "-z", "--name-only", "--ignore-submodules").output(ctx)
	})
	others.Go(func() { settings, settingsErr = r.contentSettings(ctx) })
	out, err := r.watchful("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard").output(ctx)
	others.Wait()
	if err := cmp.Or(err, diffErr, settingsErr); err != nil {
		return listing{}, err
	}
	listed, err := parseListing(out, slices.Sorted(slices.Values(fields(touched))))
	if !disk.Exists(filepath.Join(r.GitDir, "info", "sparse-checkout")) {
		listed.sparse = nil
	}
	listed.settings = settings
	listed.converts = r.mayConvert(listed)
	return listed, err
}

// watchful is git without the settings that make it overlook changes.
func (r Repo) watchful(args ...string) command {
	c := r.git(args...).config("core.trustctime=true", "core.checkStat=default")
	if hasExecutableBit {
		c = c.config("core.fileMode=true")
	}
	return c
}

// parseListing reads records of the forms "? path" and "H mode id stage\tpath". Tag M is a side of a conflict,
// S is skip-worktree, and lower case is assume-unchanged. touched is the sorted list of files that may be modified.
func parseListing(out string, touched []string) (listing, error) {
	listed := listing{known: make([]File, 0, strings.Count(out, "\x00"))}
	for record := range strings.SplitSeq(out, "\x00") {
		if record == "" {
			continue
		}
		tag, rest, _ := strings.Cut(record, " ")
		if tag == "?" {
			// A nested repository is listed as its folder.
			listed.unsure = append(listed.unsure, File{Path: strings.TrimSuffix(rest, "/")})
			continue
		}
		f, ok := parseStaged(rest)
		if !ok {
			return listing{}, fmt.Errorf("git ls-files printed a record of an unknown form: %q", record)
		}
		if tag == "S" {
			listed.sparse = append(listed.sparse, f.Path)
		}
		_, modified := slices.BinarySearch(touched, f.Path)
		last := len(listed.unsure) - 1
		switch {
		case tag == "H" && !modified && !f.IsSubmodule():
			listed.known = append(listed.known, f)
		case last < 0 || listed.unsure[last].Path != f.Path:
			f.Staged = false
			listed.unsure = append(listed.unsure, f)
		}
	}
	return listed, nil
}

// parseStaged reads "mode id stage\tpath".
func parseStaged(record string) (File, bool) {
	entry, path, ok := strings.Cut(record, "\t")
	mode, entry, _ := strings.Cut(entry, " ")
	id, _, _ := strings.Cut(entry, " ")
	return File{Path: path, Mode: mode, ID: id, Tracked: true, Staged: true}, ok
}
