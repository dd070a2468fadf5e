package git

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Resolve returns the id of the commit that a revision, such as a branch, names.
func (r Repo) Resolve(ctx context.Context, revision string) (string, error) {
	commit, err := r.lookUp(ctx, revision)
	if err == nil && commit == "" {
		err = fmt.Errorf("%q names no commit in %s", revision, r.Root)
	}
	return commit, err
}

// lookUp returns "" when the revision names no commit.
func (r Repo) lookUp(ctx context.Context, revision string) (string, error) {
	return r.git("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}").optionalLine(ctx)
}

// commitID is [Repo.Resolve] without a process for what already is an id.
func (r Repo) commitID(ctx context.Context, revision string) (string, error) {
	if isObjectID(revision) {
		return revision, nil
	}
	return r.Resolve(ctx, revision)
}

// ChangedFiles lists what differs between two commits, in path order.
func (r Repo) ChangedFiles(ctx context.Context, from, to string) ([]Change, error) {
	out, err := r.git("diff-tree", "-r", "-z", "--name-status", "--no-renames", "--ignore-submodules=none",
		"--end-of-options", from, to, "--").output(ctx)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for pairs := fields(out); len(pairs) >= 2; pairs = pairs[2:] {
		kind := Modified
		switch pairs[0] {
		case "A":
			kind = Added
		case "D":
			kind = Deleted
		}
		changes = append(changes, Change{Path: pairs[1], Kind: kind})
	}
	return changes, nil
}

// ReadFile returns a file as a commit holds it, following symbolic links that
// stay inside the commit. The error is [fs.ErrNotExist] only if the commit is
// there and the path is not.
func (r Repo) ReadFile(ctx context.Context, revision, path string) ([]byte, error) {
	commit, err := r.commitID(ctx, revision)
	if err != nil {
		return nil, err
	}
	if !fs.ValidPath(path) || strings.ContainsAny(path, "\r\n") {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	}
	read := r.git("cat-file", "--batch=%(objecttype)", "--follow-symlinks")
	out, err := read.input(commit + ":" + path + "\n").output(ctx)
	if err != nil {
		return nil, err
	}
	switch header, content, _ := strings.Cut(out, "\n"); {
	case header == "blob":
		return []byte(strings.TrimSuffix(content, "\n")), nil
	case strings.HasSuffix(header, " missing"):
		if _, err := r.Resolve(ctx, commit); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%s at %s: %w", path, revision, fs.ErrNotExist)
	default:
		return nil, fmt.Errorf("%s at %s is neither a file nor a link to one in the same commit", path, revision)
	}
}

// commitTree makes a commit that no branch points at yet. It is omh's own, so
// it needs neither the user's identity nor their signing key.
func (r Repo) commitTree(ctx context.Context, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.git(args...).input(strings.TrimSpace(message) + "\n").environ(ownIdentity()...).line(ctx)
}

const ownEmail = "omh@localhost"

// ownIdentity returns the variables that make omh the author of a commit.
func ownIdentity() []string {
	return []string{
		"GIT_AUTHOR_NAME=omh", "GIT_AUTHOR_EMAIL=" + ownEmail,
		"GIT_COMMITTER_NAME=omh", "GIT_COMMITTER_EMAIL=" + ownEmail,
	}
}

// Remotes returns the address of each of the repository's remotes, by name: none if git cannot tell.
func (r Repo) Remotes(ctx context.Context) map[string]string {
	settings, _ := r.git("config", "--local", "--get-regexp", `^remote\..*\.url$`).output(ctx)
	urls := map[string]string{}
	for _, line := range slices.Backward(slices.Collect(strings.Lines(settings))) { // git fetches from the first
		if name, url, ok := strings.Cut(strings.TrimSpace(line), ".url "); ok {
			urls[strings.TrimPrefix(name, "remote.")] = url
		}
	}
	return urls
}
