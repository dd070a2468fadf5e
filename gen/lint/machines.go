package lint

import (
	"slices"

	"omh/gen/ir"
)

func (l *linter) machines() {
	for _, m := range l.spec.Machines {
		reached := closure(m, []string{m.Initial}, func(from, to string) (string, string) { return from, to })
		ending := closure(m, m.Final, func(from, to string) (string, string) { return to, from })
		for _, state := range m.States.Members {
			leaves := slices.ContainsFunc(m.Transitions, func(t ir.Transition) bool {
				return t.To != state.Name && slices.Contains(t.From, state.Name)
			})
			switch {
			case !reached[state.Name]:
				l.errs.Add(m.Pos, "no path leads from %s to the state %s; add a transition to it, or remove it from %s",
					m.Initial, state.Name, m.States.Name)
			case !ending[state.Name] && (!leaves || len(m.Final) > 0):
				l.errs.Add(m.Pos, "the state %s is a dead end; add a transition out of it, or list it under final",
					state.Name)
			}
		}
	}
}

// closure returns the states that the transitions lead to from some others, each taken in the direction that
// edge gives it.
func closure(m *ir.Machine, start []string, edge func(from, to string) (tail, head string)) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if found[queue[0]] {
			continue
		}
		found[queue[0]] = true
		for _, t := range m.Transitions {
			for _, from := range t.From {
				if tail, head := edge(from, t.To); tail == queue[0] {
					queue = append(queue, head)
				}
			}
		}
	}
	return found
}
