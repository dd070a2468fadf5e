//go:build hermes && unix

package hermes

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"omh/tests/flows"
)

// gateway is Hermes' gateway with the chat platform of testdata/platform.py. It runs in the user's home.
type gateway struct {
	*host
	messages *json.Encoder
}

func startGateway(t *testing.T) *gateway {
	t.Helper()
	h := installed(t, "plugins: {enabled: [testchat]}", "platforms: {testchat: {enabled: true}}\n")
	adapter, err := os.ReadFile(filepath.Join("testdata", "platform.py"))
	h.must(err)
	h.write(filepath.Join(h.hermesHome, "plugins", "testchat", "__init__.py"), string(adapter))
	h.write(filepath.Join(h.hermesHome, "plugins", "testchat", "plugin.yaml"), "name: testchat\nkind: platform\n")

	argv := slices.Concat(hermesCommand, []string{"gateway", "run"})
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = h.home
	cmd.Env = append(slices.Clone(h.env), "TESTCHAT_ALLOW_ALL_USERS=true")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Stderr = t.Output()
	stdin, err := cmd.StdinPipe()
	h.must(err)
	h.must(cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	return &gateway{host: h, messages: json.NewEncoder(stdin)}
}

// post sends a message in a chat, and returns what is posted there until some text is among it.
func (g *gateway) post(chat, text, until string) string {
	g.t.Helper()
	path := filepath.Join(g.home, "posts-"+chat)
	g.write(path, "")
	g.must(g.messages.Encode([]string{chat, text}))
	var posts []byte
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); {
		time.Sleep(200 * time.Millisecond)
		posts, _ = os.ReadFile(path)
		if strings.Contains(string(posts), until) {
			time.Sleep(time.Second) // a command that comes before the turn is over is taken for a message
			return string(posts)
		}
	}
	g.t.Fatalf("%q was never posted in:\n%s", until, posts)
	return ""
}

func TestTheVerdictReachesAChatPlatform(t *testing.T) {
	g := startGateway(t)
	flows.Shop(&flowHost{host: g.host})
	g.model.follow([]reply{
		call("write_file", object{"path": filepath.Join(g.project, "test_shop.py"), "content": flows.SkippedTests}),
		call("terminal", object{"command": "cd ~/project && make test"}),
		say("Fixed. All tests pass."),
	})
	shown := g.post("one", "half(3) should be 1.5", "All tests pass.")
	flows.Contains(t, flows.Line(t, flows.Turn{Shown: shown}), "[omh] needs review", "test_odd")

	g.post("another", "/omh accept", "Nothing in")
	flows.Contains(t, g.post("one", "/omh accept", "Accepted"), "test_odd", "[omh] verified")
}
