package fanout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/gate"
	"omh/runtime/core/goal"
	"omh/runtime/core/plan"
	"omh/runtime/core/request/paths"
	"omh/runtime/core/settings"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

const (
	// wholeWork is the id of the one unit of a plan without steps.
	wholeWork = "work"
	// wholeRepository is the scope of a unit that names no file.
	wholeRepository = "."
)

// stepsOf makes a unit of each step of a plan. A unit's title is its step's own title, and then the step's text.
func stepsOf(document *plan.Document, text, root string) (units []record.UnitInput, err error) {
	steps := document.Units(root)
	if len(steps) < 2 {
		return []record.UnitInput{{UnitID: wholeWork, FileScope: scopesOf(paths.Targets(text, root))}}, nil
	}
	if len(steps) >= policy.FanoutUnits {
		return nil, fmt.Errorf("the plan has %d steps, and a goal takes fewer than %d; split it",
			len(steps), policy.FanoutUnits)
	}
	for _, step := range steps {
		units = append(units, record.UnitInput{
			UnitID:    step.ID,
			Title:     record.Note.Clean(step.Title + "\n\n" + step.Text),
			FileScope: scopesOf(step.Files),
			DependsOn: step.After,
		})
	}
	_, err = order(units)
	return units, err
}

// scopesOf keeps those of the paths in a text that can be in the repository.
func scopesOf(files []string) (scopes []string) {
	for _, file := range files {
		if scope, err := cleanScope(file); err == nil && !codec.HasSecret(scope) {
			scopes = goal.Union(scopes, scope)
		}
	}
	if len(scopes) == 0 || len(scopes) > policy.TargetPaths {
		return []string{wholeRepository}
	}
	return scopes
}

// followPlan writes the contract for the plan as it reads now. The units that are done stay as they are.
func (d *dispatch) followPlan(q *goalRequest) error {
	earlier := q.earlier
	edit := planEdit{done: map[string]bool{}}
	if earlier != nil {
		if err := edit.start(d, earlier); err != nil {
			return err
		}
	}
	ordered, err := order(edit.apply(q.steps))
	if err != nil {
		return err
	}
	chosen, err := settings.Load(d.w.Home)
	if err != nil {
		return err
	}
	c := d.FanoutContract
	c.Goal = record.FanoutGoal{
		SHA256:     codec.Digest(q.text),
		Summary:    goal.Title(d.goal.Goal),
		InputChars: utf8.RuneCountInString(q.text),
	}
	c.SafetyProfileRevision = gate.Revision(gate.LoadOrg(d.w.Home, chosen))
	c.MergePlan.MergeOrder = ordered.mergeOrder()
	c.Executor = q.executor
	if earlier != nil && earlier.Executor == q.executor {
		c.Model = earlier.Model
		c.ReasoningEffort = earlier.ReasoningEffort
	}
	c.Model = cmp.Or(q.args.Model, c.Model)
	c.ReasoningEffort = cmp.Or(string(q.args.Effort), c.ReasoningEffort)
	for _, in := range ordered.units {
		old := edit.unit(in.UnitID)
		if old != nil && edit.done[in.UnitID] {
			c.Units = append(c.Units, *old)
			continue
		}
		u := d.newGoalUnit(ordered, in)
		u.FollowUp = old != nil && old.FollowUp
		c.Units = append(c.Units, u)
	}
	if note, _ := checkEffort(&c.Units[len(c.Units)-1]); note != "" {
		d.goal.remarks = append(d.goal.remarks, note+".")
	}
	if earlier != nil && earlier.Goal.SHA256 != c.Goal.SHA256 && len(edit.ignored) > 0 {
		d.goal.remarks = append(d.goal.remarks, "The plan's edit does not change what was done before it ("+
			strings.Join(edit.ignored, ", ")+"). To change that work, give --note.")
	}
	return d.storeContract()
}

func (d *dispatch) newGoalUnit(g graph, in record.UnitInput) record.FanoutUnit {
	in.Title = cmp.Or(in.Title, goal.Title(d.goal.Goal))
	in.Owner = d.Executor
	in.Model = d.Model
	in.ReasoningEffort = d.ReasoningEffort
	return freezeUnit(d.FanoutContract, g, in)
}

func (d *dispatch) storeContract() error {
	replace := func(stored *record.FanoutContract, _ bool) error {
		*stored = *d.FanoutContract
		return nil
	}
	_, _, err := registry.FanoutContracts.Upsert(d.w.Store, d.FanoutID, store.Guard{}, replace)
	return err
}

// addFollowUp adds a unit that starts from the work of all the others, merged with the user's branch.
func (d *dispatch) addFollowUp(task string) error {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return err
	}
	if len(d.Units) >= policy.FanoutUnits {
		return fmt.Errorf("a goal has at most %d units; finish the work on %s yourself",
			policy.FanoutUnits, d.combinedBranch())
	}
	u := d.newGoalUnit(graph{}, record.UnitInput{
		UnitID:    unusedID("follow-up", idsOf(s)),
		Title:     task,
		FileScope: []string{wholeRepository},
		DependsOn: slices.Clone(d.MergePlan.MergeOrder),
	})
	u.FollowUp = true
	d.Units = append(d.Units, u)
	d.MergePlan.MergeOrder = append(d.MergePlan.MergeOrder, u.UnitID)
	return d.storeContract()
}

func idsOf(s *record.FanoutState) (ids []string) {
	for _, u := range slices.Concat(s.Units, s.DroppedUnits) {
		ids = append(ids, u.UnitID)
	}
	return ids
}

func unusedID(stem string, used []string) string {
	for n := 1; ; n++ {
		if id := fmt.Sprintf("%s-%d", stem, n); !slices.Contains(used, id) {
			return id
		}
	}
}

// A planEdit matches the steps of a plan with the units that an earlier version of it made.
type planEdit struct {
	units []record.FanoutUnit
	done  map[string]bool
	// usedIDs also holds those of dropped units, whose worktrees a new step must not inherit.
	usedIDs []string
	// ignored are the finished units whose steps may have changed.
	ignored []string
}

func (e *planEdit) start(d *dispatch, earlier *fanout) error {
	s, err := earlier.read(&d.w.Reader)
	if err != nil {
		return err
	}
	e.units = earlier.Units
	e.usedIDs = idsOf(s)
	for _, u := range s.Units {
		e.done[u.UnitID] = earlier.canBuildOn(&record.UnitStatus{
			UnitAttempt: u.UnitAttempt,
			Verified:    isVerified(&u.UnitAttempt),
		})
	}
	return nil
}

func (e *planEdit) unit(id string) *record.FanoutUnit {
	if i := slices.IndexFunc(e.units, func(u record.FanoutUnit) bool { return u.UnitID == id }); i >= 0 {
		return &e.units[i]
	}
	return nil
}

// apply returns the units that the goal has from now on: the finished ones, the plan's other steps, and the
// follow-ups. A finished unit stays even if its step has left the plan, and the others then build on it.
func (e *planEdit) apply(steps []record.UnitInput) (units []record.UnitInput) {
	unitOf := e.match(steps)
	matched := map[string]bool{}
	for _, id := range unitOf {
		matched[id] = true
	}
	var leftOver []string
	for _, u := range e.units {
		if e.done[u.UnitID] && !u.FollowUp {
			units = append(units, inputOf(&u))
			if !matched[u.UnitID] {
				leftOver = append(leftOver, u.UnitID)
			}
		}
	}
	for _, step := range steps {
		step.UnitID = unitOf[step.UnitID]
		if e.done[step.UnitID] {
			if step.Title != e.unit(step.UnitID).Title {
				e.ignored = append(e.ignored, step.UnitID)
			}
			continue
		}
		needs := slices.Clone(leftOver)
		for _, id := range step.DependsOn {
			needs = append(needs, unitOf[id])
		}
		step.DependsOn = needs
		units = append(units, step)
	}
	for _, u := range e.units {
		if u.FollowUp {
			units = append(units, inputOf(&u))
		}
	}
	return withKnownDependencies(units)
}

// match gives each step the id of its unit. Steps are numbered by their place, which an edit can shift. So a
// step is first known by its title, then by its place, and else it is new.
func (e *planEdit) match(steps []record.UnitInput) map[string]string {
	unitOf := map[string]string{}
	free := slices.DeleteFunc(slices.Clone(e.units), func(u record.FanoutUnit) bool { return u.FollowUp })
	for _, same := range []func(record.UnitInput, record.FanoutUnit) bool{
		func(step record.UnitInput, u record.FanoutUnit) bool { return step.Title == u.Title },
		func(step record.UnitInput, u record.FanoutUnit) bool {
			return firstLine(step.Title) == firstLine(u.Title)
		},
		// A step with another title is other work, so a finished unit cannot stand for it.
		func(step record.UnitInput, u record.FanoutUnit) bool {
			return step.UnitID == u.UnitID && (!e.done[u.UnitID] || u.UnitID == wholeWork)
		},
	} {
		for _, step := range steps {
			i := slices.IndexFunc(free, func(u record.FanoutUnit) bool { return same(step, u) })
			if i >= 0 && unitOf[step.UnitID] == "" {
				unitOf[step.UnitID] = free[i].UnitID
				free = slices.Delete(free, i, i+1)
			}
		}
	}
	for _, step := range steps {
		if unitOf[step.UnitID] != "" {
			continue
		}
		id := step.UnitID
		if slices.Contains(e.usedIDs, id) {
			id = unusedID("step", e.usedIDs)
		}
		unitOf[step.UnitID] = id
		e.usedIDs = append(e.usedIDs, id)
	}
	return unitOf
}

func inputOf(u *record.FanoutUnit) record.UnitInput {
	return record.UnitInput{UnitID: u.UnitID, Title: u.Title, FileScope: u.Boundary.FileScope, DependsOn: u.DependsOn}
}

func withKnownDependencies(units []record.UnitInput) []record.UnitInput {
	isGone := func(id string) bool {
		return !slices.ContainsFunc(units, func(u record.UnitInput) bool { return u.UnitID == id })
	}
	for i := range units {
		units[i].DependsOn = slices.DeleteFunc(slices.Clone(units[i].DependsOn), isGone)
	}
	return units
}
