//go:build extras

package mcp_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"omh/tests/flows"
	"omh/tests/harness"
)

func TestTheOfficialTypeScriptClient(t *testing.T) {
	u := harness.NewUser(t)
	cmd := exec.Command("node", filepath.Join(harness.Repo(), "tests", "mcp", "client.js"), harness.Binary(t))
	cmd.Dir, cmd.Env = u.Dir, u.Env
	output, err := cmd.CombinedOutput()
	var answers map[string]string
	if err != nil || json.Unmarshal(output, &answers) != nil || len(answers) != 3 {
		t.Fatalf("%v; `make test-all` installs the client\n%s", err, output)
	}
	flows.Contains(t, answers["omh_status"], "omh_status/v1")
	flows.Contains(t, answers["omh_recommend"], "code-review")
	flows.Contains(t, answers["omh_probe"], "capabilities")
}
