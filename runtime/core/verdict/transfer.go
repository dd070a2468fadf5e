package verdict

import (
	"slices"

	"omh/generated/record"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
)

// Store records a run that was made with Request.Unsaved, in the tree around dir.
// Its results speak for the version that they ran on, so they are stale if the tree has changed since.
func Store(w *env.Writer, dir string, run *record.VerifyRun) error {
	e, err := loadNow(&w.Reader, dir)
	if err != nil {
		return err
	}
	e.at(e.now.WithByproducts(run.Byproducts))
	if err := e.adopt(w, run.Results, run.Comparisons); err != nil {
		return err
	}
	_, review, err := e.judge(Base{})
	if err != nil || review == nil {
		return err
	}
	return review.pin(w)
}

// CarryOver gives one checkout the evidence of another, after the work has moved from there to here.
// What a person accepted always carries over. Results do only if both checkouts hold the same files,
// apart from the unrelated ones, such as the plan of the work.
func CarryOver(w *env.Writer, fromDir, toDir string, unrelated ...string) error {
	from, err := loadNow(&w.Reader, fromDir)
	if err != nil {
		return err
	}
	to, err := loadNow(&w.Reader, toDir)
	if err != nil {
		return err
	}
	if err := to.addAcceptances(w, from.stored.AcceptedFindings); err != nil {
		return err
	}
	if !sameContent(from.now.Files, to.now.Files, unrelated) {
		return nil
	}
	results := from.current()
	for i, result := range results {
		results[i].Fingerprint = to.now.Fingerprint
		results[i].Inputs = to.inputs(to.scopeOf(result))
	}
	comparisons := filter(from.stored.Comparisons, func(c record.Comparison) bool {
		return c.Fingerprint == from.now.Fingerprint
	})
	for i := range comparisons {
		comparisons[i].Fingerprint = to.now.Fingerprint
	}
	return to.adopt(w, results, comparisons)
}

// sameContent compares two checkouts as git would commit them.
func sameContent(a, b git.Snapshot, unrelated []string) bool {
	related := func(files git.Snapshot) []git.File {
		return filter(slices.Collect(files.All()), func(f git.File) bool { return !slices.Contains(unrelated, f.Path) })
	}
	return slices.EqualFunc(related(a), related(b), func(x, y git.File) bool {
		return x.Path == y.Path && x.ID == y.ID && x.Mode == y.Mode
	})
}

// adopt records what was measured elsewhere.
func (e *evidence) adopt(w *env.Writer, results []record.CommandResult, comparisons []record.Comparison) error {
	var bound []*record.CommandResult
	for _, result := range results {
		if result.Fingerprint != "" {
			bound = append(bound, &result)
		}
	}
	if err := e.addResults(w, bound...); err != nil {
		return err
	}
	return e.addComparisons(w, comparisons...)
}
