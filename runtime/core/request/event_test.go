package request

import (
	"strings"
	"testing"

	"omh/generated/record"
)

func TestThePayloadsOfBotLibrariesKeepTheirIDs(t *testing.T) {
	const (
		telegram = `{"message_id": 1, "chat": {"id": 2}, "from": {"id": 3}, "message_thread_id": 4, "text": "fix it",
			"reply_to_message": {"message_id": 9, "text": "an older one"}}`
		slack     = `{"type": "message", "ts": "1", "channel": "2", "user": "3", "thread_ts": "4", "text": "fix it"}`
		slackEdit = `{"subtype": "message_changed", "ts": "1", "channel": "2",
			"message": {"user": "3", "thread_ts": "4", "text": "fix it"}, "previous_message": {"text": "fxi it"}}`
		discordCommand = `{"type": 2, "id": "1", "channel_id": "2", "member": {"user": {"id": "3"}},
			"data": {"id": "8", "options": [{"name": "a", "value": "fix"}, {"name": "b", "value": "it"}]}}`
	)
	for name, event := range map[string]string{
		"a Telegram message":          telegram,
		"a message from aiogram":      strings.Replace(telegram, `"from"`, `"from_user"`, 1),
		"a Telegram business message": `{"update_id": 1, "business_message": ` + telegram + `}`,
		"an edited channel post":      `{"update_id": 1, "edited_channel_post": ` + telegram + `}`,
		"Telegraf's context":          `{"update": {"update_id": 1, "message": ` + telegram + `}}`,
		"a Slack event":               slack,
		"a Slack edit":                slackEdit,
		"a wrapped Slack edit":        `{"event": ` + slackEdit + `}`,
		"Socket Mode":                 `{"envelope_id": "e", "payload": {"event_id": "1", "event": ` + slack + `}}`,
		"a Discord command":           discordCommand,
		"a command from the gateway":  `{"op": 0, "t": "INTERACTION_CREATE", "d": ` + discordCommand + `}`,
		"a discord.js message":        `{"id": "1", "channelId": "2", "authorId": "3", "content": "fix it"}`,
		"a Slack command": `{"payload": {"command": "/ask", "trigger_id": "1", "channel_id": "2", "user_id": "3",
			"text": "fix it"}}`,
		"a Discord subcommand": `{"id": "1", "channel_id": "2", "user": {"id": "3"},
			"data": {"options": [{"name": "do", "options": [{"name": "what", "value": "fix it"}]}]}}`,
	} {
		text, meta, err := ParseEvent(event)
		want := record.MessageMeta{SourceEventID: "1", ChannelRef: "2", UserRef: "3"}
		if err != nil || text != "fix it" || meta.MessageMeta != want {
			t.Errorf("%s gives %q and %+v: %v", name, text, meta, err)
		}
		if strings.Contains(event, "thread") && meta.ThreadRef != "4" {
			t.Errorf("%s loses its thread", name)
		}
	}
}

func TestAButtonPressIsNotARequest(t *testing.T) {
	for _, event := range []string{
		`{"type": 3, "data": {"component_type": 2, "custom_id": "accept"}, "message": {"content": "the card"}}`,
		`{"payload": {"type": "block_actions", "actions": [{"action_id": "a"}], "message": {"text": "the card"}}}`,
		`{"id": "1", "chat_instance": "2", "data": "accept", "message": {"text": "the card"}}`,
		`{"update_id": 1, "callback_query": {"id": "1", "message": {"text": "the card"}}}`,
	} {
		if _, _, err := ParseEvent(event); err == nil || !strings.Contains(err.Error(), "press of a button") {
			t.Errorf("%s gives %v", event, err)
		}
	}
}

func TestTwoChatsNeverShareAThread(t *testing.T) {
	seen := map[string]string{}
	for _, ids := range []string{
		`"message_id": 1, "chat": {"id": 10}`,
		`"message_id": 1, "chat": {"id": 11}`,
		`"message_id": 1, "chat": {"id": 11}, "business_connection_id": "b"`,
		`"user_id": 10`,
		`"user_id": 11`,
	} {
		key := read(t, record.MessageInput{EventJSON: "-"}, `{"text": "hi", `+ids+`}`).ThreadKey("")
		if other, taken := seen[key]; taken {
			t.Errorf("%s and %s share %s", ids, other, key)
		}
		seen[key] = ids
	}
}

func TestAMistakeInAnEventIsNamed(t *testing.T) {
	_, _, err := ParseEvent("{\n\"text\": \"a\",}")
	if err == nil || !strings.Contains(err.Error(), "line 2: a comma follows") {
		t.Errorf("got %v", err)
	}
}

func TestMalformedEventsAreRefused(t *testing.T) {
	deep := strings.Repeat("[", 1<<20)
	for _, event := range []string{
		"", "[]", `{"text": "a", "text": "b"}`, `{"text": "a"} {}`, `{"text": null}`, `{"text": ["a"`,
		`{"x":` + deep, `{"text":` + deep,
	} {
		if _, _, err := ParseEvent(event); err == nil {
			t.Errorf("%.40q was accepted", event)
		}
	}
}
