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
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/settings"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// languageOf returns the language of the cards: the one asked for, or else the message's. For a message
// in English, which is also what any unclear one reads as, it is the user's setting.
func languageOf(home store.Reader, asked vocab.Language, text string) (vocab.Language, error) {
	if asked != "" {
		return asked, nil
	}
	if locale := strings.TrimSpace(os.Getenv("OMH_LANG")); locale != "" {
		return languageOfLocale(locale)
	}
	if spoken := router.LanguageOf(text); spoken != vocab.LanguageEn {
		return spoken, nil
	}
	chosen, err := settings.Load(home)
	if err != nil {
		return "", err
	}
	return chosen.Language, nil
}

func languageOfLocale(locale string) (vocab.Language, error) {
	code, _, _ := strings.Cut(strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(locale)), "_")
	if !slices.Contains(vocab.LanguageValues, vocab.Language(code)) {
		return "", fmt.Errorf("OMH_LANG is %s, in which omh has no cards; unset it, or use one of %s",
			codec.Quote(locale), codec.Join(vocab.LanguageValues))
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
	meta.AgentRef = cmp.Or(args.AgentRef, meta.AgentRef)
	meta.TargetRef = cmp.Or(args.TargetRef, meta.TargetRef)
	meta.RuntimeRef = cmp.Or(args.RuntimeRef, meta.RuntimeRef)
	s, err := newSession(w, args, message)
	if err != nil {
		return nil, err
	}
	t := &turn{w: w, by: meta.UserRef}
	if t.reading, err = read(&w.Reader, s, message, mode, args.RouteOptions); err != nil {
		return nil, err
	}
	if err := t.reading.adopt(s); err != nil {
		return nil, err
	}
	t.conversation = &conversation{WrapperSession: s, phase: s.Status}
	if args.Executor == "" && s.SelectedExecutorProfile == "" && t.remembersExecutor() {
		s.SelectedExecutorProfile, err = models.Chosen(w.Home, s.Task.RecommendedWorkflow)
	}
	return t, err
}

func newSession(w *env.Writer, args record.Opening, message request.Message) (*record.WrapperSession, error) {
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	s := &record.WrapperSession{
		Source:           message.Source,
		SourceMetadata:   message.Metadata,
		CreatedAt:        w.Stamp(),
		UpdatedAt:        w.Stamp(),
		RenderProfile:    args.RenderProfile,
		Folder:           w.Abs(cmp.Or(args.ProjectRoot, ".")),
		FolderNamed:      args.ProjectRoot != "",
		RecordProvenance: record.SessionProvenance{Producer: string(vocab.SessionProducerWrapperBackend)},
	}
	setThread(s, message.ThreadKey(""))
	profile := vocab.RenderProfile(message.Metadata.RenderProfile)
	if slices.Contains(vocab.RenderProfileValues, profile) {
		s.RenderProfile = cmp.Or(s.RenderProfile, profile)
	}
	s.RenderProfile = cmp.Or(s.RenderProfile, policy.PostLimitsRow(s.Source).Profile)
	if executor := cmp.Or(args.Executor, chosen.DefaultExecutor); executor != vocab.ExecutorChoose {
		s.SelectedExecutorProfile = executor
	}
	if w.Surface == env.Plugin {
		s.RecordProvenance.Producer = string(vocab.SessionProducerPluginTool)
		s.RecordProvenance.ObservedByHost = true
	}
	s.Language, err = languageOf(w.Home, args.Language, message.Text)
	return s, err
}

func setThread(s *record.WrapperSession, threadKey string) {
	s.ThreadKey = threadKey
	s.SessionID = "ws-" + codec.Digest(threadKey)[:24]
}

// open stores a drafted session, or takes up the one that this message already has.
func (t *turn) open() (resumed bool, err error) {
	s, message := t.WrapperSession, t.reading.message
	message.Metadata.SourceEventID = "" // or ThreadKey would end in the id, and not in the ending below
	for attempt := 2; ; attempt++ {
		err := registry.WrapperSessions.Create(t.w.Store, s.SessionID, s)
		if !errors.Is(err, store.ErrExists) {
			return false, err
		}
		earlier, err := load(&t.w.Reader, s.SessionID)
		if err != nil {
			return false, err
		}
		if earlier.isResumedBy(s) {
			t.conversation = earlier
			if earlier.MessageSHA256 != s.MessageSHA256 {
				t.reading = nil
			}
			return true, nil
		}
		ending := fmt.Sprintf("%s%.12s-%d", s.SourceMetadata.SourceEventID, message.Digest(), attempt)
		setThread(s, message.ThreadKey(ending))
	}
}

// isResumedBy reports whether a new session with the same thread key is the same request as this one.
func (c *conversation) isResumedBy(s *record.WrapperSession) bool {
	meta := s.SourceMetadata
	sameText := c.MessageSHA256 == s.MessageSHA256
	// A platform has many chats. Without the id of a chat or a user, nothing shows that two messages share one.
	chatIsKnown := meta.ChannelRef != "" || meta.UserRef != "" || !policy.PostLimitsRow(s.Source).ManyChats
	if meta.SourceEventID != "" {
		// Telegram numbers the messages of each chat by themselves, so an id alone is not enough.
		return chatIsKnown || sameText && s.Source != vocab.SourceTelegram
	}
	// The same words are new work once the last session is over, or when they are said of another folder.
	over := claims.Concluded(c.evidence) || policy.ChatSession.IsFinal(c.phase)
	return chatIsKnown && sameText && !over && c.Folder == s.Folder && c.RecordProvenance == s.RecordProvenance
}

// noteAgents records the agent that a wrapper named, and notes when one has become several or several one.
func (t *turn) noteAgents(args record.Opening) error {
	count := cmp.Or(args.AgentCount, args.TargetCount)
	named := cmp.Or(args.AgentRef, args.TargetRef, args.RuntimeRef) != ""
	if !args.AutoApplyTargetChange || !named && count == nil {
		return nil
	}
	sighting := hosts.Sighting{
		Source: "wrapper", AgentRef: args.AgentRef, TargetRef: args.TargetRef, RuntimeRef: args.RuntimeRef,
	}
	if count != nil {
		sighting.AgentCount = *count
	}
	topology, err := hosts.Observe(t.w, sighting)
	if err == nil && topology.Changed {
		t.agents = topology.ActiveAgentCount
	}
	return err
}
