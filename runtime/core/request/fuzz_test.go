package request

import (
	"strings"
	"testing"

	"omh/runtime/kit/codec"
)

func FuzzParseEvent(f *testing.F) {
	f.Add(`{"id": 12345678901234567890, "content": "fix it \ud83d", "channel_id": "a b", "author": {"id": "7"}}`)
	f.Add(`{"event": {"text": "x", "ts": "1.2", "thread_ts": "1.1", "user": "U1", "channel": "C1"}}`)
	f.Add(`{"message": {"message_id": 1, "text": "x", "chat": {"id": -100}, "from": {"id": 5}}}`)
	f.Fuzz(func(t *testing.T, event string) {
		text, meta, err := ParseEvent(event)
		if err != nil {
			return
		}
		if err := codec.Scrub(&meta); err != nil || strings.TrimSpace(text) == "" {
			t.Errorf("it gave %q and %+v: %v", text, meta, err)
		}
	})
}
