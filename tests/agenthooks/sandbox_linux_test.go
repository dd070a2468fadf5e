package agenthooks_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"omh/tests/harness"
)

// inSandbox runs `omh verify run` where the omh home and .git are read-only, as they are in Codex's sandbox.
func (s *session) inSandbox(variables ...string) (output string, code int) {
	unshare, _ := exec.LookPath("unshare")
	mount, _ := exec.LookPath("mount")
	if exec.Command(unshare, "-rm", mount, "--bind", s.Dir, s.Dir).Run() != nil {
		s.T.Skip("no mount namespaces")
	}
	s.event("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "omh verify run"}})
	const script = `"$0" -o bind,ro "$OMH_HOME" "$OMH_HOME" && "$0" -o bind,ro .git .git && "$1" verify run`
	cmd := exec.Command(unshare, "-rm", filepath.Join(s.Bin, "sh"), "-c", script, mount, harness.Binary(s.T))
	cmd.Dir = s.Dir
	cmd.Env = slices.Concat(s.Env, variables)
	printed, _ := cmd.CombinedOutput()
	return string(printed), cmd.ProcessState.ExitCode()
}

func TestAResultIsHandedOutOfTheSandbox(t *testing.T) {
	for code, want := range map[string]string{"right\n": "verified", "still wrong\n": "failed"} {
		s := newSession(t, "codex")
		s.edit(code)
		s.expect(s.event("Stop", nil), "verify run --omh-home")
		output, _ := s.inSandbox("CODEX_THREAD_ID=s1")
		s.expect(output, want)
		s.expect(s.event("Stop", object{"stop_hook_active": true}), "[omh] "+want)
	}
}

func TestAHandedOutPassDoesNotCoverALaterEdit(t *testing.T) {
	s := newSession(t, "codex")
	s.edit("right\n")
	s.inSandbox("CODEX_THREAD_ID=s1")
	s.Write("shop.py", "wrong again\n")
	_, line := s.finish()
	s.expect(line, "[omh] not tested")
}

func TestWithNoHookToStoreItARunIsRefused(t *testing.T) {
	s := newSession(t, "codex")
	s.edit("right\n")
	for _, variables := range [][]string{{"CODEX_THREAD_ID=other"}, {"CODEX_THREAD_ID=s1", "TMPDIR=" + t.TempDir()}} {
		if output, code := s.inSandbox(variables...); code != 2 {
			t.Errorf("with %s: exit %d: %s", variables, code, output)
		}
	}
}
