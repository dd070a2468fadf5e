package approvals

import (
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// codeAlphabet leaves out the letters that are mistaken for digits.
const codeAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

// Ask stores a question, and returns the code that a person types after /omh approve. The code is no
// secret: it only names the question, and the same question always gets the same one.
func Ask(w *env.Writer, request *record.ApprovalRequest) (code string, err error) {
	data, err := codec.Encode(request)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(data)
	code = base32.NewEncoding(codeAlphabet).EncodeToString(sum[:])[:policy.ApprovalCodeChars]
	keep := func(stored *record.ApprovalRequest, exists bool) error {
		switch {
		case !exists:
			*stored = *request
			return nil
		case slices.Equal(stored.Terms, request.Terms):
			return store.Unchanged
		}
		return fmt.Errorf("the approval code %s stands for other work; reword the request", code)
	}
	_, _, err = registry.ApprovalRequests.Upsert(w.Store, code, store.Guard{}, keep)
	return code, err
}

// AnswerTo returns why a code's terms are not approved, or "" if they all are.
func AnswerTo(r *env.Reader, code string) (vocab.ApprovalRefusal, error) {
	request, err := registry.ApprovalRequests.Get(r.Home, code)
	if errors.Is(err, store.ErrNotFound) || err == nil && len(request.Terms) == 0 {
		return vocab.ApprovalRefusalApprovalAbsent, nil
	} else if err != nil {
		return "", err
	}
	for _, terms := range request.Terms {
		receipts, err := Of(r.Home, terms.RunID)
		if err != nil {
			return "", err
		}
		if _, refusal := Test(receipts, terms, r.Now); refusal != "" {
			return refusal, nil
		}
	}
	return "", nil
}

// Waiting reports whether a code names a question that is not approved. A chat session's question has no summary.
func Waiting(r *env.Reader, code string) (summary string, waits bool) {
	request, err := registry.ApprovalRequests.Get(r.Home, code)
	if err != nil {
		return "", false
	}
	refusal, _ := AnswerTo(r, code)
	return request.Summary, refusal != ""
}

// A Subject is something outside a chat session that needs a person's yes.
type Subject struct {
	// Work is the id of what is asked about, such as a goal. `omh runtime approvals --run` takes it.
	Work   string
	Action vocab.ApprovalAction
	// Content is all that the yes is about, such as a commit or a list of files. Other content needs a new yes.
	Content string
	// Summary is what the person is shown after their answer.
	Summary string
}

// Require reports whether a person has approved a subject within the last hour. If not, show them the code.
func Require(w *env.Writer, s Subject) (code string, granted bool, err error) {
	digest := codec.Digest(s.Content)
	terms := record.ApprovalTerms{
		RunID: record.Ref.Clean(s.Work), Owner: "omh", ApprovedAction: s.Action,
		ScopeClass: vocab.ApprovalScopeTool, ScopeRef: digest[:24], SafetyProfileRevision: digest,
	}
	code, err = Ask(w, &record.ApprovalRequest{Terms: []record.ApprovalTerms{terms}, Summary: s.Summary})
	if err != nil {
		return "", false, err
	}
	refusal, err := AnswerTo(&w.Reader, code)
	return code, err == nil && refusal == "", err
}
