package goal

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// PlanPath returns the file to edit to change a goal's plan: the user's own while that exists, and else the
// goal's copy. It is empty for a goal without a plan.
func PlanPath(r *env.Reader, g *record.Goal) string {
	for _, path := range []string{g.PlanSource, planCopy(r.Home, g.GoalID)} {
		if path != "" && disk.Exists(path) {
			return path
		}
	}
	return ""
}

// PlanText returns a goal's plan as it reads now, without secrets. It is empty for a goal without a plan.
func PlanText(r *env.Reader, g *record.Goal) (string, error) {
	file, err := disk.Open(PlanPath(r, g))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := codec.ReadText(file, policy.PlanBytes)
	if err != nil {
		return "", fmt.Errorf("the plan %s cannot be read: %w", file.Name(), err)
	}
	return withoutSecrets(text), nil
}

// Replan gives a goal a new version of its plan. If the plan has criteria, they replace the goal's, except for
// the steps of a playbook. A criterion whose wording is unchanged keeps its id and its evidence.
func Replan(w *env.Writer, id, text, source string, criteria []string) (*record.Goal, error) {
	return update(w, id, func(g *record.Goal) error {
		g.PlanSource = source
		if err := replaceCriteria(g, criteria); err != nil {
			return err
		}
		return writePlan(w.Store, id, text)
	})
}

func replaceCriteria(g *record.Goal, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	summaryIsDerived := g.ObjectiveSummary == doneWhen(g.AcceptanceCriteria)
	if err := AddCriteria(g, "AC", lines, true); err != nil {
		return err
	}
	g.AcceptanceCriteria = slices.DeleteFunc(g.AcceptanceCriteria, func(c record.GoalCriterion) bool {
		return c.Skill == "" && !slices.ContainsFunc(lines, func(line string) bool { return says(c, line) })
	})
	if summaryIsDerived {
		g.ObjectiveSummary = doneWhen(g.AcceptanceCriteria)
	}
	return nil
}

// AddCriteria adds to g each of some criteria that it does not have yet. It stores nothing.
func AddCriteria(g *record.Goal, prefix string, lines []string, required bool) error {
	wanted, err := NumberCriteria(prefix, lines)
	if err != nil {
		return err
	}
	for _, c := range wanted {
		same := func(old record.GoalCriterion) bool { return old.Summary == c.Summary }
		if slices.ContainsFunc(g.AcceptanceCriteria, same) {
			continue
		}
		c.ID, c.Required = unusedCriterionID(g, prefix), required
		g.AcceptanceCriteria = append(g.AcceptanceCriteria, c)
	}
	return nil
}

func says(c record.GoalCriterion, line string) bool { return c.Summary == record.Summary.Clean(line) }

// unusedCriterionID also avoids the ids of criteria that are gone, whose checkpoints would count for a new one.
func unusedCriterionID(g *record.Goal, prefix string) string {
	var used []string
	for _, c := range g.AcceptanceCriteria {
		used = append(used, c.ID)
	}
	for _, c := range g.Checkpoints {
		used = append(used, c.CriteriaRefs...)
	}
	n := 1
	for slices.Contains(used, criterionID(prefix, n)) {
		n++
	}
	return criterionID(prefix, n)
}

func planCopy(home store.Reader, id string) string {
	return filepath.Join(registry.Goals.Dir(home), id, "plan.md")
}

func writePlan(w store.Writer, id, text string) error {
	if text == "" {
		return nil
	}
	if len(text) > policy.PlanBytes {
		return fmt.Errorf("the plan is larger than %d KiB; put its logs or data in a file, and name that",
			policy.PlanBytes>>10)
	}
	return w.WriteFile(planCopy(w.Reader, id), []byte(withoutSecrets(text)), 0o600)
}

func withoutSecrets(text string) string { return codec.Redact(codec.Printable(text)) }
