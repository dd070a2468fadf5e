package chat

import (
	"errors"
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
	"omh/runtime/core/memory"
	"omh/runtime/feature/chat/card"
	"omh/runtime/kit/env"
)

// ask stores the terms of what the gate withheld, and returns their code. The code is no
// secret: it only names the terms, and the same terms always get the same one.
func ask(w *env.Writer, sessionID string, p *record.PreparedCoding) (string, error) {
	request := &record.ApprovalRequest{SessionID: sessionID}
	for _, consent := range p.ActionGate.ActionRisk.Consent {
		request.Terms = append(request.Terms, gate.Terms(p.ActionGate, p.SelectedExecutorProfile, consent.Action))
	}
	return approvals.Ask(w, request)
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
	if memory.IsCode(code) && decision != vocab.ApprovalDecisionRevoked {
		reply, err := memory.Answer(w, code, decision == vocab.ApprovalDecisionGranted)
		return &record.SlashReply{Text: reply}, err
	}
	if !record.ID.Accepts(code) || !registry.ApprovalRequests.Has(w.Home, code) {
		return nil, errors.New("nothing has that code; type it as the card shows it")
	}
	request, err := registry.ApprovalRequests.Get(w.Home, code)
	if err != nil {
		return nil, err
	}
	if request.SessionID == "" {
		return answerSubject(w, code, request, decision)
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
		if _, err := approvals.Record(w, terms, decision); err != nil {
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

// answerSubject takes the answer to a question that no chat session asked.
func answerSubject(
	w *env.Writer, code string, request *record.ApprovalRequest, decision vocab.ApprovalDecision,
) (*record.SlashReply, error) {
	for _, terms := range request.Terms {
		if _, err := approvals.Record(w, terms, decision); err != nil {
			return nil, err
		}
	}
	c := &card.Card{Language: vocab.LanguageEn}
	c.Quote(request.Summary, vocab.PhraseRequest)
	c.Say("approval_"+vocab.Phrase(decision), "{code}", code)
	return &record.SlashReply{Text: c.Body(vocab.SourceHermes)}, nil
}
