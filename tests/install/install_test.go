package install_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

// A user has a Hermes config, and asserts as it goes.
type user struct {
	*harness.User
	hermes hermes.Home
}

const plainConfig = "# mine\nmodel:\n  api_key: not-for-copying\nplugins:\n  enabled: [weather]\n"

func newUser(t testing.TB, config string) user {
	u := user{User: harness.NewUser(t)}
	u.hermes = hermes.Home{Dir: filepath.Join(u.Home, ".hermes")}
	u.write(u.hermes.ConfigPath(), config)
	return u
}

func (u user) write(path, content string) {
	u.T.Helper()
	u.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	u.Must(os.WriteFile(path, []byte(content), 0o644))
}

func (u user) config() string {
	u.T.Helper()
	data, err := os.ReadFile(u.hermes.ConfigPath())
	u.Must(err)
	return string(data)
}

// snapshot maps each path below the home to a digest of its content.
func (u user) snapshot() map[string]string {
	files := map[string]string{}
	u.Must(filepath.WalkDir(u.Home, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		files[strings.TrimPrefix(path, u.Home)] = codec.Digest(content)
		return err
	}))
	return files
}

// assertUninstalled requires the config's old bytes, and nothing else of ours but empty locks.
func (u user) assertUninstalled(config string) {
	u.T.Helper()
	if got := u.config(); got != config {
		u.T.Errorf("the config is %q, want %q", got, config)
	}
	u.Must(filepath.WalkDir(u.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != u.hermes.ConfigPath() && filepath.Ext(path) != ".lock" {
			u.T.Errorf("%s is left", path)
		}
		return err
	}))
}

func (u user) assertRegisteredOnce() {
	u.T.Helper()
	config := u.config()
	if strings.Count(config, filepath.Join(".omh", "skills")) != 1 || strings.Count(config, "omh]") != 1 {
		u.T.Errorf("not registered exactly once:\n%s", config)
	}
	u.OK("doctor")
}

// configSamples returns the configs that the splice package is tested on, by name.
func configSamples(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(harness.Repo(), "runtime/kit/managed/splice/testdata/hermes-config/*.yaml"))
	samples := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		samples[filepath.Base(path)] = string(data)
	}
	if len(samples) == 0 {
		t.Fatal("no samples")
	}
	return samples
}

func refusable(name string) bool {
	return strings.HasPrefix(name, "refuse-") || strings.HasPrefix(name, "either-")
}

func TestEveryConfigIsRestoredOrRefused(t *testing.T) {
	for name, config := range configSamples(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, config)
			if refusable(name) {
				before := u.snapshot()
				r := u.Run("", "setup", "--yes")
				if r.Code != 2 || !strings.Contains(r.Stderr, "config.yaml: line ") ||
					!maps.Equal(before, u.snapshot()) {
					t.Fatalf("exit %d, %s, files %v", r.Code, r.Stderr, slices.Sorted(maps.Keys(u.snapshot())))
				}
				return
			}
			u.OK("setup", "--yes")
			u.OK("doctor")
			u.OK("uninstall")
			u.assertUninstalled(config)
		})
	}
}

func TestEightSetupsAtOnceRegisterOnce(t *testing.T) {
	u := newUser(t, plainConfig)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if r := u.Run("", "setup", "--yes"); r.Code != 0 {
				t.Error(r.Stderr)
			}
		})
	}
	wg.Wait()
	u.assertRegisteredOnce()
	u.OK("uninstall")
	u.assertUninstalled(plainConfig)
}

// Hermes saves its config while setup waits for the lock.
func TestSetupKeepsWhatHermesWroteMeanwhile(t *testing.T) {
	u := newUser(t, plainConfig)
	unlock, err := u.hermes.LockConfig()
	u.Must(err)
	setup := u.Command("setup", "--yes")
	u.Must(setup.Start())
	waitFor(t, filepath.Join(u.hermes.PluginsDir(), "omh", "plugin.yaml"))
	if u.config() != plainConfig {
		t.Error("setup did not wait for the lock")
	}
	u.write(u.hermes.ConfigPath(), plainConfig+"later: true\n")
	unlock()
	u.Must(setup.Wait())
	u.assertRegisteredOnce()
	u.OK("uninstall")
	u.assertUninstalled(plainConfig + "later: true\n")
}

func TestUpdateReplacesAnotherVersionsBinary(t *testing.T) {
	u := newUser(t, plainConfig)
	binary, err := os.ReadFile(harness.Binary(t))
	u.Must(err)
	setup := u.Command("setup", "--yes")
	setup.Path = filepath.Join(u.Dir, filepath.Base(setup.Path))
	u.Must(os.WriteFile(setup.Path, append(binary, "another build"...), 0o755))
	u.Must(setup.Run())

	stale := func() bool { return strings.Contains(u.Run("", "doctor").Stdout, "another version") }
	if !stale() {
		t.Error("doctor misses the stale binary")
	}
	if u.OK("update"); stale() {
		t.Error("update left the stale binary")
	}
}

func BenchmarkSetup(b *testing.B) {
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			u := newUser(b, plainConfig)
			b.StartTimer()
			u.OK("setup", "--yes")
		}
	})
	u := newUser(b, plainConfig)
	u.OK("setup", "--yes")
	for _, command := range []string{"setup", "doctor", "list"} {
		b.Run("installed/"+command, func(b *testing.B) {
			for b.Loop() {
				u.OK(command)
			}
		})
	}
}
