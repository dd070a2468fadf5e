package loop

import (
	"errors"
	"os"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Upgrade gives each loop of release 3.0.0 a goal that holds its criteria, and each of its dispatches that is
// still under way a run. The loop's revision stays, so a wrapper can go on from what it last read.
func Upgrade(w *env.Writer) error {
	loops, _ := registry.Loops.List(w.Home) // `omh loop status` names one that cannot be read
	for _, l := range loops {
		if len(l.SuccessCriteria) == 0 { // only release 3.0.0 stores them here
			continue
		}
		if err := upgradeLoop(w, l); err != nil {
			return err
		}
	}
	return nil
}

func upgradeLoop(w *env.Writer, l *record.Loop) error {
	if err := moveCriteria(w, l); err != nil {
		return err
	}
	for _, item := range l.Runtime.Queue {
		for i := range item.DispatchAttempts {
			if attempt := &item.DispatchAttempts[i]; isUnresolved(attempt) && attempt.RunID == "" {
				if err := giveRun(w, l.LoopID, item.QueueID, attempt); err != nil {
					return err
				}
			}
		}
	}
	data, err := codec.Encode(l)
	if err != nil {
		return err
	}
	path, err := registry.Loops.Path(w.Home, l.LoopID)
	if err != nil {
		return err
	}
	return w.Store.WriteFile(path, append(data, '\n'), 0o600)
}

// moveCriteria leaves them with the loop if its goal cannot take them: it has ended, is damaged, or is full.
func moveCriteria(w *env.Writer, l *record.Loop) error {
	if l.LinkedGoalID == "" {
		return importGoal(w, l)
	}
	var lines []string
	for _, c := range l.SuccessCriteria {
		lines = append(lines, c.Summary)
	}
	g, err := goal.Get(&w.Reader, l.LinkedGoalID)
	if err != nil || goal.Ended(g.Status) || len(g.AcceptanceCriteria)+len(lines) > policy.GoalCriteria {
		return nil //nolint:nilerr // The loop's status names a goal that cannot be read.
	}
	l.SuccessCriteria = nil
	return addCriteria(w, l.LinkedGoalID, lines)
}

// importGoal makes the goal of a loop that has none. Like the other goals of 3.0.0, it has no repository.
func importGoal(w *env.Writer, l *record.Loop) error {
	g := &record.Goal{
		GoalID:             l.LoopID,
		Title:              l.Goal.Summary,
		Status:             vocab.GoalStatusActive,
		Source:             l.Source,
		ObjectiveHash:      codec.Digest(l.LoopID + "\n" + l.Goal.Reframe),
		ObjectiveSummary:   l.Goal.Reframe,
		AcceptanceCriteria: l.SuccessCriteria,
		CreatedAt:          l.CreatedAt,
		UpdatedAt:          l.UpdatedAt,
	}
	other, err := goal.Get(&w.Reader, g.GoalID)
	madeBefore := err == nil && other.ObjectiveHash == g.ObjectiveHash // by an upgrade that was interrupted
	if !madeBefore && !errors.Is(err, store.ErrNotFound) {
		g.GoalID = "goal-" + g.ObjectiveHash[:12]
	}
	if err := goal.Import(w.Store, g); err != nil && !errors.Is(err, store.ErrExists) {
		return err
	}
	l.LinkedGoalID, l.SuccessCriteria = g.GoalID, nil
	return nil
}

// giveRun records a dispatch as of its own time. It has happened, so the gate is not asked.
func giveRun(w *env.Writer, loopID, queueID string, attempt *record.LoopDispatch) error {
	then := *w
	then.Now = attempt.RecordedAt.Time()
	skill := skills.Lookup(policy.TaskBriefsRow(vocab.TaskKindFeature).Workflow)
	digest := codec.Digest(loopID + " " + queueID + " " + attempt.AttemptID)
	attempt.RunID = runs.IDFrom(then.Now, skill.Name, skill.Harness, digest)
	if !registry.Runs.Has(w.Home, attempt.RunID) {
		// An upgrade that was interrupted may have left the folder, and a journal without its run.
		if err := os.RemoveAll(runs.Dir(w.Home, attempt.RunID)); err != nil {
			return err
		}
		run := &record.Run{RunID: attempt.RunID, Skill: skill.Name, Harness: skill.Harness, Trigger: loopID}
		work := &record.PreparedWork{Workflow: skill.Name, Harness: skill.Harness, ExecutorTarget: attempt.Executor}
		if err := runs.Create(&then, run, work); err != nil {
			return err
		}
	}
	_, err := runs.Append(&then, attempt.RunID, func(e claims.Evidence) ([]*record.Observation, error) {
		return runs.Dispatching(e, dispatchEvent(*attempt)), nil
	})
	return err
}
