package chat

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/core/models"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/core/settings"
	"omh/runtime/feature/chat/card"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

const (
	producerPlugin  = "plugin_tool"
	producerWrapper = "wrapper_backend"
)

// languageOf returns the language of the cards: the one asked for, or else the message's. For a
// message in English, which is also what any unclear one reads as, it is the user's setting.
func languageOf(home store.Reader, asked vocab.Language, text string) (vocab.Language, error) {
	locale := strings.TrimSpace(os.Getenv("OMH_LANG"))
	if asked != "" {
		return asked, nil
	}
	if locale == "" {
		if spoken := router.LanguageOf(text); spoken != vocab.LanguageEn {
			return spoken, nil
		}
		chosen, err := settings.Load(home)
		if err != nil {
			return "", err
		}
		return chosen.Language, nil
	}
	code, _, _ := strings.Cut(strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(locale)), "_")
	if !slices.Contains(vocab.LanguageValues, vocab.Language(code)) {
		return "", fmt.Errorf("OMH_LANG is %s, in which omh has no cards; unset it, or use one of %v", codec.Quote(locale), vocab.LanguageValues)
	}
	return vocab.Language(code), nil
}

// draft reads a first message into a session that is not stored yet.
func draft(w *env.Writer, args record.Opening, mode vocab.InteractionMode) (*turn, error) {
	message, err := request.Read(&w.Reader, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	meta := &message.Metadata
	meta.AgentRef, meta.TargetRef, meta.RuntimeRef = cmp.Or(args.AgentRef, meta.AgentRef), cmp.Or(args.TargetRef, meta.TargetRef), cmp.Or(args.RuntimeRef, meta.RuntimeRef)
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	s := &record.WrapperSession{
		Source: message.Source, SourceMetadata: *meta, CreatedAt: w.Stamp(), UpdatedAt: w.Stamp(),
		RenderProfile: args.RenderProfile, Folder: w.Abs(cmp.Or(args.ProjectRoot, ".")), FolderNamed: args.ProjectRoot != "",
		RecordProvenance: record.SessionProvenance{Producer: producerWrapper},
	}
	if profile := vocab.RenderProfile(meta.RenderProfile); slices.Contains(vocab.RenderProfileValues, profile) {
		s.RenderProfile = cmp.Or(s.RenderProfile, profile)
	}
	s.RenderProfile = cmp.Or(s.RenderProfile, card.Limit(s.Source).Profile)
	if executor := cmp.Or(args.Executor, chosen.DefaultExecutor); executor != vocab.ExecutorChoose {
		s.SelectedExecutorProfile = executor
	}
	if w.Surface == env.Plugin {
		s.RecordProvenance = record.SessionProvenance{Producer: producerPlugin, ObservedByHost: true}
	}
	if s.Language, err = languageOf(w.Home, args.Language, message.Text); err != nil {
		return nil, err
	}
	t := &turn{w: w, by: meta.UserRef}
	if t.reading, err = read(&w.Reader, s, message, mode, args.RouteOptions); err != nil {
		return nil, err
	}
	if err := t.reading.adopt(s); err != nil {
		return nil, err
	}
	if args.Executor == "" && s.SelectedExecutorProfile == "" && remembers(s) {
		if s.SelectedExecutorProfile, err = models.Chosen(w.Home, s.Task.RecommendedWorkflow); err != nil {
			return nil, err
		}
	}
	s.ThreadKey, s.SessionID = message.ThreadKey(""), sessionID(message.ThreadKey(""))
	t.standing = &standing{WrapperSession: s, phase: s.Status}
	return t, nil
}

// remembers reports whether a session shares the executor last chosen for its kind of request.
// In Hermes it does not: there the model names the executor, and Hermes does the work by default.
func remembers(s *record.WrapperSession) bool {
	return s.Task != nil && s.RecordProvenance.Producer == producerWrapper
}

func sessionID(threadKey string) string { return "ws-" + codec.Digest(threadKey)[:24] }

// open stores a drafted session, or takes up the one that its thread has. Without an event id a
// thread is known only by its words, so the same words get a new session once the last one is
// over, or when they are said of another folder.
func (t *turn) open() (resumed bool, err error) {
	s, message := t.WrapperSession, t.reading.message
	for attempt := 2; ; attempt++ {
		err := registry.WrapperSessions.Create(t.w.Store, s.SessionID, s)
		if !errors.Is(err, store.ErrExists) {
			return false, err
		}
		earlier, err := load(&t.w.Reader, s.SessionID)
		if err != nil {
			return false, err
		}
		over := policy.ChatSession.IsFinal(earlier.phase) || earlier.phase == vocab.SessionStatusVerified
		sameWork := !over && earlier.Folder == s.Folder && earlier.MessageSHA256 == s.MessageSHA256 && earlier.RecordProvenance == s.RecordProvenance
		if sameWork || s.SourceMetadata.SourceEventID != "" {
			if t.standing = earlier; earlier.MessageSHA256 != s.MessageSHA256 {
				t.reading = nil
			}
			return true, nil
		}
		s.ThreadKey = message.ThreadKey(fmt.Sprintf("%.12s-%d", message.Digest(), attempt))
		s.SessionID = sessionID(s.ThreadKey)
	}
}

func load(r *env.Reader, id string) (*standing, error) {
	s, err := registry.WrapperSessions.Get(r.Home, id)
	if err != nil {
		return nil, err
	}
	return stand(r, s)
}

// sight records the agent that a wrapper named, and notes when one has become several or several one.
func (t *turn) sight(args record.Opening) error {
	count := cmp.Or(args.AgentCount, args.TargetCount)
	if !args.AutoApplyTargetChange || args.AgentRef == "" && args.TargetRef == "" && args.RuntimeRef == "" && count == nil {
		return nil
	}
	sighting := hosts.Sighting{Source: "wrapper", AgentRef: args.AgentRef, TargetRef: args.TargetRef, RuntimeRef: args.RuntimeRef}
	if count != nil {
		sighting.AgentCount = *count
	}
	topology, err := hosts.Observe(t.w, sighting)
	if err == nil && topology.Changed {
		t.agents = topology.ActiveAgentCount
	}
	return err
}
