package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"omh/runtime/kit/disk"
)

// A MissingBaseError means that a clone lacks the commit where the work began. It is shallow, or it does not show
// which branch is the default one, as when it holds a single branch.
type MissingBaseError struct{ shallow bool }

func (e *MissingBaseError) Error() string {
	if e.shallow {
		return "this shallow clone lacks the base"
	}
	return "this clone does not show its default branch"
}

// Advice says how the clone gets the base. A plain fetch would bring only the branch that was cloned.
func (e *MissingBaseError) Advice() string {
	fetch := "git fetch"
	if e.shallow {
		fetch += " --unshallow"
	}
	return "run `git remote set-branches origin '*' && " + fetch + " && git remote set-head origin --auto`, " +
		"or in GitHub Actions set `fetch-depth: 0`"
}

// usualDefaultBranches are tried, in order, where git does not know the default branch.
var usualDefaultBranches = []string{"main", "master", "trunk"}

const remotePrefix = "refs/remotes/"

// AtHead is the name of a base for which there was no other branch to compare with.
const AtHead = "HEAD"

// A Base is the commit where the work in a tree began.
type Base struct {
	// Commit is empty before the first commit.
	Commit string
	// Name says how it was chosen.
	Name string
}

// DefaultBase returns the merge base with the default branch. On that branch it is the merge base with the
// upstream, and without an upstream it is HEAD. With a [MissingBaseError] it returns HEAD too.
func (r Repo) DefaultBase(ctx context.Context) (Base, error) {
	head, err := r.Head(ctx)
	atHead := Base{Commit: head.Commit, Name: AtHead}
	if err != nil || head.Commit == "" {
		return atHead, err
	}
	branches, err := r.defaultBranches(ctx, head.Branch)
	if err != nil {
		return Base{}, err
	}
	if slices.Equal(branches, []string{branchPrefix + head.Branch}) {
		return atHead, nil
	}
	if len(branches) > 0 {
		commit, err := r.mergeBase(ctx, branches...)
		if err != nil || commit != "" {
			return Base{Commit: commit, Name: baseName(branches[0])}, err
		}
	}
	if r.isShallow() || len(branches) == 0 && r.hasRemoteBranches(ctx) {
		return atHead, &MissingBaseError{shallow: r.isShallow()}
	}
	return atHead, nil
}

func (r Repo) hasRemoteBranches(ctx context.Context) bool {
	first, _ := r.git("for-each-ref", "--count=1", remotePrefix).output(ctx)
	return first != ""
}

func baseName(branch string) string {
	return "the merge base with " + strings.TrimPrefix(strings.TrimPrefix(branch, remotePrefix), branchPrefix)
}

// BaseAt returns the merge base with a revision, so that commits which only that revision has are not taken
// for undone work. It returns the revision itself when the two share no history.
func (r Repo) BaseAt(ctx context.Context, revision string) (Base, error) {
	shallow := &MissingBaseError{shallow: true}
	commit, err := r.Resolve(ctx, revision)
	if err != nil && r.isShallow() {
		return Base{}, fmt.Errorf("%w, and this clone is shallow; %s", err, shallow.Advice())
	}
	if err != nil {
		return Base{}, err
	}
	common, err := r.mergeBase(ctx, commit)
	if err == nil && common == "" && r.isShallow() && !r.isParentOfHead(ctx, commit) {
		return Base{}, fmt.Errorf("this shallow clone lacks the history that it shares with %s; %s",
			revision, shallow.Advice())
	}
	return Base{Commit: cmp.Or(common, commit), Name: revision}, err
}

// isParentOfHead reads the commit itself, which names its parents even where a shallow clone hides them.
func (r Repo) isParentOfHead(ctx context.Context, commit string) bool {
	text, _ := r.git("cat-file", "commit", "HEAD").output(ctx)
	header, _, _ := strings.Cut(text, "\n\n")
	return strings.Contains(header, "\nparent "+commit)
}

// IsBare reports whether a folder is a repository with no working tree.
func IsBare(dir string) bool {
	return disk.Exists(filepath.Join(dir, "HEAD")) && disk.IsDir(filepath.Join(dir, "objects")) &&
		disk.IsDir(filepath.Join(dir, "refs"))
}

func (r Repo) isShallow() bool { return disk.Exists(filepath.Join(r.CommonDir, "shallow")) }

// mergeBase returns the latest commit that HEAD shares with any of the revisions, or "" if there is none.
// While a merge is under way, what it brings counts as part of HEAD.
func (r Repo) mergeBase(ctx context.Context, revisions ...string) (string, error) {
	args := append([]string{"merge-base", "HEAD"}, revisions...)
	if disk.Exists(filepath.Join(r.GitDir, "MERGE_HEAD")) {
		args = []string{"merge-base", revisions[0], "HEAD", "MERGE_HEAD"}
	}
	return r.git(args...).optionalLine(ctx)
}

// defaultBranches returns the default branch of each remote, as a fork has two, or else the local one.
// When the current branch is the default branch, its upstream is among them.
func (r Repo) defaultBranches(ctx context.Context, current string) ([]string, error) {
	args := []string{"for-each-ref", "--format=%(refname) %(symref) %(upstream)", remotePrefix + "*/HEAD"}
	for _, name := range usualDefaultBranches {
		args = append(args, branchPrefix+name, remotePrefix+"*/"+name)
	}
	out, err := r.git(args...).output(ctx)
	if err != nil {
		return nil, err
	}
	// The refs that exist, each with the ref that it points at or follows, if any.
	refs := map[string]string{}
	var remotes []string
	for line := range strings.Lines(out) {
		ref, leadsTo, _ := strings.Cut(line, " ")
		refs[ref] = strings.TrimSpace(leadsTo)
		if rest, isRemote := strings.CutPrefix(ref, remotePrefix); isRemote {
			remote, _, _ := strings.Cut(rest, "/")
			remotes = append(remotes, remote)
		}
	}
	firstUsual := func(prefix string) string {
		for _, name := range usualDefaultBranches {
			if _, exists := refs[prefix+name]; exists {
				return prefix + name
			}
		}
		return ""
	}
	var branches []string
	for _, remote := range slices.Compact(remotes) {
		prefix := remotePrefix + remote + "/"
		if branch := cmp.Or(refs[prefix+"HEAD"], firstUsual(prefix)); branch != "" {
			branches = append(branches, branch)
		}
	}
	if upstream := refs[branchPrefix+current]; upstream != "" && !slices.Contains(branches, upstream) {
		if commit, _ := r.lookUp(ctx, upstream); commit != "" {
			branches = slices.Insert(branches, 0, upstream)
		}
	}
	if local := firstUsual(branchPrefix); len(branches) == 0 && local != "" {
		branches = append(branches, local)
	}
	return branches, nil
}

// PulledPaths lists the files that differ between an earlier HEAD and the present one only because of a pull,
// a merge, a rebase or a switch of branches. A file that a commit made here since then has touched is not among
// them. It is empty when the reflog cannot tell.
func (r Repo) PulledPaths(ctx context.Context, earlier string, since time.Time) ([]string, error) {
	head, err := r.Head(ctx)
	if err != nil || earlier == "" || head.Commit == "" || head.Commit == earlier {
		return nil, err
	}
	own, complete := r.ownCommits(ctx, earlier, since)
	if !complete {
		return nil, nil
	}
	changes, err := r.ChangedFiles(ctx, earlier, head.Commit)
	if err != nil {
		return nil, err
	}
	out, err := r.git("diff-tree", "--stdin", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id").
		input(strings.Join(own, "\n") + "\n").output(ctx)
	committed := slices.Sorted(slices.Values(fields(out)))
	return slices.DeleteFunc(Paths(changes), func(path string) bool {
		_, found := slices.BinarySearch(committed, path)
		return found
	}), err
}

// ownCommits returns the commits that were made in this working tree since HEAD stood at earlier.
// It reports whether the reflog reaches back that far.
func (r Repo) ownCommits(ctx context.Context, earlier string, since time.Time) (commits []string, complete bool) {
	out, _ := r.git("log", "--walk-reflogs", "--max-count=1000", "--no-show-signature", "--date=unix",
		"--format=%H %gd %gs", "HEAD", "--").output(ctx)
	for line := range strings.Lines(out) {
		commit, rest, _ := strings.Cut(strings.TrimSpace(line), " HEAD@{")
		seconds, action, _ := strings.Cut(rest, "} ")
		if at, _ := strconv.ParseInt(seconds, 10, 64); commit == earlier && at <= since.Unix() {
			return commits, true
		}
		for _, verb := range []string{"commit", "cherry-pick", "revert", "am:", "rebase (continue)"} {
			if strings.HasPrefix(action, verb) {
				commits = append(commits, commit)
			}
		}
	}
	return commits, false
}
