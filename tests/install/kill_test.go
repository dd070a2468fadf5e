package install_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"omh/runtime/kit/managed/splice"
)

// waitFor returns as soon as it sees the file, with no pause in which a setup could finish.
func waitFor(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if _, err := os.Lstat(path); err == nil {
			return
		}
	}
	t.Fatalf("%s never appeared", path)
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
				setup := u.Command("setup", "--yes")
				u.Must(setup.Start())
				waitFor(t, filepath.Join(u.Home, milestone))
				_ = setup.Process.Kill() // it may have finished
				_ = setup.Wait()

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
