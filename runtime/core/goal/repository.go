package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// locate returns the repository around dir and the top of its working tree. Both are empty outside git.
func locate(dir string) (repository, workspace string) {
	repo, err := git.Discover(dir)
	if err != nil {
		return "", ""
	}
	return record.Path.Clean(repo.CommonDir), repo.Root
}

// Cards returns the goals to show where the caller is, in brief and in the order of their ids. In a repository those
// are its own, and the goals that belong to none or to one that is gone. Outside git, or with all, it is every goal.
// The second result names the goals that cannot be read.
func Cards(r *env.Reader, all bool) ([]record.GoalCard, []string) {
	entries, faults := readIndex(r.Home)
	here, _ := locate(r.Dir)
	shown := map[string]bool{here: true, "": true} // by repository
	judge := newAssessor(r)
	cards := make([]record.GoalCard, 0, len(entries))
	for _, e := range entries {
		if _, known := shown[e.repository]; !known {
			shown[e.repository] = all || here == "" || !disk.Exists(e.repository)
		}
		switch {
		case !shown[e.repository]:
		case !e.restsOnWorld:
			cards = append(cards, e.GoalCard)
		default:
			if g, err := Get(r, e.GoalID); err == nil { // it was read a moment ago, or has not changed since it was
				cards = append(cards, judge.assess(g).Card())
			}
		}
	}
	return cards, store.Messages(faults)
}

// ofRepository returns the goals of the caller's repository. One that cannot be read could not be used either.
func ofRepository(r *env.Reader) (all, open []entry) {
	entries, _ := readIndex(r.Home)
	here, _ := locate(r.Dir)
	all = slices.DeleteFunc(entries, func(e entry) bool { return e.repository != here })
	return all, slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return Ended(e.Status) })
}

// Open returns the open goals of the caller's repository.
func Open(r *env.Reader) (goals []*record.Goal) {
	_, open := ofRepository(r)
	for _, e := range open {
		if g, err := Get(r, e.GoalID); err == nil {
			goals = append(goals, g)
		}
	}
	return goals
}

// Resolve returns id if the caller gave one, and else the id of the only open goal of the caller's repository.
func Resolve(r *env.Reader, id string) (string, error) { return resolve(r, id, false) }

// ResolveForReading is Resolve, except that with no goal open it takes the repository's latest.
func ResolveForReading(r *env.Reader, id string) (string, error) { return resolve(r, id, true) }

// ResolveForLanding is Resolve, except that other open goals are not in the way of the one that changed last,
// if only that is ready to land.
func ResolveForLanding(r *env.Reader, id string) (string, error) {
	if only, err := Resolve(r, id); err == nil {
		return only, nil
	}
	var latest codec.Time
	var ready []*record.Goal
	for _, g := range Open(r) {
		latest = max(latest, g.UpdatedAt)
		if Assess(r, g).Steps()[0].Action == vocab.GoalActionLandGoal {
			ready = append(ready, g)
		}
	}
	if len(ready) == 1 && ready[0].UpdatedAt == latest {
		return ready[0].GoalID, nil
	}
	return Resolve(r, id)
}

// Flag returns " --goal <id>", or "" if a command that resolves its goal in that way needs no id to find it.
func Flag(r *env.Reader, id string, resolve func(*env.Reader, string) (string, error)) string {
	if meant, err := resolve(r, ""); err == nil && meant == id {
		return ""
	}
	return " --goal " + id
}

func resolve(r *env.Reader, id string, orLatest bool) (string, error) {
	if id != "" {
		return id, nil
	}
	goals, open := ofRepository(r)
	switch {
	case len(open) == 1:
		return open[0].GoalID, nil
	case len(open) > 1:
		return "", fmt.Errorf("%d goals are open here; choose one with --goal: %s", len(open), listTitles(open))
	case orLatest && len(goals) > 0:
		return slices.MaxFunc(goals, byUpdate).GoalID, nil
	}
	return "", errors.New("no goal is open here; start one with " + HowToStart +
		", or name one with --goal (`omh goal board --all` lists them)")
}

func byUpdate(a, b entry) int { return cmp.Compare(a.UpdatedAt, b.UpdatedAt) }

// listTitles names the few goals that changed last.
func listTitles(goals []entry) string {
	const shown = 5
	slices.SortStableFunc(goals, func(a, b entry) int { return byUpdate(b, a) })
	var names []string
	for _, g := range goals[:min(len(goals), shown)] {
		names = append(names, fmt.Sprintf("%s (%s)", g.GoalID, shorten(g.Title)))
	}
	return strings.Join(names, ", ")
}

// Unfinished returns the open goal of the caller's repository that changed last, or nil. It is cheap enough for
// every turn: it reads two small files and starts no process, so it takes each check's result as still current.
func Unfinished(r *env.Reader) *record.GoalBrief {
	here, _ := locate(r.Dir)
	open, err := registry.OpenGoals.GetOrDefault(r.Home, openGoalsKey(here))
	if err != nil {
		return nil
	}
	for _, id := range slices.Backward(open.GoalIDs) {
		if g, err := Get(r, id); err == nil && !Ended(g.Status) && g.Repository == here {
			a := newAssessment(g, nil, alwaysCurrent)
			a.running = isRunning(r.Home, g)
			brief := a.brief()
			if len(open.GoalIDs) == 1 && hasUnlandedWork(g) {
				brief.NextCommand = WithoutID(brief.NextCommand, id)
			}
			return brief
		}
	}
	return nil
}

// WithoutID shortens a step's command for the only open goal. `omh verify accept` keeps the id, since without one it
// is about the checkout first.
func WithoutID(command, id string) string {
	if !strings.HasPrefix(command, "omh goal ") {
		return command
	}
	return strings.Replace(command, " --goal "+id, "", 1)
}

func openGoalsKey(repository string) string {
	if repository == "" {
		return "outside-git"
	}
	return codec.Digest(repository)[:24]
}

// updateOpenGoals moves a goal to the end of its repository's list, or takes it off once it has ended.
func updateOpenGoals(w store.Writer, g *record.Goal) error {
	place := func(open *record.OpenGoals, _ bool) error {
		ids := slices.DeleteFunc(slices.Clone(open.GoalIDs), func(id string) bool { return id == g.GoalID })
		if !Ended(g.Status) {
			ids = append(ids, g.GoalID)
		}
		if slices.Equal(ids, open.GoalIDs) {
			return store.Unchanged
		}
		open.GoalIDs = ids
		return nil
	}
	key := openGoalsKey(g.Repository)
	_, _, err := registry.OpenGoals.Upsert(w, key, store.Guard{}, place)
	if _, damaged := errors.AsType[*store.Fault](err); damaged && registry.OpenGoals.Delete(w, key) == nil {
		// The list only points at goals, and each returns to it at its next change.
		_, _, err = registry.OpenGoals.Upsert(w, key, store.Guard{}, place)
	}
	return err
}
