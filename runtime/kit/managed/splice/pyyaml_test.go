//go:build extras

package splice

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Hermes reads its config with PyYAML, so PyYAML has the last word on each edit.
func TestPyYAMLReadsEarlierValuesPlusOurs(t *testing.T) {
	files := samples(t)
	for seed := range 500 {
		files[fmt.Sprint("drawn-", seed)] = yamlConfigs().Example(seed)
	}
	type pair struct{ Before, After string }
	pairs := map[string]pair{}
	for name, src := range files {
		if out, err := roundTrip(t, YAML, src, hermesEdits()...); err == nil {
			pairs[name] = pair{string(src), string(out)}
		}
	}
	input, err := json.Marshal(pairs)
	if err != nil || len(pairs) < 500 {
		t.Fatalf("%d edited files, %v", len(pairs), err)
	}
	program := cmp.Or(os.Getenv("PYTHON"), "python3")
	python := exec.Command(program, "testdata/compare.py", skillDir, "gpt5.1=openai/gpt-5.1")
	python.Stdin = bytes.NewReader(input)
	if output, err := python.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
