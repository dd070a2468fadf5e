// Package steps puts the steps of a procedure in order. A harness gives a run its steps, a playbook gives
// a goal its steps, and a kind of work gives a work card its stages. All are rows of catalog.Procedures.
//
// The package stores nothing. Each caller knows its own evidence, and says which steps are done.
package steps

import (
	"errors"
	"fmt"
	"strings"

	"omh/generated/catalog"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// ErrOutOfOrder means that a step was reported while an earlier one has no evidence.
var ErrOutOfOrder = errors.New("out of order")

// A List is the steps of one procedure, in order.
type List []record.ProcedureStep

// OfHarness returns the steps of a harness, or nil if there is no such harness.
func OfHarness(name string) List { return of(vocab.ProcedureKindHarness, name) }

// OfPlaybook returns the steps of a playbook, or nil if there is no such playbook.
func OfPlaybook(id string) List { return of(vocab.ProcedureKindPlaybook, id) }

// OfWork returns the stages of a kind of work card.
func OfWork(kind vocab.WorkKind) List { return of(vocab.ProcedureKindWork, string(kind)) }

func of(kind vocab.ProcedureKind, name string) List {
	for i := range catalog.Procedures {
		if p := &catalog.Procedures[i]; p.Kind == kind && p.Name == name {
			return p.Steps
		}
	}
	return nil
}

// Names returns the names of the steps.
func (l List) Names() []string {
	names := make([]string, len(l))
	for i, step := range l {
		names[i] = step.Name
	}
	return names
}

// Find returns the step of that name, in any letter case, or nil.
func (l List) Find(name string) *record.ProcedureStep {
	for i := range l {
		if strings.EqualFold(l[i].Name, name) {
			return &l[i]
		}
	}
	return nil
}

// Next returns the first step that is not done, or nil when all are.
func (l List) Next(done func(record.ProcedureStep) bool) *record.ProcedureStep {
	for i := range l {
		if !done(l[i]) {
			return &l[i]
		}
	}
	return nil
}

// Admit returns nil if a step may be recorded: it exists, and every step before it is done.
// A step that is done may be recorded again.
func (l List) Admit(name string, done func(record.ProcedureStep) bool) error {
	wanted := l.Find(name)
	if wanted == nil {
		return fmt.Errorf("there is no step %s; the steps are %s%s",
			codec.Quote(name), codec.Join(l.Names()), codec.DidYouMean(name, l.Names()))
	}
	for _, step := range l {
		if step.Name == wanted.Name {
			break
		}
		if !done(step) {
			return fmt.Errorf("%s is %w; record %s first", wanted.Name, ErrOutOfOrder, step.Name)
		}
	}
	return nil
}
