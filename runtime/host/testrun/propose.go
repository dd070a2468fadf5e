package testrun

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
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
	return anyFileMatches(dir, hint.Files, hint.Matching, hint.Unless)
}

// anyFileMatches reports whether dir holds a file that one of the globs names, and whose text matches one pattern and
// not the other. An empty pattern asks for nothing.
func anyFileMatches(dir string, globs []string, matching, unless string) bool {
	var present []string
	for _, glob := range globs {
		names, _ := fs.Glob(os.DirFS(dir), glob) // fails only for a malformed pattern
		present = append(present, names...)
	}
	return slices.ContainsFunc(present, func(name string) bool {
		if matching == "" {
			return true
		}
		text := readText(filepath.Join(dir, name))
		return pattern(matching).MatchString(text) && (unless == "" || !pattern(unless).MatchString(text))
	})
}

// readText returns the text of a project's file, or "" if it has none that can be read.
func readText(path string) string {
	data, _ := disk.Head(path, policy.InputBytes)
	text, _ := codec.ReadText(codec.TextReader(bytes.NewReader(data)), policy.InputBytes)
	return text
}
