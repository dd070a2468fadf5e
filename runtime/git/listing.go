package git

import (
	"context"
	"fmt"
	"runtime"
	"strings"
)

// hasExecutableBit says whether the file system can be asked for a file's mode.
const hasExecutableBit = runtime.GOOS != "windows"

// candidate is a path whose content the index cannot vouch for. Its mode and
// id are those of the index, and empty when it is untracked.
type candidate struct {
	file
	// sparse marks a skip-worktree entry, whose absence is not a deletion.
	sparse bool
}

// list asks git for every path. Those in known are sorted and match the index.
func (r Repo) list(ctx context.Context) (known []file, unsure []candidate, err error) {
	// Settings that make git overlook changes are turned off.
	list := r.git("ls-files", "-z", "-v", "--stage", "--modified", "--others", "--exclude-standard").
		config("core.trustctime=true", "core.checkStat=default")
	if hasExecutableBit {
		list = list.config("core.fileMode=true")
	}
	out, err := list.output(ctx)
	if err != nil {
		return nil, nil, err
	}
	return parseListing(out)
}

// parseListing reads records of the forms "? path" and "H mode id stage\tpath".
// A modified or deleted file follows its own record again, tagged C. Tag M is
// a side of a conflict, S is skip-worktree, and lower case is assume-unchanged.
func parseListing(out string) (known []file, unsure []candidate, err error) {
	known = make([]file, 0, strings.Count(out, "\x00"))
	for record := range strings.SplitSeq(out, "\x00") {
		if record == "" {
			continue
		}
		tag, rest, _ := strings.Cut(record, " ")
		if tag == "?" {
			// A nested repository is listed as its directory.
			unsure = append(unsure, candidate{file: file{path: strings.TrimSuffix(rest, "/")}})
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
			unsure = append(unsure, candidate{file: f, sparse: strings.EqualFold(tag, "S")})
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
