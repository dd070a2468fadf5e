package chat

import (
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/gate"
	"omh/runtime/feature/chat/card"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// codeAlphabet leaves out the letters that are mistaken for digits.
const codeAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

// ask stores the terms of what the gate withheld, and returns their code. The code is no
// secret: it only names the terms, and the same terms always get the same one.
func ask(w *env.Writer, sessionID string, p *record.PreparedCoding) (string, error) {
	request := &record.ApprovalRequest{SessionID: sessionID}
	for _, consent := range p.ActionGate.ActionRisk.Consent {
		request.Terms = append(request.Terms, gate.Terms(p.ActionGate, p.SelectedExecutorProfile, consent.Action))
	}
	data, err := codec.Encode(request)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(data)
	code := base32.NewEncoding(codeAlphabet).EncodeToString(sum[:])[:policy.ApprovalCodeChars]
	_, _, err = registry.ApprovalRequests.Upsert(w.Store, code, store.Guard{}, func(stored *record.ApprovalRequest, exists bool) error {
		switch {
		case !exists:
			*stored = *request
			return nil
		case slices.Equal(stored.Terms, request.Terms):
			return store.Unchanged
		}
		return fmt.Errorf("the approval code %s stands for other work; reword the request", code)
	})
	return code, err
}

// answerTo returns why a code's terms are not approved, or "" if they all are.
func answerTo(r *env.Reader, code string) (vocab.ApprovalRefusal, error) {
	request, err := registry.ApprovalRequests.Get(r.Home, code)
	if errors.Is(err, store.ErrNotFound) {
		return vocab.ApprovalRefusalApprovalAbsent, nil
	} else if err != nil {
		return "", err
	}
	receipts, err := approvals.Of(r.Home, request.SessionID)
	if err != nil {
		return "", err
	}
	for _, terms := range request.Terms {
		if _, refusal := approvals.Test(receipts, terms, r.Now); refusal != "" {
			return refusal, nil
		}
	}
	return "", nil
}

// sayTerms lists every file, so that nothing is approved unseen.
func sayTerms(c *card.Card, s *record.WrapperSession) {
	c.Quote(strings.Join(s.Task.TargetPaths, "\n"), vocab.PhraseApprovalTerms,
		"{executor}", executorName(c, s.SelectedExecutorProfile), "{count}", strconv.Itoa(len(s.Task.TargetPaths)),
		"{minutes}", strconv.Itoa(int(policy.ApprovalLifetime.Minutes())))
}

// SlashOMHApprove implements op.ChatHandler. Nothing else grants an approval, and only a typed command reaches it.
func (Area) SlashOMHApprove(w *env.Writer, args *op.SlashOMHApproveArgs) (*record.SlashReply, error) {
	return answer(w, args.Code, vocab.ApprovalDecisionGranted)
}

// SlashOMHDeny implements op.ChatHandler.
func (Area) SlashOMHDeny(w *env.Writer, args *op.SlashOMHDenyArgs) (*record.SlashReply, error) {
	return answer(w, args.Code, vocab.ApprovalDecisionDenied)
}

// SlashOMHRevoke implements op.ChatHandler.
func (Area) SlashOMHRevoke(w *env.Writer, args *op.SlashOMHRevokeArgs) (*record.SlashReply, error) {
	return answer(w, args.Code, vocab.ApprovalDecisionRevoked)
}

func answer(w *env.Writer, typed string, decision vocab.ApprovalDecision) (*record.SlashReply, error) {
	// A wrong code is neither repeated nor corrected: a suggestion could lead to approving other work.
	code := strings.ToLower(strings.Trim(typed, "`*.,"))
	if !record.ID.Accepts(code) || !registry.ApprovalRequests.Has(w.Home, code) {
		return nil, errors.New("nothing has that code; type it as the card shows it")
	}
	request, err := registry.ApprovalRequests.Get(w.Home, code)
	if err != nil {
		return nil, err
	}
	s, err := registry.WrapperSessions.Get(w.Home, request.SessionID)
	if err != nil {
		return nil, err
	}
	granting := decision == vocab.ApprovalDecisionGranted
	if granting && !stillAsks(s, code, request.Terms) {
		return nil, errors.New("that work was cancelled or has changed; ask for its card again")
	}
	for _, terms := range request.Terms {
		if _, err := approvals.Mint(w, terms, decision); err != nil {
			return nil, err
		}
	}
	// The terms are repeated here because the card came through a model, and this reply does not.
	c := &card.Card{Language: s.Language}
	if granting {
		sayTerms(c, s)
	}
	c.Say("approval_"+vocab.Phrase(decision), "{code}", code)
	return &record.SlashReply{Text: c.Body(s.Source)}, nil
}

// stillAsks reports whether a code stands for a session's work as it is now.
func stillAsks(s *record.WrapperSession, code string, terms []record.ApprovalTerms) bool {
	moved := slices.ContainsFunc(terms, func(t record.ApprovalTerms) bool { return t.Owner != string(s.SelectedExecutorProfile) })
	return s.ApprovalCode == code && !moved && (s.Status == vocab.SessionStatusApprovalRequired || isPrepared(s.Status))
}
