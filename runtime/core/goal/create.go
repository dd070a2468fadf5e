package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/steps"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// DefaultCriterion is what a goal asks for when nobody has said more.
const DefaultCriterion = "The project's checks pass on the work"

// A Draft describes a new goal. Every field is optional.
type Draft struct {
	// ID defaults to one that is made from the objective.
	ID string
	// Title defaults to the summary, to the first line of the plan, or to the first criterion.
	Title   string
	Summary string
	// Objective is kept only as a hash.
	Objective string
	Source    string

	// The steps of the Playbook become the first criteria, then Steps, then Criteria.
	Playbook string
	Steps    steps.List
	Criteria []string
	// CriterionPrefix starts the id of each criterion, and defaults to AC.
	CriterionPrefix string

	// Plan is Markdown, and is kept without its secrets. PlanSource is the user's file that it came from.
	Plan, PlanSource string
	// Runs must each be verified before the goal is complete.
	Runs []string
}

// Create stores a new goal, which belongs to the repository that the caller is in. If its id is in use the
// error is store.ErrExists.
func Create(w *env.Writer, d Draft) (*record.Goal, error) {
	if err := d.addPlaybook(); err != nil {
		return nil, err
	}
	criteria, err := d.criteria()
	if err != nil {
		return nil, err
	}
	if err := requireRuns(w.Home, d.Runs...); err != nil {
		return nil, err
	}
	title := cmp.Or(d.Title, shorten(d.Summary), shorten(d.Plan), shorten(criteria[0].Summary))
	g := &record.Goal{
		GoalID:             d.ID,
		Title:              title,
		Status:             vocab.GoalStatusActive,
		Source:             cmp.Or(d.Source, "omh"),
		ObjectiveHash:      codec.Digest(cmp.Or(d.Objective, d.Plan, title)),
		ObjectiveSummary:   cmp.Or(d.Summary, doneWhen(criteria)),
		AcceptanceCriteria: criteria,
		PlanSource:         d.PlanSource,
		LinkedRuntimeRuns:  Union(nil, d.Runs...),
		CreatedAt:          w.Stamp(),
		UpdatedAt:          w.Stamp(),
	}
	g.Repository, g.Workspace = locate(w.Dir)
	if g.GoalID == "" {
		g.GoalID = defaultID(&w.Reader, g)
	}
	err = insert(w.Store, g, d.Plan)
	if errors.Is(err, store.ErrExists) {
		return nil, fmt.Errorf("%w; take it up with `omh goal continue --goal %s`, or choose another id", err, g.GoalID)
	} else if err != nil {
		return nil, err
	}
	return g, updateOpenGoals(w.Store, g)
}

// Import stores a whole goal, given with all its checkpoints, oldest first. The count, the current checkpoint
// and the criteria's statuses are derived from them. If the id is in use the error is store.ErrExists.
func Import(w store.Writer, g *record.Goal) error {
	g.CheckpointCount = len(g.Checkpoints)
	if g.CheckpointCount > 0 {
		g.CurrentCheckpoint = g.Checkpoints[g.CheckpointCount-1].CheckpointID
	}
	return insert(w, g, "")
}

// insert writes the plan first, so that a goal is never without it.
func insert(w store.Writer, g *record.Goal, plan string) error {
	if err := codec.Scrub(g); err != nil {
		return err
	}
	stored, _, err := registry.Goals.Upsert(w, g.GoalID, store.Guard{}, func(current *record.Goal, exists bool) error {
		if exists {
			return fmt.Errorf("goal %s %w", codec.Quote(g.GoalID), store.ErrExists)
		}
		*current = *g
		if err := writePlan(w, g.GoalID, plan); err != nil {
			return err
		}
		return prepareToStore(w, current)
	})
	if err == nil {
		*g = *stored
	}
	return err
}

// defaultID is the same for the same objective, so that a repeated command makes no second goal. It passes
// over goals that have ended and those of other repositories.
func defaultID(r *env.Reader, g *record.Goal) string {
	first := "goal-" + g.ObjectiveHash[:12]
	id := first
	for n := 2; ; n++ {
		other, err := Get(r, id)
		if err != nil || !Ended(other.Status) && (other.Repository == g.Repository || other.Repository == "") {
			return id
		}
		id = fmt.Sprintf("%s-%d", first, n)
	}
}

func (d *Draft) addPlaybook() error {
	if d.Playbook == "" {
		return nil
	}
	var ids []string
	for _, playbook := range catalog.Playbooks {
		if strings.EqualFold(playbook.ID, d.Playbook) {
			d.Steps = slices.Concat(steps.OfPlaybook(playbook.ID), d.Steps)
			d.Summary = cmp.Or(d.Summary, playbook.Summary)
			return nil
		}
		ids = append(ids, playbook.ID)
	}
	return fmt.Errorf("there is no playbook %s; `omh playbook list` shows them%s",
		codec.Quote(d.Playbook), codec.DidYouMean(d.Playbook, ids))
}

func (d *Draft) criteria() ([]record.GoalCriterion, error) {
	var lines []string
	for _, step := range d.Steps {
		lines = append(lines, cmp.Or(step.Purpose, step.Name))
	}
	lines = append(lines, d.Criteria...)
	if len(lines) == 0 {
		lines = []string{DefaultCriterion}
	}
	criteria, err := NumberCriteria(cmp.Or(d.CriterionPrefix, "AC"), lines)
	if err != nil {
		return nil, err
	}
	for i, step := range d.Steps {
		criteria[i].Skill = step.Skill
	}
	return criteria, nil
}

// NumberCriteria makes pending criteria of some lines, with ids such as AC001.
func NumberCriteria(prefix string, lines []string) ([]record.GoalCriterion, error) {
	if len(lines) > policy.GoalCriteria {
		return nil, fmt.Errorf("a goal has at most %d criteria, and this has %d; split the work",
			policy.GoalCriteria, len(lines))
	}
	criteria := make([]record.GoalCriterion, len(lines))
	for i, line := range lines {
		if line == "" {
			return nil, fmt.Errorf("criterion %d is empty; say what must hold at the end", i+1)
		}
		criteria[i] = record.GoalCriterion{
			ID:       criterionID(prefix, i+1),
			Summary:  record.Summary.Clean(line),
			Required: true,
			Status:   vocab.CriterionStatusPending,
		}
	}
	return criteria, nil
}

func criterionID(prefix string, n int) string { return fmt.Sprintf("%s%03d", prefix, n) }

func doneWhen(criteria []record.GoalCriterion) string {
	lines := make([]string, len(criteria))
	for i, c := range criteria {
		lines[i] = c.Summary
	}
	return record.Summary.Clean("Done when: " + strings.Join(lines, "; "))
}

// shorten makes a title of the first line of text that holds any words.
func shorten(text string) string {
	for line := range strings.Lines(text) {
		words := strings.Trim(line, "#>- \t\r\n")
		if words != "" {
			return codec.Clip(record.Summary.Clean(words), policy.GoalTitleChars)
		}
	}
	return ""
}
