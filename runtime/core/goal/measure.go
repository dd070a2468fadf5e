package goal

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// Measurable returns nil if Measured could record a check that runs in dir for these criteria. Call it first, so
// that a mistake is refused before a long check and not after it. An empty id means the only open goal.
func Measurable(r *env.Reader, id string, criteria []string, dir string) error {
	if len(criteria) == 0 {
		return errors.New("--goal needs --criterion; name the criteria that this check is for")
	}
	id, err := Resolve(r, id)
	if err != nil {
		return err
	}
	g, err := Get(r, id)
	if err != nil {
		return err
	}
	if _, err := criterionIDs(g, criteria); err != nil {
		return err
	}
	if err := RequireOpen(g); err != nil {
		return err
	}
	place, err := workspace.Locate(r.Abs(dir))
	if err != nil {
		return err
	}
	return requireWorkspace(g, place.Root)
}

// Workspace returns the working tree in which checks count for a goal. It is empty if the first check decides
// that: the goal was made outside git, or its working tree is gone.
func Workspace(g *record.Goal) string {
	root := g.Workspace
	for _, c := range slices.Backward(g.Checkpoints) {
		if root == "" && c.Measurement != nil {
			root = c.Measurement.Root
		}
	}
	if !disk.IsDir(root) {
		return ""
	}
	return root
}

// requireWorkspace refuses a working tree that does not hold the goal's work.
func requireWorkspace(g *record.Goal, root string) error {
	wanted := Workspace(g)
	repository, top := locate(root)
	switch {
	case hasUnlandedWork(g):
		return fmt.Errorf("the work of goal %s is on the branch %s, and not here; run `omh goal run --goal %[1]s`",
			g.GoalID, g.Work.Branch)
	case wanted == "" && repository != g.Repository && disk.Exists(g.Repository):
		return fmt.Errorf("goal %s belongs to the repository %s; run the check there", g.GoalID, g.Repository)
	case wanted != "" && !disk.Same(wanted, root) && wanted != top:
		return fmt.Errorf("the work of goal %s is in %s, so a check in %s does not count; run it there",
			g.GoalID, wanted, root)
	}
	return nil
}

// Measured records commands that omh has just run, as one checkpoint on some criteria.
func Measured(w *env.Writer, id string, criteria []string, run *record.VerifyRun) (*record.CompletionGate, error) {
	id, err := Resolve(&w.Reader, id)
	if err != nil {
		return nil, err
	}
	g, err := update(w, id, func(g *record.Goal) error {
		if err := requireWorkspace(g, run.Status.Root); err != nil {
			return err
		}
		if Workspace(g) == "" {
			g.Repository, _ = locate(run.Status.Root)
			g.Workspace = run.Status.Root
		}
		return AddCheckpoint(&w.Reader, g, measuredCheckpoint(criteria, run))
	})
	if err != nil {
		return nil, err
	}
	return new(Assess(&w.Reader, g).CompletionGate()), nil
}

func measuredCheckpoint(criteria []string, run *record.VerifyRun) *record.GoalCheckpoint {
	results := run.Results
	if len(results) == 0 { // nothing needed to run again, so the verdict rests on earlier results
		results = run.Status.Commands
	}
	measurement := &record.GoalMeasurement{Root: run.Status.Root, Tree: run.Status.Fingerprint}
	var lines []string
	var outputs string
	for _, result := range results {
		lines = append(lines, fmt.Sprintf("`%s` %s", result.Command, result.Outcome))
		outputs += result.OutputDigest
	}
	for _, result := range run.Results {
		if result.Fingerprint != measurement.Tree { // the files changed meanwhile, so this must match no tree
			measurement.Tree = codec.Digest(measurement.Tree + result.Fingerprint)
		}
	}
	status, doubt := checkpointStatus(run, results)
	lines = append(lines, run.NotStarted...)
	if doubt != "" {
		lines = append(lines, doubt)
	}
	return &record.GoalCheckpoint{
		Status:       status,
		Summary:      strings.Join(lines, "; "),
		CriteriaRefs: criteria,
		EvidenceRefs: []string{"verify:" + codec.Digest(outputs)[:16]},
		Measurement:  measurement,
	}
}

// checkpointStatus counts a test command by the verdict, and any other command by its exit status.
// A run of only some tests leaves the verdict partial, and is enough for the criterion that it was run for.
func checkpointStatus(run *record.VerifyRun, results []record.CommandResult) (_ vocab.CheckpointStatus, doubt string) {
	failed := len(run.NotStarted) > 0
	var withTests, withoutTests, notMeasured int
	for _, result := range results {
		failed = failed || result.Outcome != vocab.CommandOutcomePassed
		if result.NoTests {
			withoutTests++
		} else if result.Kind == vocab.CommandKindTest || result.Tests != nil {
			withTests++
		}
		if result.Basis != vocab.BasisMeasured {
			notMeasured++
		}
	}
	verdict := run.Status.State
	sound := verdict == vocab.VerifyStateVerified || verdict == vocab.VerifyStatePartial
	switch {
	case failed:
		return vocab.CheckpointStatusFailed, ""
	case len(results) == 0 || notMeasured > 0:
		return vocab.CheckpointStatusInProgress, "omh did not run the checks itself"
	case withoutTests > 0 && withTests == 0:
		return vocab.CheckpointStatusInProgress, "no test ran"
	case withTests > 0 && !sound:
		return vocab.CheckpointStatusInProgress, "the verdict is " + string(verdict)
	case withTests > 0 && len(run.Status.Findings) > 0:
		return vocab.CheckpointStatusInProgress, "tests have changed in a way that needs review"
	}
	return vocab.CheckpointStatusDone, ""
}
