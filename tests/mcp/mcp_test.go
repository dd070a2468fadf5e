package mcp_test

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/tests/flows"
	"omh/tests/harness"
)

func TestASession(t *testing.T) {
	u := harness.NewUser(t)
	server := u.Command("mcp", "serve")
	stdin, _ := server.StdinPipe()
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	replies, id := bufio.NewReader(stdout), 0
	request := func(method, params string) string {
		fmt.Fprintf(stdin, `{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`+"\r\n", id, method, params)
		id++
		reply, _ := replies.ReadString('\n')
		return reply
	}
	flows.Contains(t, request("initialize",
		`{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "editor", "version": "1"}}`),
		`"id":0`, "2025-06-18")
	fmt.Fprintln(stdin, `{"jsonrpc": "2.0", "method": "notifications/initialized"}`)
	list := request("tools/list", "{}")
	if strings.Count(list, `"readOnlyHint":true`) != 3 || strings.Count(list, `"inputSchema"`) != 3 {
		t.Errorf("want three tools that only read: %s", list)
	}

	// A mistake gets an answer, and the session goes on.
	flows.Contains(t, request("tools/call", `{"name": "omh_todo", "arguments": {"action": "clear"}}`), `"error"`)
	flows.Contains(t, request("tools/call", `{"name": "omh_status", "arguments": {"omh_home": "elsewhere"}}`),
		`"isError":true`, "omh_home")
	flows.Contains(t, request("tools/call", `{"name": "omh_status"}`), "omh_status/v1")

	if stdin.Close(); server.Wait() != nil {
		t.Error("the end of its input did not end the server cleanly")
	}
	var events record.MCPSessions
	u.JSON(&events, "mcp", "sessions")
	if len(events.Sessions) != 1 || events.Sessions[0].Host != "editor" ||
		events.Sessions[0].Basis != vocab.BasisMeasured {
		t.Errorf("want the first call of omh_status: %+v", events)
	}
	flows.Contains(t, u.Run("", "probe", "--json").Stdout, `"mcp_bridge_runtime","status":"available"`,
		`"mcp_host_session_observed":false`)
}

func TestPipedCallsAreAnswered(t *testing.T) {
	const initialize = `{"jsonrpc": "2.0", "id": 0, "method": "initialize", ` +
		`"params": {"protocolVersion": "2025-06-18"}}`
	flows.Contains(t, harness.NewUser(t).Run(initialize+`
{"jsonrpc": "2.0", "method": "notifications/initialized"}
{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "omh_status"}}
`, "mcp", "serve").Stdout, "omh_status/v1")
}

func TestALineThatIsNotJSONRPCGetsAnErrorAndTheSessionGoesOn(t *testing.T) {
	lines := []string{"Content-Length: 2\r", "", `{"id": 1`, "{}", "[]", `"` + strings.Repeat("x", 13<<20) + `"`,
		"\ufeff" + `{"jsonrpc": "2.0", "id": 7, "method": "ping"} `}
	got := harness.NewUser(t).Run(strings.Join(lines, "\n"), "mcp", "serve")
	if got.Code != 0 || strings.Count(got.Stdout, "-32700") != 2 || strings.Count(got.Stdout, "-32600") != 3 ||
		!strings.Contains(got.Stdout, `"id":7,"result"`) {
		t.Errorf("%+v", got)
	}
}
