package models_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omh/generated/record"
	"omh/runtime/core/models"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/store"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func TestTheAliasEditPassesOnEveryValidConfig(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(harness.Repo(), "runtime/kit/managed/splice/testdata/hermes-config/*.yaml"))
	if len(files) < 25 {
		t.Fatalf("found only %d configs", len(files))
	}
	for _, file := range files {
		if name := filepath.Base(file); !strings.HasPrefix(name, "refuse-") {
			t.Run(name, func(t *testing.T) { editAndUndo(t, file) })
		}
	}
}

func editAndUndo(t *testing.T, file string) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home, omh := hermes.Home{Dir: t.TempDir()}, store.Reader{Root: t.TempDir()}
	config := home.ConfigFile(omh.Root)
	before, err := os.ReadFile(file)
	must(err)
	must(os.WriteFile(config.Path, before, 0o600))
	_, request, err := models.PlanAliases(omh, home, config, record.ModelSetupArgs{
		ModelAliases:     []string{"gpt5.1=openrouter/openai/gpt-5.1", "no=ollama/qwen3:8b"},
		ApplyModelConfig: true, ModelConfigDigest: managed.Digest(before),
	})
	must(err)
	change, err := config.Plan(request)
	must(err)
	must(change.Apply())
	after, err := hermes.ProcessEnv().ReadConfig(home)
	must(err)
	got := after.Models.Aliases
	want := hermes.Model{Provider: "openrouter", Name: "openai/gpt-5.1"}
	if got["gpt5.1"] != want || got["no"].Name != "qwen3:8b" {
		t.Errorf("Hermes would read %v", got)
	}
	change, err = config.Plan(managed.Request{Withdraw: func(splice.Edit) bool { return true }})
	must(err)
	must(change.Apply())
	if restored, _ := os.ReadFile(config.Path); !bytes.Equal(restored, before) {
		t.Errorf("undoing left %q", restored)
	}
}
