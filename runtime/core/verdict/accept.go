package verdict

import (
	"errors"
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// Accept records that a person accepts the open findings of the tree around dir. The caller must make sure that a
// person asked. It refuses while the checks have not passed, as the findings are not known before.
func Accept(w *env.Writer, dir string, base Base) (*record.VerifyAcceptance, error) {
	e, err := loadNow(&w.Reader, dir)
	if err != nil {
		return nil, err
	}
	if err := checkBase(e.r, e.now.Place, base); err != nil {
		return nil, err
	}
	status, review, err := e.judge(base)
	if err != nil {
		return nil, err
	}
	if status.State == vocab.VerifyStateNone {
		return nil, errors.New("there is nothing to accept; run `omh verify run` first")
	}
	if review == nil {
		return nil, fmt.Errorf("the state is %s, and only checks that pass can be reviewed: %s. %s",
			status.State, status.Reason, status.NextAction)
	}
	open := review.outcome().open
	acceptance := &record.VerifyAcceptance{Summary: "Nothing needs review.", Findings: abridge(open)}
	if len(open) > 0 {
		acceptance.Summary = "Accepted " + count(len(open), "finding") + "."
	}
	var ids []string
	for _, f := range open {
		ids = append(append(ids, f.ID), f.Covers...)
	}
	if err := e.addAcceptances(w, ids); err != nil {
		return nil, err
	}
	if err := review.pin(w); err != nil {
		return nil, err
	}
	status, _, err = e.judge(base)
	if err != nil {
		return nil, err
	}
	acceptance.Status, acceptance.NextAction = status, status.NextAction
	return acceptance, nil
}

func (e *evidence) addAcceptances(w *env.Writer, findings []string) error {
	return e.update(w, func(stored *record.TreeResults) error {
		stored.AcceptedFindings = addNew(stored.AcceptedFindings, findings)
		return nil
	})
}

// addNew appends the ids that a list lacks. It forgets the oldest past the limit, but none of those given.
func addNew(list, ids []string) []string {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	older := filter(list, func(id string) bool {
		_, found := slices.BinarySearch(ids, id)
		return !found
	})
	return newest(append(older, ids...), max(len(ids), policy.KeptAcceptances))
}
