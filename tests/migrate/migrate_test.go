package migrate_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"omh/generated/record"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func TestAHomeThatThePeerMade(t *testing.T) {
	peer := os.Getenv("PEER")
	if peer == "" {
		t.Skip("set PEER to the omh command of the Python oh-my-hermes 2.0.5")
	}
	u := harness.NewUser(t)
	run := func(program string, args ...string) []byte {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = u.Dir, u.Env
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v: %v", args, err)
		}
		return output
	}
	run("git", "init", "-q")
	run("git", "commit", "-q", "--allow-empty", "-m", "start")
	run("git", "remote", "add", "origin", "https://example.com/team/app.git")
	run(peer, "setup", "--yes")
	run(peer, "goal", "create", "--goal-id", "g", "--objective", "Ship it", "--criterion", "tests pass")
	run(peer, "goal", "checkpoint", "--goal", "g", "--summary", "wrote the fix",
		"--criterion", "AC001", "--evidence-ref", "pytest:1")
	run(peer, "memory", "capture", "We deploy on Thursdays only")
	var queue struct{ Cards []map[string]any }
	if err := json.Unmarshal(run(peer, "memory", "review"), &queue); err != nil {
		t.Fatal(err)
	}
	run(peer, "memory", "approve", queue.Cards[0]["candidate_id"].(string),
		"--candidate-revision", queue.Cards[0]["review_revision"].(string))

	u.JSON(new(record.InstallReport), "setup", "--migrate", "--yes")
	var doctor record.DoctorReport
	var recall record.RecallPack
	u.JSON(&doctor, "doctor")
	u.JSON(&recall, "memory", "recall", "deploying")
	if done := u.Run("", "goal", "complete", "--goal", "g"); done.Code != 0 || !doctor.OK || recall.RecordCount != 1 {
		t.Errorf("goal: %+v\ndoctor: %+v\nrecall: %+v", done, doctor, recall)
	}
}

func TestAProjectThatOnlyHermesKnows(t *testing.T) {
	u, project := harness.NewUser(t), t.TempDir()
	old, hermes := filepath.Join(u.Home, ".omh"), filepath.Join(u.Home, ".hermes")
	for path, content := range map[string]string{
		filepath.Join(hermes, "config.yaml"):                    "",
		filepath.Join(old, "setup-profile.json"):                "{}",
		filepath.Join(project, ".omh", "project-identity.json"): `{"identity": "prj:1"}`,
		filepath.Join(old, "memory", "records", "mem_1.json"): `{"summary": "We use tabs",
			"admission": {"state": "approved_manual"},
			"scope": {"kind": "project", "ref": "prj:1"}}`,
	} {
		u.Must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
	}
	db, err := sqlite3.Open(filepath.Join(hermes, "state.db"))
	u.Must(err)
	schema := "CREATE TABLE sessions (cwd); INSERT INTO sessions VALUES (NULL), (" + sqlite3.Quote(project) + ")"
	u.Must(errors.Join(db.Exec(schema), db.Close()))

	u.JSON(new(record.InstallReport), "setup", "--migrate", "--yes")
	var recall record.RecallPack
	u.Dir = project
	if u.JSON(&recall, "memory", "recall", "tabs"); recall.RecordCount != 1 {
		t.Errorf("recall: %+v", recall)
	}
}
