package examples_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omh/generated/op"
	"omh/runtime/kit/operation"
	"omh/tests/bench/scenario"
)

var placeholder = regexp.MustCompile(`<[a-z][a-z.-]*>`)

// bind fills in placeholders: <some-id> with the value of some_id, and <a.json> with that file of the project.
func bind(t *testing.T, w *scenario.World, text string) string {
	t.Helper()
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, "<>")
		if _, err := os.Stat(filepath.Join(w.Dir, name)); err == nil {
			return name
		}
		value, bound := w.Vars[strings.ReplaceAll(name, "-", "_")]
		if !bound {
			t.Errorf("%s: %s is neither a file of the scenario nor an id that is known by then", text, match)
		}
		return value
	})
}

// tryExamples runs an operation's examples in order, and leaves the world as it was.
func tryExamples(t *testing.T, w *scenario.World, spec *op.Spec) {
	t.Helper()
	w.Output = "text"
	defer func() { w.Output = "json" }()
	if spec.Effect != operation.Read {
		defer setAside(t, w.Home)()
		defer setAside(t, w.Dir)()
	}
	for _, example := range spec.Examples {
		if err := refusal(w.RunLine(bind(t, w, strings.TrimPrefix(example, "omh ")))); err != nil {
			t.Errorf("the example `%s` fails: %v", example, err)
		}
	}
}

// refusal lets exit 1 pass, because examples also show negative verdicts.
func refusal(result scenario.Result, err error) error {
	if err == nil && result.Code != 0 && result.Code != 1 {
		return fmt.Errorf("exit %d: %s", result.Code, result.Stderr)
	}
	return err
}

// setAside puts a copy in a folder's place, until restore is called.
func setAside(t *testing.T, dir string) (restore func()) {
	t.Helper()
	original := dir + ".original"
	if err := errors.Join(os.Rename(dir, original), copyTree(original, dir)); err != nil {
		t.Fatal(err)
	}
	return func() {
		if err := errors.Join(os.RemoveAll(dir), os.Rename(original, dir)); err != nil {
			t.Fatal(err)
		}
	}
}

// copyTree keeps modes, which os.CopyFS does not. Installed programs and skills are
// only ever replaced whole, so a link to one serves as its copy.
func copyTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		switch target := to + strings.TrimPrefix(path, from); {
		case err != nil:
			return err
		case entry.IsDir():
			return os.Mkdir(target, info.Mode().Perm())
		case info.Mode()&0o100 != 0 || entry.Name() == "SKILL.md":
			return os.Link(path, target)
		default:
			data, err := os.ReadFile(path)
			return errors.Join(err, os.WriteFile(target, data, info.Mode().Perm()))
		}
	})
}
