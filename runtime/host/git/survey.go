package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omh/runtime/kit/codec"
)

// A survey is git's listing of a working tree, with the marks that show how much of it still holds. A hook reads
// the tree several times in a turn, and mostly finds an edit or two. With a survey it starts no git for that.
//
// Git still decides what is tracked and what is ignored. The survey only says when git must be asked again.
type survey struct {
	listing
	// marks has one mark for each known file.
	marks []mark
	// folders are all those in which git looks for untracked files.
	folders []marked
	// ignored lists, in order, what git ignores in these folders. A folder ends in a slash.
	ignored []string
	// rules are the files from which git made the listing, or would have if they existed.
	rules []marked
	// variables is a digest of the environment that tells git where these files are.
	variables string
}

type marked struct {
	path string
	mark mark
}

var errMustList = errors.New("git must list the whole tree again")

// QuickSnapshot is [Repo.Snapshot], made faster by the survey that an earlier call returned. Any other bytes will do
// in its place. It returns a new survey only when that is worth storing.
func (r Repo) QuickSnapshot(ctx context.Context, earlier []byte) (s Snapshot, newSurvey []byte, err error) {
	if marker, ok := openMarker(r.Root); ok {
		defer marker.close()
		if s, newSurvey, err = r.snapshotBySurvey(ctx, marker, earlier); err == nil {
			return s, newSurvey, nil
		}
		if s, newSurvey, err = r.snapshotAndSurvey(ctx, marker); err == nil {
			return s, newSurvey, nil
		}
	}
	s, err = r.Snapshot(ctx)
	return s, nil, err
}

// snapshotBySurvey fails when the survey is of no use.
func (r Repo) snapshotBySurvey(ctx context.Context, marker marker, stored []byte) (Snapshot, []byte, error) {
	v, err := decodeSurvey(stored)
	if err != nil {
		return Snapshot{}, nil, err
	}
	hasChanged := func(rule marked) bool { return marker.behind(rule.path) != rule.mark }
	if v.variables != r.variables() || slices.ContainsFunc(v.rules, hasChanged) {
		return Snapshot{}, nil, errMustList
	}
	search := search{survey: v, repo: r, marker: marker, began: time.Now()}
	if err := search.throughChangedFolders(ctx); err != nil {
		return Snapshot{}, nil, err
	}
	v.doubtChangedFiles(marker)
	s, err := r.snapshotOf(ctx, v.listing)
	if err != nil || !search.askedGit {
		return s, nil, err
	}
	return s, v.encode(), nil
}

// snapshotAndSurvey asks git for everything. It gives no survey if rules or folders were changing meanwhile.
func (r Repo) snapshotAndSurvey(ctx context.Context, marker marker) (Snapshot, []byte, error) {
	began := time.Now()
	listed, err := r.list(ctx)
	if err != nil {
		return Snapshot{}, nil, err
	}
	s, err := r.snapshotOf(ctx, listed)
	if err != nil {
		return Snapshot{}, nil, err
	}

	v := &survey{listing: listed, variables: r.variables()}
	for _, path := range r.ruleFiles(listed.settings) {
		v.rules = append(v.rules, marked{path, marker.behind(path)})
	}
	isUnsettled := func(rule marked) bool { return !rule.mark.settledBy(began) }
	if slices.ContainsFunc(v.rules, isUnsettled) {
		return s, nil, nil
	}
	v.marks = make([]mark, len(v.known))
	inParallel(len(v.known), func(i int) { v.marks[i] = marker.of(v.known[i].Path).ifSettledBy(began) })

	// The search adds the folders, and the rules that lie in them. It comes last, because a folder that has just
	// been moved into place brings files with old marks, which git may not have seen.
	search := search{survey: v, repo: r, marker: marker, began: began, isFirst: true}
	searchErr := search.through(ctx, []string{"."})
	mayHaveMoved := func(folder marked) bool { return folder.mark == mark{} && folder.path != "." }
	if searchErr != nil || slices.ContainsFunc(v.rules, isUnsettled) || slices.ContainsFunc(v.folders, mayHaveMoved) {
		return s, nil, nil //nolint:nilerr // The snapshot is good without a survey.
	}
	return s, v.encode(), nil
}

// doubtChangedFiles moves the known files that were touched among those that must be read.
func (v *survey) doubtChangedFiles(marker marker) {
	unchanged := make([]bool, len(v.known))
	inParallel(len(v.known), func(i int) { unchanged[i] = v.marks[i].stillIs(marker.of(v.known[i].Path)) })
	kept := 0
	for i, f := range v.known {
		if unchanged[i] {
			v.known[kept] = f
			v.marks[kept] = v.marks[i]
			kept++
		} else {
			v.unsure = append(v.unsure, File{Path: f.Path, Mode: f.Mode, ID: f.ID, Tracked: true})
		}
	}
	v.known = v.known[:kept]
	v.marks = v.marks[:kept]
}

// ruleFiles lists the files outside the tree's own on which a listing depends.
func (r Repo) ruleFiles(settings contentSettings) []string {
	return append(slices.Clone(settings.files),
		filepath.Join(r.GitDir, "index"),
		filepath.Join(r.GitDir, "config.worktree"),
		filepath.Join(r.GitDir, "info", "sparse-checkout"),
		filepath.Join(r.CommonDir, "config"),
		filepath.Join(r.CommonDir, "info", "exclude"),
		filepath.Join(r.CommonDir, "info", "attributes"),
	)
}

func (r Repo) variables() string {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name != "HOME" && name != "XDG_CONFIG_HOME" && !strings.HasPrefix(name, "GIT_CONFIG_")
	})
	slices.Sort(variables)
	return codec.Digest(r.GitDir + "\x00" + strings.Join(variables, "\x00"))
}
