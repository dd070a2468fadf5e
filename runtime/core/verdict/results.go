package verdict

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// commandID is equal for runs of the same command in the same folder of a tree.
func commandID(place workspace.Place, in testrun.Invocation) string {
	return codec.Digest(place.Rel(in.Dir) + "\x00" + in.Identity)[:24]
}

// describe starts the result of an invocation on a version of its tree.
func describe(v *workspace.Version, in testrun.Invocation) *record.CommandResult {
	place := v.Place
	result := &record.CommandResult{Command: in.Line, CommandIDs: []string{commandID(place, in)}, Directory: workspace.Text(place.Rel(in.Dir))}
	if in.Runner == nil {
		return result
	}
	projects := slices.DeleteFunc(workspace.Upward(in.Dir, place.Root), func(dir string) bool { return !workspace.HoldsAny(dir, in.Runner.ProjectFiles...) })
	if len(projects) == 0 {
		projects = []string{place.Root}
	}
	result.Runner, result.Kind, result.Project = in.RunnerName(), in.Runner.Kind, workspace.Text(place.Rel(projects[0]))
	// A run below the outermost project file, such as in one member of a workspace, covers only that part.
	var files testrun.Files
	if v.Fingerprint != "" {
		files = v.Holding
	}
	result.Whole = in.Unnarrowed && in.Dir == projects[len(projects)-1] && !in.LeavesOutTests(place.Rel(in.Dir), files)
	return result
}

// within reports whether a path is a folder or lies in it. Both start at the root.
func within(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}

// covers reports whether a result is a whole run that checks all that a runner of this name does.
func covers(r record.CommandResult, runner string) bool {
	return r.Whole && runner != "" && strings.HasPrefix(r.Runner+" ", runner+" ")
}

// save adds results to those of a tree, and leaves them as they were stored.
func save(w *env.Writer, place workspace.Place, results ...*record.CommandResult) error {
	_, _, err := registry.VerificationResults.Upsert(w.Store, place.Key(), store.Guard{}, func(doc *record.TreeResults, _ bool) error {
		for _, result := range results {
			if err := codec.Scrub(result); err != nil {
				return err
			}
			doc.Results = trim(add(doc.Results, *result), policy.KeptResults)
		}
		return nil
	})
	return err
}

func passed(r record.CommandResult) bool { return r.Outcome == vocab.CommandOutcomePassed }

// add appends a result and drops those on the same tree that it settles.
func add(history []record.CommandResult, latest record.CommandResult) []record.CommandResult {
	var kept []record.CommandResult
	for _, old := range history {
		if old.Fingerprint == latest.Fingerprint {
			if old.CommandIDs = unsettled(old, latest); len(old.CommandIDs) == 0 {
				continue
			}
		}
		kept = append(kept, old)
	}
	return append(kept, latest)
}

// unsettled returns the commands that an old result still speaks for after a later one on its tree.
func unsettled(old, latest record.CommandResult) []string {
	switch {
	case slices.Equal(old.CommandIDs, latest.CommandIDs):
		return nil
	case passed(old) || !passed(latest):
		return old.CommandIDs
	case covers(latest, old.Runner) && latest.Project == old.Project:
		return nil
	default:
		// A failed chain stands until each of its commands has passed.
		return slices.DeleteFunc(slices.Clone(old.CommandIDs), func(id string) bool { return id == latest.CommandIDs[0] })
	}
}

// trim bounds a history. An earlier version of the tree goes as a whole and a failure on the
// latest never goes, so that forgetting cannot turn a failed tree into a verified one.
func trim(history []record.CommandResult, limit int) []record.CommandResult {
	current := history[len(history)-1].Fingerprint
	for len(history) > limit {
		if i := slices.IndexFunc(history, func(r record.CommandResult) bool { return r.Fingerprint != current }); i >= 0 {
			oldest := history[i].Fingerprint
			history = slices.DeleteFunc(history, func(r record.CommandResult) bool { return r.Fingerprint == oldest })
		} else if i := slices.IndexFunc(history[:len(history)-1], passed); i >= 0 {
			history = slices.Delete(history, i, i+1)
		} else {
			break
		}
	}
	return history
}
