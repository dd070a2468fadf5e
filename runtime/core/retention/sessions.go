package retention

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/audit"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// addSessions judges every chat session, and returns them by their ids.
func (p *Plan) addSessions() map[string]*item {
	const kind = vocab.RetentionKindChatSession
	p.kinds = append(p.kinds, kind)
	byID, codes := map[string]*item{}, p.approvalCodes()
	sessions, _ := registry.WrapperSessions.List(p.Home) // one that cannot be read is not listed, and so stays
	for _, s := range sessions {
		dir := filepath.Join(registry.WrapperSessions.Dir(p.Home), s.SessionID)
		// Its approvals go with it: the same words can open a session with this id again, which must inherit no answer.
		approvalFiles := codes[s.SessionID]
		if answers, err := registry.ApprovalReceipts.Path(p.Home, approvals.Key(s.SessionID)); err == nil {
			approvalFiles = append(approvalFiles, answers)
		}
		it := &item{
			RetentionItem: record.RetentionItem{
				Kind: kind, ID: s.SessionID, Path: dir, State: string(s.Status), Reason: p.judgeSession(s, dir),
			},
			names:      []string{s.SessionID},
			own:        slices.Clone(approvalFiles),
			why:        "it is finished",
			currentRun: s.CurrentRunID,
			remove:     func(w *env.Writer) error { return p.removeSession(w, s.SessionID, dir, approvalFiles) },
		}
		byID[s.SessionID] = it
		p.items = append(p.items, it)
	}
	return byID
}

// approvalCodes returns the files of each session's approval codes.
func (p *Plan) approvalCodes() map[string][]string {
	files := map[string][]string{}
	codes, _ := registry.ApprovalRequests.Keys(p.Home)
	for _, code := range codes {
		if question, err := registry.ApprovalRequests.Get(p.Home, code); err == nil {
			path, _ := registry.ApprovalRequests.Path(p.Home, code) // it has just been read
			files[question.SessionID] = append(files[question.SessionID], path)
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
	case !policy.ChatSession.IsFinal(s.Status) && !claims.Concluded(evidence):
		return "it is not finished"
	}
	touched := s.UpdatedAt
	if last := evidence.Last(); last != nil {
		touched = max(touched, last.ObservedAt)
	}
	if reason := p.tooYoung(touched.Time()); reason != "" {
		return reason
	}
	for _, family := range audit.Beside(registry.WrapperSessions.Layout) {
		if faults := family.Visit(p.Home, s.SessionID, func(codec.Record) {}); len(faults) > 0 {
			return unreadable
		}
	}
	return foreignFile(dir, registry.WrapperSessions.Layout)
}

// removeSession judges a session again under its lock, since a button may have been pressed meanwhile.
func (p *Plan) removeSession(w *env.Writer, id, dir string, approvalFiles []string) error {
	_, _, err := registry.WrapperSessions.Update(w.Store, id, store.Guard{}, func(s *record.WrapperSession) error {
		if reason := p.judgeSession(s, dir); reason != "" {
			return errors.New(reason)
		}
		file, _ := registry.WrapperSessions.Path(w.Home, id) // it has just been read
		for _, path := range append(approvalFiles, file) {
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
