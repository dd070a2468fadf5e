package testrun

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// Propose returns the checks that the files in dir show.
func Propose(dir string) []record.DeclaredCheck {
	var taken []record.CheckHint
	var checks []record.DeclaredCheck
	for _, hint := range policy.CheckHints {
		sameKind := func(t record.CheckHint) bool { return t.Kind == hint.Kind }
		covered := slices.ContainsFunc(taken, func(t record.CheckHint) bool {
			return sameKind(t) && (t.Toolchain == "" || t.Toolchain == hint.Toolchain)
		})
		if covered || !shows(dir, hint) {
			continue
		}
		name := string(hint.Kind)
		if slices.ContainsFunc(taken, sameKind) {
			name += "-" + hint.Toolchain
		}
		taken, checks = append(taken, hint), append(checks, record.DeclaredCheck{Name: name, Command: strings.Fields(hint.Command)})
	}
	// A lint alone would make an untested tree read as verified.
	if !slices.ContainsFunc(taken, func(t record.CheckHint) bool { return t.Kind == vocab.CommandKindTest }) {
		return nil
	}
	return checks
}

func shows(dir string, hint record.CheckHint) bool {
	if hint.Beside != "" && !disk.Exists(filepath.Join(dir, hint.Beside)) {
		return false
	}
	var present []string
	for _, pattern := range hint.Files {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // fails only for a malformed pattern
		present = append(present, names...)
	}
	return slices.ContainsFunc(present, func(name string) bool {
		if hint.Matching == "" {
			return true
		}
		data, _ := disk.Head(filepath.Join(dir, name), policy.InputBytes)
		text, err := codec.ReadText(codec.TextReader(bytes.NewReader(data)), policy.InputBytes)
		return err == nil && regexp.MustCompile(hint.Matching).MatchString(text) &&
			(hint.Unless == "" || !regexp.MustCompile(hint.Unless).MatchString(text))
	})
}
