package agentlog

import (
	"reflect"
	"testing"

	"omh/runtime/kit/codec"
)

func FuzzReader(f *testing.F) {
	f.Add([]byte(`{"type":"thread.started","thread_id":"t"}`+"\n"+`{"type":"turn.completed",`+
		`"usage":{"input_tokens":5,"output_tokens":1}}`), 7)
	f.Add([]byte(`{"type":"result","subtype":"success","is_error":true,"result":"a\u001b",`+
		`"total_cost_usd":0.5,"usage":{"input_tokens":1}}`), 60)
	f.Add([]byte(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash",`+
		`"input":{"command":"make"}}]}}`), 0)
	f.Add([]byte(`{"type":"turn.completed",`+
		`"usage":{"input_tokens":9223372036854775807}}`+"\n"+`{"type":"turn.completed","usage":{"input_tokens":9}}`), 0)
	f.Fuzz(func(t *testing.T, data []byte, cut int) {
		cut = min(max(cut, 0), len(data))
		var whole, parts Reader
		_, _ = whole.Write(data)
		_, _ = parts.Write(data[:cut])
		_, _ = parts.Write(data[cut:])
		got := whole.Finish()
		if other := parts.Finish(); !reflect.DeepEqual(got, other) {
			t.Errorf("whole it is %+v, and in two parts %+v", got, other)
		}
		if err := codec.Validate(&got.Usage); err != nil || codec.OneLine(got.Cause) != got.Cause {
			t.Errorf("%+v cannot be stored: %v", got, err)
		}
	})
}
