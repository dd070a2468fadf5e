//go:build unix

package mishaps

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/operation"
	"omh/tests/harness"
)

const (
	token   = "ghp_" + "0123456789abcdefghijklmnopqrstuvwxyz"
	escapes = "a\x1b]0;title\a\x1b[31m\u009b2Jb"
	climber = "../../climbed"
)

// tryCarelessText puts a token, terminal escapes and a path that climbs into each text argument in turn.
func (s *step) tryCarelessText() {
	for i, arg := range s.op.Args {
		if !s.takesText(arg) {
			continue
		}
		name := "a token in " + arg.Flag
		o := s.try(name, s.giving(arg, token), nil)
		for _, path := range o.changed {
			if strings.Contains(path, token) || bytes.Contains(o.after[path].data, []byte(token)) {
				s.fail(name, o, "it is in "+path)
			}
		}
		if strings.Contains(o.Stdout+o.Stderr, token) {
			s.fail(name, o, "it was printed")
		}
		if name = "escapes in " + arg.Flag; s.sampled(i, 8) {
			if o := s.try(name, s.giving(arg, escapes), nil); strings.ContainsAny(o.Stdout+o.Stderr, "\x1b\a\u009b") {
				s.fail(name, o, "they reach the terminal")
			}
		}
		if s.sampled(i+2, 16) {
			s.try("100 KB in "+arg.Flag, s.giving(arg, strings.Repeat("fix a.py: (\"é ", 7000)), nil)
		}
		if name = climber + " in " + arg.Flag; !arg.IsPath && s.sampled(i+4, 8) {
			o := s.try(name, s.giving(arg, climber), nil)
			at := slices.IndexFunc(o.changed, func(path string) bool {
				return strings.HasPrefix(filepath.Base(path), "climbed")
			})
			if at >= 0 {
				s.fail(name, o, "it named "+o.changed[at])
			}
		}
	}
}

// tryWrongFiles names a folder, and a file that is larger than the memory allowed, wherever a path is taken.
func (s *step) tryWrongFiles() {
	for i, arg := range s.op.Args {
		if !arg.IsPath || arg.Flag == "" || !s.sampled(i, 2) {
			continue
		}
		dir := s.TempDir()
		s.try("a folder as "+arg.Flag, s.giving(arg, dir), nil)
		// A log has no limit, so all of it would be read. The race detector needs more room than the cap.
		if strings.HasSuffix(arg.Flag, "-jsonl") || harness.Race() {
			continue
		}
		huge := filepath.Join(dir, "huge.json")
		must(s.T, errors.Join(os.WriteFile(huge, nil, 0o600), os.Truncate(huge, 2<<30)))
		s.try("2 GiB as "+arg.Flag, s.giving(arg, huge), afterShell("ulimit -d 500000"))
	}
}

func (s *step) takesText(arg operation.Arg) bool {
	if arg.Flag == "" || len(arg.Choices) > 0 {
		return false
	}
	field := codec.Lookup(reflect.ValueOf(s.op.NewArgs()), arg.Key).Type()
	return field.Kind() == reflect.String || field.Kind() == reflect.Slice && field.Elem().Kind() == reflect.String
}

// giving returns the command line with one argument set to a text. A request keeps its words, so that it
// goes as far as before.
func (s *step) giving(arg operation.Arg, text string) []string {
	args, first := slices.Clone(s.args), len(strings.Fields(s.op.Name))
	at := first + slices.IndexFunc(slices.DeleteFunc(slices.Clone(s.op.Args), func(a operation.Arg) bool {
		return a.Position == 0
	}),
		func(a operation.Arg) bool { return a.Key == arg.Key })
	switch given := slices.Index(args, "--"+arg.Flag); {
	case arg.Position == operation.OneWord && at < len(args) && !strings.HasPrefix(args[at], "-"):
		args[at] = text
	case arg.Position != 0:
		args = append(args, text)
	case given < 0:
		args = append(args, "--"+arg.Flag, text)
	case strings.ContainsAny(args[given+1], " :"):
		args[given+1] += " " + text
	default:
		args[given+1] = text
	}
	return args
}
