package goal

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A world is what a verdict needs from outside the ledger: working trees and runs.
type world struct {
	r           *env.Reader
	fingerprint func(root string) string
}

func newWorld(r *env.Reader) world { return world{r, runs.Fingerprints(r)} }

func assess(r *env.Reader, g *record.Goal) *standing { return newWorld(r).assess(g) }

// assess judges a goal. One that was completed is judged as of its end, since the files move on afterwards.
func (w world) assess(g *record.Goal) *standing {
	var linked []record.GoalRun
	for _, id := range g.LinkedRuntimeRuns {
		linked = append(linked, w.run(g, id))
	}
	return judge(g, linked, func(m *record.GoalMeasurement) bool {
		return wasCompleted(g) || m.Tree != "" && w.fingerprint(m.Root) == m.Tree
	})
}

// wasCompleted tells a goal that passed its gates from one whose status was edited.
func wasCompleted(g *record.Goal) bool {
	return g.Status == vocab.GoalStatusComplete && len(g.QualityGates) > 0
}

// restsOnWorld reports whether a goal's verdict can change while its ledger does not.
func restsOnWorld(g *record.Goal) bool {
	measured := slices.ContainsFunc(g.Checkpoints, func(c record.GoalCheckpoint) bool { return c.Measurement != nil })
	return !wasCompleted(g) && (measured || len(g.LinkedRuntimeRuns) > 0)
}

func (w world) run(g *record.Goal, id string) record.GoalRun {
	run := record.GoalRun{RunID: id}
	if evidence, err := runs.Load(w.r, runs.Run(id)); err != nil {
		run.Summary = err.Error()
	} else {
		evidence.Fingerprint = w.fingerprint
		status := claims.Status(evidence)
		run.Satisfied, run.Started = status.CanReportCompletion, claims.Passed(evidence, vocab.RungRuntimeStart)
		run.Owner, run.Summary = status.Prepared.ExecutorTarget, status.SafeSummary
	}
	if wasCompleted(g) && !run.Satisfied {
		run.Satisfied, run.Summary = true, "It was verified when the goal was completed."
	}
	return run
}

func requireRuns(home store.Reader, ids ...string) error {
	for _, id := range ids {
		if err := runs.Run(id).Check(home); err != nil {
			return err
		}
	}
	return nil
}

// Measurable returns nil if Measured could record a result for these criteria, so that a
// mistyped id is refused before a long check and not after it.
func Measurable(home store.Reader, goalID string, criteria []string) error {
	if goalID == "" || len(criteria) == 0 {
		return errors.New("--goal and --criterion go together; give both or neither")
	}
	g, err := registry.Goals.Get(home, goalID)
	if err == nil {
		_, err = criterionIDs(g, criteria)
	}
	if err != nil {
		return err
	}
	return requireOpen(g)
}

// Measured records commands that omh has just run as one checkpoint on some criteria.
func Measured(w *env.Writer, goalID string, criteria []string, run *record.VerifyRun) (*record.CompletionGate, error) {
	c := record.GoalCheckpoint{
		Status: vocab.CheckpointStatusDone, CriteriaRefs: criteria,
		Measurement: &record.GoalMeasurement{Root: run.Status.Root, Tree: run.Results[0].Fingerprint},
	}
	if !run.OK {
		c.Status = vocab.CheckpointStatusFailed
	}
	var lines []string
	var outputs string
	for _, result := range run.Results {
		lines, outputs = append(lines, fmt.Sprintf("`%s` %s", result.Command, result.Outcome)), outputs+result.OutputDigest
		if result.Fingerprint != c.Measurement.Tree { // they passed on no one tree, so this must match none
			c.Measurement.Tree = codec.Digest(c.Measurement.Tree + result.Fingerprint)
		}
	}
	c.Summary, c.EvidenceRefs = strings.Join(append(lines, run.NotStarted...), "; "), []string{"verify:" + codec.Digest(outputs)[:16]}
	result, err := addCheckpoint(w, goalID, c)
	if err != nil {
		return nil, err
	}
	return &result.CompletionGate, nil
}
