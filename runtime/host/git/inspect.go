package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

type distrustKey struct{}

// Distrust returns a context for work that nobody approved. Under it, git is not run in a
// repository whose own config defines a filter, since reading its files would run that program.
// The user's global filters, such as Git LFS, still apply.
func Distrust(ctx context.Context) context.Context {
	return context.WithValue(ctx, distrustKey{}, true)
}

func (c command) vet(ctx context.Context) error {
	if ctx.Value(distrustKey{}) != true {
		return nil
	}
	c.args = []string{"config", "-z", "--show-scope", "--name-only", "--list"}
	c.stdin = ""
	out, err := c.output(context.WithValue(ctx, distrustKey{}, false))
	for pairs := fields(out); len(pairs) >= 2; pairs = pairs[2:] {
		scope, name := pairs[0], pairs[1]
		if (scope == "local" || scope == "worktree") && strings.HasPrefix(name, "filter.") {
			return fmt.Errorf("the git config of %s defines a filter, which git would run; use the terminal", c.dir)
		}
	}
	return err
}

// Inspect runs a command that only reads, and returns what it printed and its exit status.
// It reaches no remote, not even for an object that a partial clone lacks.
func (r Repo) Inspect(ctx context.Context, args ...string) (output string, code int, err error) {
	output, err = r.git(args...).config("color.ui=false", "color.status=false", "diff.autoRefreshIndex=false").
		environ("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=").output(ctx)
	if exit, ok := errors.AsType[*exitError](err); ok {
		return output + exit.stderr, exit.code, nil
	}
	return output, 0, err
}
