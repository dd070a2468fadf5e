// Package machine interprets the transition tables of the spec.
package machine

import (
	"fmt"
	"slices"
	"strings"
)

// A Machine has states S and events E, both of them vocabularies.
type Machine[S, E ~string] struct {
	Noun        string // what messages call the thing that has the state
	Initial     S
	Final       []S
	Transitions []Transition[S, E]
}

// A Transition leads from any of some states, on one event, to one state.
type Transition[S, E ~string] struct {
	From []S
	On   E
	To   S
}

// Next returns the state that the event leads to, or an error that names the events allowed instead.
func (m *Machine[S, E]) Next(from S, on E) (S, error) {
	var allowed []string
	for _, t := range m.Transitions {
		if !slices.Contains(t.From, from) {
			continue
		}
		if t.On == on {
			return t.To, nil
		}
		allowed = append(allowed, string(t.On))
	}
	if len(allowed) == 0 {
		return from, fmt.Errorf("the %s is %s, which is final", m.Noun, from)
	}
	return from, fmt.Errorf("the %s is %s, which does not allow %s; it allows: %s",
		m.Noun, from, on, strings.Join(allowed, ", "))
}

// Events lists what Next accepts in a state, in the order of the table.
func (m *Machine[S, E]) Events(from S) []E {
	var events []E
	for _, t := range m.Transitions {
		if slices.Contains(t.From, from) {
			events = append(events, t.On)
		}
	}
	return events
}

// IsFinal reports whether work in this state is over.
func (m *Machine[S, E]) IsFinal(state S) bool { return slices.Contains(m.Final, state) }
