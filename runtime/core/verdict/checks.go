package verdict

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// ChecksFile is where a project declares its checks.
const ChecksFile = workspace.ChecksFile

// ChecksExample shows the form of a checks file, for messages.
const ChecksExample = `{"checks": [{"name": "test", "command": ["make", "test"]}]}`

// Checks are the commands that a project declares. The zero value declares none.
type Checks struct {
	// Dir is the folder that holds .omh, in which they run.
	Dir  string
	List []record.DeclaredCheck
}

// LoadChecks reads the nearest checks file from dir up to the root of its working tree. It starts no process.
func LoadChecks(dir string) (Checks, error) {
	place, err := workspace.Locate(dir)
	if err != nil {
		return Checks{}, err
	}
	return checksAt(place)
}

func checksAt(place workspace.Place) (Checks, error) {
	for _, dir := range workspace.Upward(place.Dir, place.Root) {
		path := filepath.Join(dir, ChecksFile)
		data, err := disk.Head(path, policy.ChecksFileBytes+1)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		checks := Checks{Dir: dir}
		if err == nil {
			checks.List, err = ParseChecks(data)
		}
		if err != nil {
			return Checks{}, fmt.Errorf("%s: %w", path, err)
		}
		return checks, nil
	}
	return Checks{}, nil
}

// ParseChecks reads the bytes of a checks file, such as those of an earlier commit.
func ParseChecks(data []byte) ([]record.DeclaredCheck, error) {
	text, err := codec.ReadText(bytes.NewReader(data), policy.ChecksFileBytes)
	if err != nil {
		return nil, err
	}
	var file record.ChecksFile
	if err := codec.Decode([]byte(text), &file); err != nil {
		return nil, fmt.Errorf("%w; the form is %s", err, ChecksExample)
	}
	var list []record.DeclaredCheck
	for _, c := range file.Checks {
		if slices.ContainsFunc(list, func(earlier record.DeclaredCheck) bool { return earlier.Name == c.Name }) {
			return nil, fmt.Errorf("two checks are named %s; rename one", codec.Quote(c.Name))
		}
		if strings.TrimSpace(c.Command[0]) == "" {
			return nil, fmt.Errorf("the check %s names no program; the form is %s", codec.Quote(c.Name), ChecksExample)
		}
		list = append(list, c.DeclaredCheck)
	}
	return list, nil
}

// declares reports whether an invocation is one of the checks.
func (c Checks) declares(in testrun.Invocation) bool {
	return in.Dir == c.Dir && slices.ContainsFunc(c.List, func(declared record.DeclaredCheck) bool {
		return testrun.Recognise(declared.Command).Identity == in.Identity
	})
}
