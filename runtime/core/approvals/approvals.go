// Package approvals keeps a person's answers to confirmations, and says whether one covers a
// request. No operator command may call Mint: whoever typed it would be approving themselves.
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

// Of returns the answers given for a run or chat session, oldest first.
func Of(home store.Reader, work string) ([]*record.ApprovalReceipt, error) {
	receipts, faults := registry.ApprovalReceipts.All(home, Key(work))
	for _, fault := range faults {
		if _, whole := errors.AsType[codec.Problems](fault); whole { // unlike a fragment, it may have been a revocation
			return nil, fmt.Errorf("%w; delete that file and ask again", fault)
		}
	}
	return receipts, store.Unreadable(faults)
}

// Mint stores an answer and returns its receipt. The same answer again, while it is live,
// returns the same receipt. A failure is also noted in the sidecar.
func Mint(w *env.Writer, terms record.ApprovalTerms, decision vocab.ApprovalDecision) (*record.ApprovalReceipt, error) {
	receipt := &record.ApprovalReceipt{
		ReceiptID: "receipt-" + codec.RandomHex(16), ApprovalID: QuestionID(terms), ApprovalTerms: terms, Decision: decision, DecidedAt: w.Stamp(),
	}
	// Admit, unlike a store, never clips: a shortened scope would be another scope.
	err := codec.Admit(receipt)
	if err == nil {
		err = registry.ApprovalReceipts.Extend(w.Store, Key(terms.RunID), func(history []*record.ApprovalReceipt) ([]*record.ApprovalReceipt, error) {
			head := chain.Head(history, Link, receipt.ApprovalID)
			switch {
			case head != nil && head.Decision == decision && head.ApprovalTerms == receipt.ApprovalTerms && live(head, w.Now):
				receipt = head
				return nil, nil
			case decision == vocab.ApprovalDecisionRevoked && (head == nil || head.Decision != vocab.ApprovalDecisionGranted):
				return nil, ErrNothingToRevoke
			case head != nil:
				receipt.SupersedesReceiptRef = head.ReceiptID
			}
			return []*record.ApprovalReceipt{receipt}, nil
		})
	}
	if errors.Is(err, ErrNothingToRevoke) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("the answer was not stored: %w", chain.Failed(w.Store, registry.ApprovalMintFailures, w.Now, terms.RunID, err))
	}
	return receipt, nil
}

func live(r *record.ApprovalReceipt, now time.Time) bool {
	return r.DecidedAt.Fresh(now, policy.ApprovalLifetime)
}

// Test returns the live approval that names exactly these terms, or else why there is none.
// The receipts, oldest first, come from Of.
func Test(receipts []*record.ApprovalReceipt, terms record.ApprovalTerms, now time.Time) (*record.ApprovalReceipt, vocab.ApprovalRefusal) {
	terms.RunID = record.Ref.Clean(terms.RunID)
	head := chain.Head(receipts, Link, QuestionID(terms))
	switch {
	case head == nil:
		return nil, nearest(receipts, terms, now)
	case head.Decision == vocab.ApprovalDecisionDenied:
		return nil, vocab.ApprovalRefusalApprovalDenied
	case head.Decision == vocab.ApprovalDecisionRevoked:
		return nil, vocab.ApprovalRefusalApprovalRevoked
	case head.ApprovalTerms == terms && live(head, now):
		return head, ""
	case head.ApprovalTerms == terms:
		return nil, vocab.ApprovalRefusalApprovalExpired
	case slices.ContainsFunc(receipts, func(r *record.ApprovalReceipt) bool {
		return r.ApprovalTerms == terms && r.Decision == vocab.ApprovalDecisionGranted
	}):
		return nil, vocab.ApprovalRefusalApprovalSuperseded
	}
	return nil, vocab.ApprovalRefusalSafetyRevisionNotApproved
}

// Lapse returns why one receipt among the others approves nothing now, or "" if it does.
func Lapse(receipts []*record.ApprovalReceipt, r *record.ApprovalReceipt, now time.Time) vocab.ApprovalRefusal {
	if chain.Head(receipts, Link, Link(r).Subject) != r {
		return vocab.ApprovalRefusalApprovalSuperseded
	}
	_, refusal := Test(receipts, r.ApprovalTerms, now)
	return refusal
}

// nearest names the first dimension in which the most similar live approval differs.
func nearest(receipts []*record.ApprovalReceipt, t record.ApprovalTerms, now time.Time) vocab.ApprovalRefusal {
	var fewest []vocab.ApprovalRefusal
	for _, r := range receipts {
		if r.Decision != vocab.ApprovalDecisionGranted || !live(r, now) || chain.Head(receipts, Link, Link(r).Subject) != r {
			continue
		}
		var differences []vocab.ApprovalRefusal
		note := func(differs bool, refusal vocab.ApprovalRefusal) {
			if differs {
				differences = append(differences, refusal)
			}
		}
		note(r.RunID != t.RunID, vocab.ApprovalRefusalRunNotApproved)
		note(r.Owner != t.Owner, vocab.ApprovalRefusalOwnerNotApproved)
		note(r.ApprovedAction != t.ApprovedAction, vocab.ApprovalRefusalActionNotApproved)
		note(r.ScopeClass != t.ScopeClass || r.ScopeRef != t.ScopeRef, vocab.ApprovalRefusalScopeNotApproved)
		if fewest == nil || len(differences) < len(fewest) {
			fewest = differences
		}
	}
	return append(fewest, vocab.ApprovalRefusalApprovalAbsent)[0]
}
