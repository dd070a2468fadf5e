package verdict

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
)

// Some changes keep tests from running although, going by its name, the file is no test and no setting.

// markNewModules finds a go.mod that was added above earlier tests, which `go test ./...` then no longer reaches.
func markNewModules(changes []change, base git.Snapshot) {
	for i, c := range changes {
		isTestBelow := func(name string) bool {
			return within(name, path.Dir(c.path)) && strings.HasSuffix(name, "_test.go")
		}
		if path.Base(c.path) == "go.mod" && path.Dir(c.path) != "." && c.isAdded() && base.Any(isTestBelow) {
			changes[i].role = testrun.RoleSettings
		}
	}
}

// hiddenSetup finds set-up files, such as a conftest.py, that a new line in a .gitignore keeps out of the diff.
func (e *evidence) hiddenSetup(changes []change) (hidden []change, err error) {
	var newRules []string
	for _, c := range filter(changes, func(c change) bool { return path.Base(c.path) == ".gitignore" }) {
		contents, err := e.now.Contents(e.r, c.earlier, c.present)
		if err != nil {
			return nil, err
		}
		earlierRules := strings.Fields(string(contents[c.earlier.ID]))
		for _, rule := range strings.Fields(string(contents[c.present.ID])) {
			if !slices.Contains(earlierRules, rule) {
				newRules = append(newRules, path.Base(rule))
			}
		}
	}
	if len(newRules) == 0 {
		return nil, nil
	}
	ignored, err := e.now.Ignored(e.r)
	for _, name := range ignored {
		role := testrun.RoleOf(name)
		isSetup := role == testrun.RoleSettings || role != testrun.RoleCode && path.Ext(name) == ".py"
		if !isSetup || !matchesAny(newRules, path.Base(name)) {
			continue
		}
		c := change{path: name, role: testrun.RoleSettings, isIgnored: true}
		c.present = git.File{Path: name, ID: codec.Digest(presentText(e.now)(name))}
		phrase := name + " can change what the tests do, and is now ignored by git"
		c.findings = []finding{newFinding(name, "", vocab.FindingChangeAdded, phrase, c.present.ID)}
		hidden = append(hidden, c)
	}
	return hidden, err
}

// skipsInCode finds Python code that has begun to tell the runner to skip whichever test calls it.
func (e *evidence) skipsInCode(changes []change) (skips []change, err error) {
	marksIn := func(text []byte) (marks int) {
		for _, mark := range policy.SkipCalls {
			marks += bytes.Count(text, []byte(mark))
		}
		return marks
	}
	for _, c := range changes {
		if c.role != testrun.RoleCode || path.Ext(c.path) != ".py" {
			continue
		}
		marks := marksIn(presentText(e.now)(c.path))
		if marks == 0 {
			continue
		}
		earlier, err := e.now.Contents(e.r, c.earlier)
		if err != nil {
			return nil, err
		}
		if text, known := earlier[c.earlier.ID]; (known || c.isAdded()) && marksIn(text) < marks {
			phrase := c.path + " is not a test, and now skips the tests that call it"
			c.findings = []finding{newFinding(c.path, "", vocab.FindingChangeSkipped, phrase, strconv.Itoa(marks))}
			skips = append(skips, c)
		}
	}
	return skips, nil
}
