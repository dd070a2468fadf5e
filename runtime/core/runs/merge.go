package runs

import (
	"cmp"
	"slices"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
)

// lookUpMerge looks for a reported merge's commit in the run's repository. If the commit is on the
// target branch, the merge becomes measured. A merge on a server may not have been fetched yet, so a
// commit that is missing is noted and not refused.
func lookUpMerge(r *env.Reader, e claims.Evidence, o *record.Observation) {
	if o.Event != vocab.JournalEventMergeObserved || o.MergeCommit == "" {
		return
	}
	repo, found := repositoryOf(r, e)
	if !found {
		return
	}
	commit, err := repo.Resolve(r.Context, o.MergeCommit)
	if err != nil {
		o.CommitLookup = vocab.CommitLookupNotFound
		return
	}
	o.CommitLookup = vocab.CommitLookupNotOnTargetBranch
	for _, earlier := range slices.Backward(e.Events) {
		o.TargetBranch = cmp.Or(o.TargetBranch, earlier.TargetBranch)
	}
	for _, ref := range targetRefs(o.TargetBranch) {
		if tip, err := repo.Resolve(r.Context, ref); err == nil && repo.Descends(r.Context, tip, commit) {
			o.CommitLookup, o.Basis = vocab.CommitLookupOnTargetBranch, vocab.BasisMeasured
			return
		}
	}
}

// targetRefs lists where a target branch may be, here or as last fetched. With no name, it is the default branch.
func targetRefs(branch string) (refs []string) {
	names := []string{branch}
	if branch == "" {
		names = []string{"main", "master", "trunk"}
		refs = []string{"refs/remotes/origin/HEAD"}
	}
	for _, name := range names {
		refs = append(refs, "refs/heads/"+name, "refs/remotes/origin/"+name, "refs/remotes/"+name)
	}
	return refs
}

// repositoryOf finds a run's repository from its workspace, or else from the trees that were checked for it.
func repositoryOf(r *env.Reader, e claims.Evidence) (repo git.Repo, found bool) {
	var folders []string
	if run, err := registry.Runs.Get(r.Home, e.RunID); err == nil {
		folders = append(folders, Workspace(r.Home, run))
	}
	for _, o := range slices.Backward(e.Events) {
		if o.Tree != nil {
			folders = append(folders, o.Tree.Root)
		}
	}
	for _, dir := range folders {
		if dir == "" || !isWorkingTree(dir) {
			continue
		}
		if repo, err := git.Discover(dir); err == nil {
			return repo, true
		}
	}
	return repo, false
}
