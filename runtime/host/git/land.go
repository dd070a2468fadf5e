package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omh/generated/policy"
	"omh/runtime/kit/proc"
)

// This file and forward.go hold the only commands that act as the user: they run the user's hooks, sign with the
// user's key, and move the user's branch. They are for `omh goal land`.

// asUser runs git with the user's own settings and environment.
func asUser(ctx context.Context, c proc.Command, args ...string) (string, error) {
	c.Argv = append([]string{"git"}, args...)
	c.Timeout = policy.FanoutUnitTimeout // A hook may run the project's tests.
	c.MaxOutput = policy.FanoutOutputBytes
	c.KeepTail = true
	ran := proc.Run(ctx, c)
	switch {
	case ran.OK():
		return strings.TrimSpace(ran.Stdout.String()), nil
	case ran.Outcome == proc.TimedOut:
		return "", errors.New("git, or one of its hooks, did not end")
	case ran.Err != nil:
		return "", ran.Err
	}
	said := strings.TrimSpace(ran.Stdout.String() + ran.Stderr.String())
	if said == "" {
		return "", fmt.Errorf("git or a hook exited with status %d, and said nothing", ran.ExitCode)
	}
	return "", errors.New(said)
}

// HooksDir returns the folder of the repository's hooks, which core.hooksPath can move.
func (r Repo) HooksDir(ctx context.Context) (string, error) {
	dir, err := asUser(ctx, proc.Command{Dir: r.Root}, "rev-parse", "--git-path", "hooks")
	if err == nil && !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Root, dir)
	}
	return dir, err
}

// CommitRules reports whether the user's commits pass through a hook that can refuse them, and whether they are signed.
func (r Repo) CommitRules(ctx context.Context) (hooks, signing bool) {
	if dir, err := r.HooksDir(ctx); err == nil {
		for _, name := range []string{"pre-commit", "prepare-commit-msg", "commit-msg"} {
			_, err := os.Stat(filepath.Join(dir, name))
			hooks = hooks || err == nil
		}
	}
	sign, _ := r.git("config", "--type=bool", "commit.gpgSign").optionalLine(ctx)
	return hooks, sign == "true"
}

// CommitAsUser makes a commit with the files of another commit, on top of the HEAD of a [Repo.Checkout]. It
// returns the checkout's new HEAD, which is the old one if the files are the same. A hook may change the files.
//
// The hooks are those in the [Repo.HooksDir] of the user's checkout. A folder that a tool generates, as husky does,
// is in no other.
func (r Repo) CommitAsUser(ctx context.Context, checkout, hooks, files, message string) (string, error) {
	w, err := worktreeAt(checkout)
	if err != nil {
		return "", err
	}
	if err := w.git("read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD", files).run(ctx); err != nil {
		return "", err
	}
	commit := func() error {
		if w.git("diff-index", "--cached", "--quiet", "HEAD", "--").run(ctx) == nil {
			return nil
		}
		_, err := asUser(ctx, proc.Command{Dir: w.Path, Stdin: strings.NewReader(message)},
			"-c", "core.hooksPath="+hooks, "commit", "--quiet", "--no-edit", "--cleanup=whitespace", "--file", "-")
		return err
	}
	err = commit()
	// A hook that formats files often refuses the commit, so that a person adds them and commits again.
	if err != nil && exitedWith(w.git("diff", "--quiet").run(ctx), 1) {
		if err = w.git("add", "--update").run(ctx); err == nil {
			err = commit()
		}
	}
	if err != nil {
		return "", err
	}
	return w.git("rev-parse", "HEAD").line(ctx)
}

// Log returns the short id and the subject of each commit after one and up to another, oldest first.
func (r Repo) Log(ctx context.Context, after, upTo string) ([]string, error) {
	out, err := r.git("log", "-z", "--reverse", "--no-show-signature", "--format=%h %s",
		after+".."+upTo, "--").output(ctx)
	return fields(out), err
}

// IsOwnCommit reports whether omh made a commit for itself.
func (r Repo) IsOwnCommit(ctx context.Context, commit string) bool {
	email, _ := r.git("log", "-1", "--no-show-signature", "--format=%ce", commit, "--").line(ctx)
	return email == ownEmail
}
