package verdict

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// ChecksFile is where a project declares its checks.
const ChecksFile = workspace.ChecksFile

// ChecksExample shows the form of a checks file, for messages.
const ChecksExample = `{"checks": [{"name": "test", "command": ["make", "test"]}]}`

// Checks are the commands by which a project is judged. The zero value has none.
type Checks struct {
	// Dir is the folder that holds .omh. A check runs there, or in its own folder below.
	Dir  string
	List []record.DeclaredCheck
	// Detected is true when no file declares them.
	Detected bool

	// ignore holds patterns for the files on which no check depends.
	ignore []string
	// notCompared names the checks that must not run in a scratch copy.
	notCompared []string
}

// LoadChecks reads the nearest checks file from dir up to the root of its working tree.
func LoadChecks(dir string) (Checks, error) {
	place, err := workspace.Locate(dir)
	if err != nil {
		return Checks{}, err
	}
	return checksAt(place)
}

// FindChecks returns the declared checks or, where there are none, the test commands that the project's files show.
func FindChecks(dir string) (Checks, error) {
	place, err := workspace.Locate(dir)
	if err != nil {
		return Checks{}, err
	}
	checks, err := checksAt(place)
	if err != nil || len(checks.List) > 0 {
		return checks, err
	}
	return detectChecks(place), nil
}

// detectChecks looks at the root, which speaks for the whole tree, and then at the folder where it is asked.
func detectChecks(place workspace.Place) Checks {
	for _, dir := range slices.Compact([]string{place.Root, place.Dir}) {
		tests := slices.DeleteFunc(testrun.Propose(dir), func(c record.DeclaredCheck) bool {
			runner := testrun.Recognise(c.Command).Runner
			return runner != nil && runner.Kind == vocab.CommandKindLint
		})
		if len(tests) > 0 {
			return Checks{Dir: dir, List: tests, Detected: true}
		}
	}
	return Checks{}
}

func checksAt(place workspace.Place) (Checks, error) {
	for _, dir := range workspace.Upward(place.Dir, place.Root) {
		file := filepath.Join(dir, ChecksFile)
		data, err := disk.Head(file, policy.ChecksFileBytes+1)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		var checks Checks
		if err == nil {
			checks, err = parseChecks(dir, data)
		}
		if err != nil {
			return Checks{}, fmt.Errorf("%s: %w", file, err)
		}
		return checks, nil
	}
	return Checks{}, nil
}

// ParseChecks reads the bytes of a checks file, such as those of an earlier commit.
func ParseChecks(data []byte) ([]record.DeclaredCheck, error) {
	checks, err := parseChecks("", data)
	return checks.List, err
}

func parseChecks(dir string, data []byte) (Checks, error) {
	text, err := codec.ReadText(bytes.NewReader(data), policy.ChecksFileBytes)
	if err != nil {
		return Checks{}, err
	}
	var file record.ChecksFile
	if err := codec.Decode([]byte(text), &file); err != nil {
		return Checks{}, fmt.Errorf("%w; the form is %s", err, ChecksExample)
	}
	if err := validatePatterns(file.Ignore); err != nil {
		return Checks{}, fmt.Errorf("ignore: %w", err)
	}
	checks := Checks{Dir: dir, ignore: file.Ignore}
	for _, entry := range file.Checks {
		if checks.has(entry.Name) {
			return Checks{}, fmt.Errorf("two checks are named %s; rename one", codec.Quote(entry.Name))
		}
		if err := validateCheck(entry.DeclaredCheck); err != nil {
			return Checks{}, fmt.Errorf("the check %s: %w", codec.Quote(entry.Name), err)
		}
		checks.List = append(checks.List, entry.DeclaredCheck)
		if !entry.Compare {
			checks.notCompared = append(checks.notCompared, entry.Name)
		}
	}
	return checks, nil
}

func validateCheck(c record.DeclaredCheck) error {
	switch {
	case strings.TrimSpace(c.Command[0]) == "":
		return fmt.Errorf("it names no program; the form is %s", ChecksExample)
	case c.Dir != "" && !filepath.IsLocal(c.Dir):
		return fmt.Errorf("%s is not below the folder that holds .omh; give dir from there", codec.Quote(c.Dir))
	}
	return validatePatterns(c.Paths)
}

func (c Checks) has(name string) bool {
	return slices.ContainsFunc(c.List, func(declared record.DeclaredCheck) bool { return declared.Name == name })
}

func (c Checks) dirOf(declared record.DeclaredCheck) string {
	if declared.Dir == "" {
		return c.Dir
	}
	return disk.Resolve(filepath.Join(c.Dir, declared.Dir))
}

// declares reports whether an invocation is one of the checks.
func (c Checks) declares(in testrun.Invocation) bool {
	return slices.ContainsFunc(c.List, func(declared record.DeclaredCheck) bool {
		return in.Dir == c.dirOf(declared) && testrun.Recognise(declared.Command).Identity == in.Identity
	})
}

// A check is one of a project's checks, placed in its working tree.
type check struct {
	record.DeclaredCheck
	invocation testrun.Invocation
	// id is the command id of its results.
	id string
	// folder is where it runs, and project the folder of its checks file. Both start at the root.
	folder, project string
	scope           scope
	// compare is false when it must not run in a scratch copy.
	compare bool
}

// placed returns the checks as they stand in a working tree.
func (c Checks) placed(place workspace.Place) []check {
	var checks []check
	for _, declared := range c.List {
		in := testrun.Recognise(declared.Command)
		in.Dir = c.dirOf(declared)
		project := place.Rel(c.Dir)
		checks = append(checks, check{
			DeclaredCheck: declared,
			invocation:    in,
			id:            commandID(place, in),
			folder:        path.Clean(place.Rel(in.Dir)),
			project:       project,
			scope:         newScope(project, declared.Paths, c.ignore),
			compare:       !slices.Contains(c.notCompared, declared.Name),
		})
	}
	return checks
}

// isRunOf reports whether a result is a run of the check.
// For a test command without options, any whole run of that runner is one.
func (c check) isRunOf(r record.CommandResult) bool {
	if r.CommandIDs[0] == c.id {
		return true
	}
	return c.invocation.IsPlainTest() && r.Directory == workspace.Text(c.folder) && covers(r, c.invocation.RunnerName())
}

func (c check) isMetBy(r record.CommandResult) bool { return passed(r) && c.isRunOf(r) }

func (c check) timeout() time.Duration {
	if c.TimeoutSeconds == nil {
		return policy.CheckTimeout
	}
	return time.Duration(*c.TimeoutSeconds) * time.Second
}

// runsTests tells a test check from a lint or a build: by its runner, by what it has reported, or by its words.
func (c check) runsTests(history []record.CommandResult) bool {
	reportedTests := func(r record.CommandResult) bool { return c.isRunOf(r) && r.Tests != nil }
	switch {
	case c.invocation.IsTest(), slices.ContainsFunc(history, reportedTests):
		return true
	case c.runsNoTests():
		return false
	}
	return holdsWord(c.Name+" "+c.invocation.Line, policy.TestCheckWords)
}

// runsNoTests reports whether the check is known to be something else.
func (c check) runsNoTests() bool {
	if c.invocation.Runner != nil {
		return !c.invocation.IsTest()
	}
	return holdsWord(c.Name, policy.OtherCheckWords)
}

func holdsWord(text string, words []string) bool {
	separates := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(text), separates), func(word string) bool {
		return slices.Contains(words, word)
	})
}
