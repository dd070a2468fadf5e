// Package chain follows and checks ledgers in which nothing is rewritten: a record names the earlier
// record of the same subject that it supersedes.
package chain

import (
	"fmt"
	"slices"
)

// A Link is a record's place in a chain. The records of one subject form a line, each superseding the one before.
type Link struct{ ID, Subject, Supersedes string }

// Head returns the latest record of a subject, or nil.
func Head[T any](history []*T, link func(*T) Link, subject string) *T {
	for _, value := range slices.Backward(history) {
		if link(value).Subject == subject {
			return value
		}
	}
	return nil
}

// A Walk checks the links of one ledger, oldest first.
type Walk struct {
	subjects map[string]string // by id
	heads    map[string]string // by subject
}

// Add takes the next link, and says what is wrong with it.
func (w *Walk) Add(l Link) error {
	if w.heads == nil {
		w.subjects, w.heads = map[string]string{}, map[string]string{}
	}
	_, repeated := w.subjects[l.ID]
	subject, known := w.subjects[l.Supersedes]
	head := w.heads[l.Subject]
	w.subjects[l.ID] = l.Subject
	w.heads[l.Subject] = l.ID
	switch {
	case repeated:
		return fmt.Errorf("the id %s is used twice", l.ID)
	case l.Supersedes == head:
		return nil
	case l.Supersedes == l.ID:
		return fmt.Errorf("%s supersedes itself", l.ID)
	case l.Supersedes != "" && (!known || subject != l.Subject):
		return fmt.Errorf("%s supersedes %s, which is not an earlier record of the same thing", l.ID, l.Supersedes)
	}
	return fmt.Errorf("%s forks its chain: it should supersede %s", l.ID, head)
}
