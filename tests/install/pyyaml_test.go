//go:build extras

package install_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"omh/tests/harness"
)

func TestPyYAMLReadsEarlierValuesPlusOurTwo(t *testing.T) {
	u := newUser(t, "")
	home := filepath.Join(u.Home, "team #2")
	type pair struct{ Before, After string }
	pairs := map[string]pair{}
	for name, config := range configSamples(t) {
		if !refusable(name) {
			u.write(u.hermes.ConfigPath(), config)
			u.OK("setup", "--yes", "--omh-home", home)
			pairs[name] = pair{config, u.config()}
			u.OK("uninstall", "--registration-only")
		}
	}
	input, err := json.Marshal(pairs)
	u.Must(err)
	script := filepath.Join(harness.Repo(), "runtime/kit/managed/splice/testdata/compare.py")
	python := exec.Command(cmp.Or(os.Getenv("PYTHON"), "python3"), script, filepath.Join(home, "skills"))
	python.Stdin = bytes.NewReader(input)
	if output, err := python.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
