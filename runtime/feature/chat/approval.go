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
	hostturn "omh/runtime/core/turn"
	"omh/runtime/feature/chat/card"
	"omh/runtime/kit/env"
)

// askApproval stores the terms of what the gate withheld, and returns their code.
func askApproval(w *env.Writer, sessionID string, p *record.PreparedCoding) (string, error) {
	question := &record.ApprovalRequest{SessionID: sessionID}
	for _, consent := range p.ActionGate.ActionRisk.Consent {
		question.Terms = append(question.Terms, gate.Terms(p.ActionGate, p.SelectedExecutorProfile, consent.Action))
	}
	code, err := approvals.Ask(w, question)
	if err == nil && w.Surface == env.Plugin {
		_ = hostturn.Proposed(w, code) // the card has the code too
	}
	return code, err
}

// sayTerms lists every file, so that nothing is approved unseen.
func sayTerms(c *card.Card, s *record.WrapperSession) {
	c.Quote(strings.Join(s.Task.TargetPaths, "\n"), vocab.PhraseApprovalTerms,
		"{executor}", executorName(c, s.SelectedExecutorProfile),
		"{count}", strconv.Itoa(len(s.Task.TargetPaths)),
		"{minutes}", strconv.Itoa(int(policy.ApprovalLifetime.Minutes())))
}

// SlashOMHApprove implements op.ChatHandler. Nothing else grants an approval, and only a typed command reaches it.
func (Area) SlashOMHApprove(w *env.Writer, args *op.SlashOMHApproveArgs) (*record.SlashReply, error) {
	return answer(w, args.Code, vocab.ApprovalDecisionGranted, vocab.PhraseApprovalGranted)
}

// SlashOMHDeny implements op.ChatHandler.
func (Area) SlashOMHDeny(w *env.Writer, args *op.SlashOMHDenyArgs) (*record.SlashReply, error) {
	return answer(w, args.Code, vocab.ApprovalDecisionDenied, vocab.PhraseApprovalDenied)
}

// SlashOMHRevoke implements op.ChatHandler.
func (Area) SlashOMHRevoke(w *env.Writer, args *op.SlashOMHRevokeArgs) (*record.SlashReply, error) {
	return answer(w, args.Code, vocab.ApprovalDecisionRevoked, vocab.PhraseApprovalRevoked)
}

func answer(
	w *env.Writer, typed string, decision vocab.ApprovalDecision, reply vocab.Phrase,
) (*record.SlashReply, error) {
	code, err := hostturn.Answering(w, strings.ToLower(strings.Trim(typed, "`*.,")))
	if err != nil {
		return nil, err
	}
	granting := decision == vocab.ApprovalDecisionGranted
	if memory.IsCode(code) && decision != vocab.ApprovalDecisionRevoked {
		text, err := memory.Answer(w, code, granting)
		return &record.SlashReply{Text: text}, err
	}
	// A wrong code is neither repeated nor corrected: a suggestion could lead to approving other work.
	if !record.ID.Accepts(code) || !registry.ApprovalRequests.Has(w.Home, code) {
		return nil, errors.New("nothing has that code; type it as the card shows it")
	}
	question, err := registry.ApprovalRequests.Get(w.Home, code)
	if err != nil {
		return nil, err
	}
	// The terms are repeated because the question came through a model, and this reply does not.
	c, source := &card.Card{Language: vocab.LanguageEn}, vocab.SourceHermes
	c.Quote(question.Summary, vocab.PhraseRequest)
	if question.SessionID != "" {
		s, err := registry.WrapperSessions.Get(w.Home, question.SessionID)
		if err != nil {
			return nil, err
		}
		if granting && !stillAsks(s, code, question.Terms) {
			return nil, errors.New("that work was cancelled or has changed; ask for its card again")
		}
		c.Language, source = s.Language, s.Source
		if granting {
			sayTerms(c, s)
		}
	}
	for _, terms := range question.Terms {
		if _, err := approvals.Record(w, terms, decision); err != nil {
			return nil, err
		}
	}
	c.Say(reply, "{code}", code)
	return &record.SlashReply{Text: c.Body(source)}, nil
}

// stillAsks reports whether a code stands for a session's work as it is now.
func stillAsks(s *record.WrapperSession, code string, terms []record.ApprovalTerms) bool {
	moved := slices.ContainsFunc(terms, func(t record.ApprovalTerms) bool {
		return t.Owner != string(s.SelectedExecutorProfile)
	})
	waiting := s.Status == vocab.SessionStatusApprovalRequired || isPrepared(s.Status)
	return s.ApprovalCode == code && waiting && !moved
}
