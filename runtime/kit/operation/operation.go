// Package operation defines a row of the generated operation table, and the one way in
// which every surface runs it.
package operation

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
	"omh/runtime/kit/view"
)

// An Effect is the most that an operation does.
type Effect string

// The effects.
const (
	Read  Effect = "read"
	Write Effect = "write"
	Spawn Effect = "spawn"
)

// A Spec is one operation. H supplies the areas' handlers.
type Spec[H any] struct {
	Name         string // the command path
	Aliases      []string
	Summary, Doc string
	Examples     []string
	Effect       Effect
	Surfaces     env.Surface
	ForWrappers  bool   // prints JSON whenever stdout is not a terminal
	Tool         string // its name for the plugin and MCP
	ToolSchema   string
	Args         []Arg
	FlagRules    []FlagRule
	View         *view.Layout

	NewArgs   func() codec.Record
	NewResult func() codec.Record // nil for a server
	Run       func(H, *env.Writer, codec.Record) (codec.Record, error)
}

// A Group is a command that only holds other commands.
type Group struct{ Name, Summary string }

// A Position says which of the words after the command an argument takes.
type Position uint8

// An argument with no position is a flag.
const (
	OneWord Position = iota + 1
	Words            // the rest, joined with spaces
	Rest             // the rest, as a list
)

// An Arg is one field of an operation's arguments.
type Arg struct {
	Key      string
	Flag     string // "" when the command line does not take it
	Position Position
	Required bool
	CLIOnly  bool // a model may not give it
	IsPath   bool
	Help     string
	Choices  []string
}

// Take returns the values that an argument takes from the start of some words, and the words that are left.
func (a Arg) Take(words []string) (values, rest []string) {
	switch {
	case a.Position == 0 || len(words) == 0:
		return nil, words
	case a.Position == OneWord:
		return words[:1], words[1:]
	case a.Position == Words:
		return []string{strings.Join(words, " ")}, nil
	}
	return words, nil
}

// Defaults returns the operation's arguments as they are before the caller gives any.
func (s *Spec[H]) Defaults() codec.Record {
	args := s.NewArgs()
	codec.SetDefaults(args)
	return args
}

// Invoke admits the arguments and runs the handler. A handler therefore never sees an
// invalid argument, nor a secret in one that has a class. If one of its writes fails, the
// earlier ones are taken back.
func (s *Spec[H]) Invoke(handlers H, r env.Reader, args codec.Record) (codec.Record, error) {
	if err := codec.Admit(args); err != nil {
		return nil, &ArgumentError{err}
	}
	if problems := s.typedProblems(args); problems != nil {
		return nil, &ArgumentError{problems}
	}
	if rule := s.brokenRule(args); rule != nil {
		spell := func(key string) string { return key }
		if r.Surface == env.CLI {
			spell = s.Spelling
		}
		return nil, errors.New(rule.Sentence(spell))
	}
	revisionGuard, err := guard(s.Name, args)
	if err != nil {
		return nil, err
	}
	w := &env.Writer{Reader: r, Store: store.Writer{Reader: r.Home}, Guard: revisionGuard}
	if s.Effect == Write { // what a program did cannot be taken back, so neither is the record of it
		w.Store.Trail = new(store.Trail)
	}
	result, err := s.Run(handlers, w, args)
	if errors.Is(err, store.ErrCannotWrite) && !errors.Is(err, env.ErrPartWay) && !w.Store.TakeBack() {
		err = fmt.Errorf("%w; %w", err, env.ErrPartWay)
	}
	return result, err
}

// typedProblems refuses two things that a class accepts and a command line should not. One is a required
// text left blank, as an unset shell variable leaves it. The other is a secret in a path: redacted, the
// path would lead elsewhere; as it stands, it would reach file names, undo records and other programs' configs.
func (s *Spec[H]) typedProblems(args codec.Record) (problems codec.Problems) {
	for _, arg := range s.Args {
		if arg.Flag == "" || s.Surfaces&env.CLI == 0 {
			continue
		}
		switch value := codec.Lookup(reflect.ValueOf(args), arg.Key); {
		case arg.Required && value.Kind() == reflect.String && strings.TrimSpace(value.String()) == "":
			problems = append(problems, codec.Problem{Path: arg.Key, Cause: "is empty; give it a value"})
		case arg.IsPath && codec.HasSecret(fmt.Sprint(value)):
			const cause = "looks as if it holds a secret; give a path without one"
			problems = append(problems, codec.Problem{Path: arg.Key, Cause: cause})
		}
	}
	return problems
}

// An ArgumentError holds problems with the arguments themselves, which a surface may spell its own way.
type ArgumentError struct{ Err error }

func (e *ArgumentError) Error() string { return e.Err.Error() }
func (e *ArgumentError) Unwrap() error { return e.Err }

// guard reads the revision guard from the arguments. The digest leaves out the expected
// revision, which an honest retry may have refreshed.
func guard(name string, args codec.Record) (store.Guard, error) {
	g := store.Guard{Operation: name}
	id := codec.Lookup(reflect.ValueOf(args), "mutation_id")
	expected := codec.Lookup(reflect.ValueOf(args), "expected_revision")
	if !id.IsValid() || !expected.IsValid() {
		return g, nil
	}
	g.MutationID, g.ExpectedRevision = id.String(), expected.Interface().(*int)
	if g.MutationID == "" {
		return g, nil
	}
	expected.SetZero()
	data, err := codec.Encode(args)
	expected.Set(reflect.ValueOf(g.ExpectedRevision))
	g.Digest = codec.Digest(data)
	return g, err
}
