package git

import (
	"context"
	"path/filepath"
)

// IgnoredPaths lists, from the root, the files that git ignores. A folder that it ignores
// with all that it holds is one entry, which ends in a slash.
func (r Repo) IgnoredPaths(ctx context.Context) ([]string, error) {
	out, err := r.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").output(ctx)
	return fields(out), err
}

// UntrackedMatching lists the untracked files that a file of patterns names. The patterns are
// written as in .gitignore. The folders to skip are not searched.
func (r Repo) UntrackedMatching(ctx context.Context, patternFile string, skip []string) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-from",
		filepath.Join(r.Root, patternFile), "--"}
	for _, folder := range skip {
		args = append(args, ":(exclude,literal)"+folder)
	}
	out, err := r.git(args...).environ("GIT_LITERAL_PATHSPECS=0").output(ctx)
	return fields(out), err
}

// TrackedNamed lists the tracked files, in any folder, that have one of some names.
func (r Repo) TrackedNamed(ctx context.Context, names ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--"}
	for _, name := range names {
		args = append(args, ":(glob)**/"+name)
	}
	out, err := r.git(args...).environ("GIT_LITERAL_PATHSPECS=0").output(ctx)
	return fields(out), err
}
