package retention

import (
	"errors"
	"os"
	"path/filepath"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/approvals"
	"omh/runtime/core/audit"
	"omh/runtime/core/runs"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// addSessions judges every chat session, and returns those that have a run by that run's id.
func (p *Plan) addSessions() (byRun map[string]*item) {
	const kind = "chat_session"
	p.kinds, byRun = append(p.kinds, kind), map[string]*item{}
	codes := p.approvalCodes()
	sessions, _ := registry.WrapperSessions.List(p.Home) // one that cannot be read is not listed, and so stays
	for _, s := range sessions {
		dir := filepath.Join(registry.WrapperSessions.Dir(p.Home), s.SessionID)
		// The same words can open a session with this id again, which must inherit no answer.
		asked := codes[s.SessionID]
		if receipts, err := registry.ApprovalReceipts.Path(p.Home, approvals.Key(s.SessionID)); err == nil {
			asked = append(asked, receipts)
		}
		it := &item{
			RetentionItem: record.RetentionItem{Kind: kind, ID: s.SessionID, Path: dir, State: string(s.Status), Reason: p.judgeSession(s, dir)},
			names:         []string{s.SessionID}, kin: asked, why: "it is finished",
			remove: func(w *env.Writer) error { return p.removeSession(w, s.SessionID, dir, asked) },
		}
		if s.CurrentRunID != "" {
			it.kin, byRun[s.CurrentRunID] = append([]string{runs.Dir(p.Home, s.CurrentRunID)}, asked...), it
		}
		p.items = append(p.items, it)
	}
	return byRun
}

// approvalCodes returns the files of each session's approval codes.
func (p *Plan) approvalCodes() map[string][]string {
	files := map[string][]string{}
	codes, _ := registry.ApprovalRequests.Keys(p.Home)
	for _, code := range codes {
		if request, err := registry.ApprovalRequests.Get(p.Home, code); err == nil {
			path, _ := registry.ApprovalRequests.Path(p.Home, code) // it has just been read
			files[request.SessionID] = append(files[request.SessionID], path)
		}
	}
	return files
}

// judgeSession returns why a session is kept, if it is.
func (p *Plan) judgeSession(s *record.WrapperSession, dir string) string {
	evidence, err := runs.OfSession(p.Reader, s.SessionID)
	switch {
	case err != nil || len(evidence.Warnings) > 0:
		return unreadable
	case !policy.ChatSession.IsFinal(s.Status) && !concluded(evidence):
		return "it is not finished"
	}
	touched := s.UpdatedAt
	if n := len(evidence.Events); n > 0 {
		touched = max(touched, evidence.Events[n-1].ObservedAt)
	}
	if reason := p.young(touched.Time()); reason != "" {
		return reason
	}
	for _, family := range audit.Beside(registry.WrapperSessions.Layout) {
		if len(family.Visit(p.Home, s.SessionID, func(codec.Record) {})) > 0 {
			return unreadable
		}
	}
	return doubt(dir, registry.WrapperSessions.Layout)
}

// removeSession judges a session again under its lock, since a button may have been pressed meanwhile.
func (p *Plan) removeSession(w *env.Writer, id, dir string, asked []string) error {
	_, _, err := registry.WrapperSessions.Update(w.Store, id, store.Guard{}, func(s *record.WrapperSession) error {
		if reason := p.judgeSession(s, dir); reason != "" {
			return errors.New(reason)
		}
		envelope, _ := registry.WrapperSessions.Path(w.Home, id) // it has just been read
		for _, path := range append(asked, envelope) {
			if err := store.Remove(path); err != nil {
				return err
			}
		}
		return store.Unchanged
	})
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}
