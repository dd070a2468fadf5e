// Package approvals keeps a person's answers to confirmations, and says whether one covers a request.
// No command may call Record: an agent that typed it would be approving itself. Only /omh approve does.
package approvals

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/chain"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// ErrNothingToRevoke means that the latest answer to the question is not a yes.
var ErrNothingToRevoke = errors.New("there is no approval to revoke")

// Key names the ledger of some work. A chat session's id can hold characters that a file name cannot.
func Key(work string) string { return codec.Digest(record.Ref.Clean(work))[:24] }

// QuestionID names what is asked. It leaves out the revision, so that a new answer replaces the old.
func QuestionID(t record.ApprovalTerms) string {
	question := []string{record.Ref.Clean(t.RunID), t.Owner, string(t.ApprovedAction), string(t.ScopeClass), t.ScopeRef}
	return "approval-" + codec.Digest(strings.Join(question, "\x00"))[:24]
}

// Link returns a receipt's place in the chain of its question.
func Link(r *record.ApprovalReceipt) chain.Link {
	return chain.Link{ID: r.ReceiptID, Subject: QuestionID(r.ApprovalTerms), Supersedes: r.SupersedesReceiptRef}
}

// Of returns the answers given for some work, oldest first.
func Of(home store.Reader, work string) ([]*record.ApprovalReceipt, error) {
	receipts, faults := registry.ApprovalReceipts.All(home, Key(work))
	for _, fault := range faults {
		// A line that is whole but invalid, unlike a fragment, may have been a revocation.
		if _, whole := errors.AsType[codec.Problems](fault); whole {
			return nil, fmt.Errorf("%w; delete that file and ask again", fault)
		}
	}
	return receipts, store.Unreadable(faults)
}

// Record stores an answer and returns its receipt. The same answer again, while it is live, returns the
// same receipt.
func Record(
	w *env.Writer, terms record.ApprovalTerms, decision vocab.ApprovalDecision,
) (*record.ApprovalReceipt, error) {
	receipt := &record.ApprovalReceipt{
		ReceiptID: "receipt-" + codec.RandomHex(16), ApprovalID: QuestionID(terms),
		ApprovalTerms: terms, Decision: decision, DecidedAt: w.Stamp(),
	}
	// Admit, unlike a store, never shortens text: a shortened scope would be another scope.
	if err := codec.Admit(receipt); err != nil {
		return nil, fmt.Errorf("the answer was not stored: %w", err)
	}
	extend := func(history []*record.ApprovalReceipt) ([]*record.ApprovalReceipt, error) {
		last := chain.Head(history, Link, receipt.ApprovalID)
		granted := last != nil && last.Decision == vocab.ApprovalDecisionGranted
		repeated := last != nil && last.Decision == decision && last.ApprovalTerms == receipt.ApprovalTerms
		switch {
		case repeated && live(last, w.Now):
			receipt = last
			return nil, nil
		case decision == vocab.ApprovalDecisionRevoked && !granted:
			return nil, ErrNothingToRevoke
		case last != nil:
			receipt.SupersedesReceiptRef = last.ReceiptID
		}
		return []*record.ApprovalReceipt{receipt}, nil
	}
	if err := registry.ApprovalReceipts.Extend(w.Store, Key(terms.RunID), extend); err != nil {
		return nil, err
	}
	return receipt, nil
}

func live(r *record.ApprovalReceipt, now time.Time) bool {
	return r.DecidedAt.Fresh(now, policy.ApprovalLifetime)
}

func superseded(receipts []*record.ApprovalReceipt, r *record.ApprovalReceipt) bool {
	return chain.Head(receipts, Link, Link(r).Subject) != r
}

// Test returns the live approval that names exactly these terms, or else why there is none.
// The receipts, oldest first, come from Of.
func Test(
	receipts []*record.ApprovalReceipt, terms record.ApprovalTerms, now time.Time,
) (*record.ApprovalReceipt, vocab.ApprovalRefusal) {
	terms.RunID = record.Ref.Clean(terms.RunID)
	last := chain.Head(receipts, Link, QuestionID(terms))
	grants := func(r *record.ApprovalReceipt) bool {
		return r.ApprovalTerms == terms && r.Decision == vocab.ApprovalDecisionGranted
	}
	switch {
	case last == nil:
		return nil, nearest(receipts, terms, now)
	case last.Decision == vocab.ApprovalDecisionDenied:
		return nil, vocab.ApprovalRefusalApprovalDenied
	case last.Decision == vocab.ApprovalDecisionRevoked:
		return nil, vocab.ApprovalRefusalApprovalRevoked
	case grants(last) && live(last, now):
		return last, ""
	case grants(last):
		return nil, vocab.ApprovalRefusalApprovalExpired
	case slices.ContainsFunc(receipts, grants):
		return nil, vocab.ApprovalRefusalApprovalSuperseded
	}
	return nil, vocab.ApprovalRefusalSafetyRevisionNotApproved
}

// Lapse returns why one receipt among the others approves nothing now, or "" if it does.
func Lapse(receipts []*record.ApprovalReceipt, r *record.ApprovalReceipt, now time.Time) vocab.ApprovalRefusal {
	if superseded(receipts, r) {
		return vocab.ApprovalRefusalApprovalSuperseded
	}
	_, refusal := Test(receipts, r.ApprovalTerms, now)
	return refusal
}

// nearest names the first term in which the most similar live approval differs.
func nearest(receipts []*record.ApprovalReceipt, terms record.ApprovalTerms, now time.Time) vocab.ApprovalRefusal {
	var fewest []vocab.ApprovalRefusal
	for _, r := range receipts {
		if r.Decision != vocab.ApprovalDecisionGranted || !live(r, now) || superseded(receipts, r) {
			continue
		}
		if found := differences(r.ApprovalTerms, terms); fewest == nil || len(found) < len(fewest) {
			fewest = found
		}
	}
	if len(fewest) == 0 {
		return vocab.ApprovalRefusalApprovalAbsent
	}
	return fewest[0]
}

func differences(a, b record.ApprovalTerms) (found []vocab.ApprovalRefusal) {
	if a.RunID != b.RunID {
		found = append(found, vocab.ApprovalRefusalRunNotApproved)
	}
	if a.Owner != b.Owner {
		found = append(found, vocab.ApprovalRefusalOwnerNotApproved)
	}
	if a.ApprovedAction != b.ApprovedAction {
		found = append(found, vocab.ApprovalRefusalActionNotApproved)
	}
	if a.ScopeClass != b.ScopeClass || a.ScopeRef != b.ScopeRef {
		found = append(found, vocab.ApprovalRefusalScopeNotApproved)
	}
	return found
}
