// Package codec turns outside bytes into valid records and back. It owns strict
// decoding, the field classes, and the redaction that runs before anything is stored.
package codec

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Record is a generated struct. Check presents each of its fields to c, so one
// method serves validation, redaction and the filling in of constants.
type Record interface {
	Check(c *Context)
}

// maxProblems bounds a report, so that a hopeless document still gives a short message.
const maxProblems = 8

type mode int

const (
	validating mode = iota
	stamping        // only fill in constants
	admitting       // redact a caller's arguments, and refuse what is too long
	scrubbing       // redact for storage, and clip what is too long
	concealing      // keep only names, words, times and digests
)

// A Context is one walk over a record.
type Context struct {
	mode     mode
	path     []step
	problems Problems
}

type step struct {
	name  string
	index int // used when name is empty
}

// A Problem is one field that is not as its record requires.
type Problem struct {
	Path  string
	Cause string

	newKey bool // the problem is a key that is like none of the record's
}

// Problems is the error that decoding and validation return.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = strings.TrimSpace(p.Path + " " + p.Cause)
	}
	return strings.Join(lines, "; ")
}

// Validate reports the fields of r that break its schema. It changes nothing.
func Validate(r Record) error { return walk(r, validating) }

// Admit makes a caller's arguments safe to act on: it redacts them, then validates.
func Admit(r Record) error { return walk(r, admitting) }

// Scrub makes r fit to store: it fills in constants, redacts, clips, then validates.
func Scrub(r Record) error { return walk(r, scrubbing) }

// Conceal makes r fit to share: free text and paths go, and references become handles.
func Conceal(r Record) { _ = walk(r, concealing) } // nothing is validated, so nothing fails

func walk(r Record, m mode) error {
	c := Context{mode: m}
	r.Check(&c)
	return c.err()
}

func (c *Context) err() error {
	if len(c.problems) == 0 {
		return nil
	}
	return c.problems
}

// Fail reports a problem with the named field of the value being walked.
func (c *Context) Fail(name, format string, args ...any) {
	if c.mode == stamping || len(c.problems) == maxProblems {
		return
	}
	var path strings.Builder
	for _, s := range c.path {
		if s.name == "" {
			path.WriteString("[" + strconv.Itoa(s.index) + "]")
		} else {
			path.WriteString("." + s.name)
		}
	}
	if name != "" {
		path.WriteString("." + name)
	}
	problem := Problem{Path: strings.TrimPrefix(path.String(), "."), Cause: fmt.Sprintf(format, args...)}
	c.problems = append(c.problems, problem)
}

func (c *Context) within(s step, visit func()) {
	c.path = append(c.path, s)
	visit()
	c.path = c.path[:len(c.path)-1]
}

// Record walks a nested record. An element of a list or map has no name.
func (c *Context) Record(name string, r Record) {
	if name == "" {
		r.Check(c)
		return
	}
	c.within(step{name: name}, func() { r.Check(c) })
}

// List checks a list's length (a most of 0 is no bound) and visits each element.
func (c *Context) List(name string, length, least, most int, visit func(i int)) {
	if length < least {
		c.Fail(name, "needs at least %d item(s)", least)
	}
	if most > 0 && length > most {
		c.Fail(name, "has %d items; the limit is %d", length, most)
		return
	}
	if visit == nil {
		return
	}
	each := func() {
		for i := range length {
			c.within(step{index: i}, func() { visit(i) })
		}
	}
	if name == "" { // a list in a map or in another list has no name of its own
		each()
		return
	}
	c.within(step{name: name}, each)
}

// Map visits the values of a map in key order. Keys are caller's text too, so a
// secret in one is refused.
func Map[V any](c *Context, name string, m map[string]V, visit func(v *V)) {
	c.within(step{name: name}, func() {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if c.mode >= admitting && HasSecret(key) {
				c.Fail("", "has a key that looks like a secret")
				continue
			}
			value := m[key]
			c.within(step{name: key}, func() { visit(&value) })
			if c.mode != validating {
				m[key] = value
			}
		}
	})
}

// Const checks a field that has one possible value, or fills it in.
func Const[T comparable](c *Context, name string, field *T, want T) {
	if c.mode != validating {
		set(field, want)
	} else if *field != want {
		c.Fail(name, "must be %v", want)
	}
}

// OneOf checks that value is a member of a vocabulary.
func OneOf[T ~string](c *Context, name string, value T, members []T) {
	if c.mode == stamping || slices.Contains(members, value) {
		return
	}
	hint := DidYouMean(string(value), members)
	if hint == "" && len(members) <= 16 {
		hint = "; use one of: " + Join(members)
	}
	c.Fail(name, "cannot be %s%s", Quote(string(value)), hint)
}

// AtLeast checks a lower bound.
func (c *Context) AtLeast(name string, value, bound float64) {
	if !(value >= bound) {
		c.Fail(name, "must be at least %s", strconv.FormatFloat(bound, 'f', -1, 64))
	}
}

// AtMost checks an upper bound.
func (c *Context) AtMost(name string, value, bound float64) {
	if !(value <= bound) {
		c.Fail(name, "must be at most %s", strconv.FormatFloat(bound, 'f', -1, 64))
	}
}

// Rule reports the named field when a cross-field rule does not hold.
func (c *Context) Rule(name string, holds bool, cause string) {
	if !holds {
		c.Fail(name, "%s", cause)
	}
}
