package install_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/store"
)

// waitFor returns as soon as it sees the file, with no pause in which a setup could finish.
func waitFor(t *testing.T, path string) {
	t.Helper()
	waitUntil(t, path, true)
}

func waitUntil(t *testing.T, path string, exists bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if _, err := os.Lstat(path); (err == nil) == exists {
			return
		}
	}
	t.Fatalf("%s never changed", path)
}

// killAt kills a command as soon as it has made or removed a path below the home.
func (u user) killAt(t *testing.T, milestone string, args ...string) {
	t.Helper()
	path := filepath.Join(u.Home, milestone)
	_, missing := os.Lstat(path)
	cmd := u.Command(args...)
	u.Must(cmd.Start())
	waitUntil(t, path, missing != nil)
	_ = cmd.Process.Kill() // it may have finished
	_ = cmd.Wait()
}

// Setup is killed as each of these appears, which spreads the kills over all of its steps.
var milestones = []string{
	".omh/.install.lock", ".omh/install", ".omh/install/bin.json", ".omh/bin", ".omh/bin/omh",
	".omh/install/skills.json",
	".omh/skills/omh/omh-debug", ".omh/skills/omh/omh-plan/SKILL.md", ".omh/install/plugins", ".hermes/plugins/omh",
	".hermes/plugins/omh/omh-home", ".hermes/.config.yaml.lock", ".omh/install/undo",
}

func TestKilledSetupIsFinishedOrUndone(t *testing.T) {
	for _, milestone := range milestones {
		for _, rerun := range []bool{true, false} {
			t.Run(fmt.Sprint(milestone, " rerun=", rerun), func(t *testing.T) {
				u := newUser(t, plainConfig)
				u.killAt(t, milestone, "setup", "--yes")

				_, err := splice.YAML.Decode([]byte(u.config()))
				u.Must(err)
				if rerun {
					u.OK("setup", "--yes")
					u.assertRegisteredOnce()
				}
				u.OK("uninstall")
				u.assertUninstalled(plainConfig)
			})
		}
	}
}

const codexConfig = "# mine\nmodel = \"gpt-5\"\n"

// assertCodexRestored requires the old bytes of Codex's config, and takes it out of the way of assertUninstalled.
func (u user) assertCodexRestored(config string) {
	u.T.Helper()
	path := filepath.Join(u.Home, ".codex", "config.toml")
	if got, err := os.ReadFile(path); string(got) != config {
		u.T.Errorf("the config of Codex is %q (%v), want %q", got, err, config)
	}
	u.Must(os.Remove(path))
}

func TestKilledSetupAndUninstallOfEveryHostAreFinished(t *testing.T) {
	setupAgents := []string{"setup", "--host", "claude-code", "--host", "codex"}
	for _, milestone := range []string{
		".claude/skills/omh/skills/omh-debug", ".codex/plugins/cache/omh", ".omh/codex-marketplace",
	} {
		t.Run(milestone, func(t *testing.T) {
			u := newUser(t, plainConfig)
			u.write(filepath.Join(u.Home, ".codex", "config.toml"), codexConfig)
			u.killAt(t, milestone, setupAgents...)
			u.OK(setupAgents...)
			u.OK("doctor")
			u.killAt(t, milestone, "uninstall")
			u.OK("uninstall")
			u.assertCodexRestored(codexConfig)
			u.assertUninstalled(plainConfig)
		})
	}
}

func TestAKilledUninstallForgetsItsHermesHome(t *testing.T) {
	u := newUser(t, plainConfig)
	u.OK("setup", "--yes")
	u.killAt(t, ".omh/skills/omh/ulw-work/SKILL.md", "uninstall")
	u.OK("uninstall")
	u.assertUninstalled(plainConfig)
}

// Two omh homes share no install lock, but may edit one config.
func TestSetupWaitsForAnotherHomeThatEditsTheConfig(t *testing.T) {
	u := newUser(t, plainConfig)
	path := filepath.Join(u.Home, ".codex", "config.toml")
	u.write(path, codexConfig)
	unlock, err := store.Lock(path)
	u.Must(err)
	setup := u.Command("setup", "--host", "codex")
	u.Must(setup.Start())
	waitFor(t, filepath.Join(u.Home, ".omh", "codex-marketplace"))
	ended := make(chan error)
	go func() { ended <- setup.Wait() }()
	select {
	case err := <-ended:
		t.Fatalf("setup did not wait for the lock: %v", err)
	case <-time.After(500 * time.Millisecond):
	}
	u.write(path, codexConfig+"later = true\n")
	unlock()
	u.Must(<-ended)
	u.OK("doctor")
	u.OK("uninstall")
	u.assertCodexRestored(codexConfig + "later = true\n")
}
