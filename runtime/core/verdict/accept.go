package verdict

import (
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/env"
)

// Accept records that a person accepts the open findings of the tree around dir. The caller must make sure that a
// person asked. In a project with no checks at all, the person accepts the files as they are.
// It refuses while the checks have not passed, as the findings are not known before.
func Accept(w *env.Writer, dir string, base Base) (*record.VerifyAcceptance, error) {
	e, err := loadNow(&w.Reader, dir)
	if err != nil {
		return nil, err
	}
	if err := e.now.CheckRevision(e.r, base.Revision); err != nil {
		return nil, err
	}
	status, review, err := e.judge(base)
	if err != nil {
		return nil, err
	}
	acceptance := &record.VerifyAcceptance{Summary: "Nothing needs review."}
	var ids []string
	switch {
	case review != nil:
		open := review.outcome().open
		for _, f := range open {
			ids = append(append(ids, f.ID), f.Covers...)
		}
		acceptance.Findings = abridge(open)
		if len(open) > 0 {
			acceptance.Summary = "Accepted " + count(len(open), "finding") + "."
		}
	case e.hasNoChecks(status):
		acceptance.Unchecked = true
		acceptance.Summary = "Accepted these files, which no check covers."
	default:
		return nil, fmt.Errorf("the state is %s, and only checks that pass can be reviewed: %s. %s",
			status.State, status.Reason, status.NextAction)
	}
	if err := e.addAcceptances(w, ids, []string{e.now.Fingerprint}); err != nil {
		return nil, err
	}
	if review != nil {
		if err := review.pin(w); err != nil {
			return nil, err
		}
	}
	status, _, err = e.judge(base)
	if err != nil {
		return nil, err
	}
	acceptance.Status, acceptance.NextAction = status, status.NextAction
	return acceptance, nil
}

func (e *evidence) hasNoChecks(status *record.VerifyStatus) bool {
	if e.now.Fingerprint == "" || status.State == vocab.VerifyStateFailed {
		return false
	}
	return status.NoTests || len(e.required) == 0 && len(detectChecks(e.now.Place).List) == 0
}

func (e *evidence) addAcceptances(w *env.Writer, findings, versions []string) error {
	return e.update(w, func(stored *record.TreeResults) error {
		stored.AcceptedFindings = addNew(stored.AcceptedFindings, findings)
		stored.AcceptedVersions = addNew(stored.AcceptedVersions, versions)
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

// IsAccepted reports whether a person ran [Accept] on exactly these files.
func IsAccepted(r *env.Reader, now *workspace.Version) bool {
	stored, err := registry.VerificationResults.GetOrDefault(r.Home, now.Key())
	return err == nil && slices.Contains(stored.AcceptedVersions, now.Fingerprint)
}
