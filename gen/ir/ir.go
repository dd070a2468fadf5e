// Package ir is the spec as plain Go values: what the loader produces and every emitter reads.
package ir

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// A Spec is everything under spec/. Each list is sorted by file and then by position.
type Spec struct {
	// IsPack is set for a team's pack, which has only a Product and Skills.
	IsPack bool

	Product    Product
	Classes    []*Class
	Vocabs     []*Vocab
	Records    []*Record // not the arguments of operations
	Stores     []*Store
	Ops        []*Op
	Groups     map[string]string // command path to summary
	Tables     []*Table
	WordLists  []*WordList
	Limits     []*Limit
	Machines   []*Machine
	Skills     []*Skill
	Boundaries []*Boundary
	Upgrades   []*Upgrade

	GlobalFlags   *Record
	ChangeClasses []*ChangeClass
	HermesTools   HermesTools

	// What the router learns from, besides each skill's examples.
	Lexicon, NoWorkflow, Chats, Asides Text

	// The subjects by which a request finds the skills of other authors.
	Subjects Text

	// What memory recall knows about words.
	Synonyms, Topics Text
}

// Product names the program, or the pack.
type Product struct {
	Name, Version, Description string
	HomeFile                   string   `json:"home_file"`
	Hosts                      []string // the coding agents that get a pack as a plugin
}

// A Pos is a place in the spec. File is relative to the repository.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Stem returns the file's name without its folder and extension.
func (p Pos) Stem() string { return strings.TrimSuffix(path.Base(p.File), path.Ext(p.File)) }

// A Decl is what every named thing in the spec has.
type Decl struct {
	Name string
	Doc  string
	Pos  Pos `json:"-"`
}

// Declared returns d, so that generic code can reach it in any declaration.
func (d *Decl) Declared() *Decl { return d }

// Declaration is any type that embeds a Decl.
type Declaration interface{ Declared() *Decl }

// Find returns the declaration with a name, or nil.
func Find[D Declaration](list []D, name string) (found D) {
	if i := slices.IndexFunc(list, func(d D) bool { return d.Declared().Name == name }); i >= 0 {
		return list[i]
	}
	return found
}

// Names lists the names of some declarations.
func Names[D Declaration](list []D) []string {
	names := make([]string, len(list))
	for i, d := range list {
		names[i] = d.Declared().Name
	}
	return names
}

// A Class is a kind of string, with its bounds and what redaction does to it.
type Class struct {
	Decl
	Expect, Pattern, Forbid, Treatment string
	Max                                int
	RefusesEmpty                       bool `json:"-"` // by its pattern
}

// A Vocab is a closed set of words.
type Vocab struct {
	Decl
	Members []*Decl `json:"-"`
}

// A Store is a family of files that hold one record type.
type Store struct {
	Decl
	Noun, Path string
	Record     *Record `json:"-"`
}

// Fixture returns where a document of one of its formats is kept, below tests/records.
func (s *Store) Fixture(format string) string {
	if s.Record.SchemaID() == "" {
		format = s.Name + "/v" + format
	}
	return "testdata/" + strings.ReplaceAll(format, "/", ".") + ".json"
}

// IsLedger reports whether each file holds many records, one a line.
func (s *Store) IsLedger() bool { return strings.HasSuffix(s.Path, ".jsonl") }

// An Upgrade accounts for changes to stored files that no migration of a record can carry.
type Upgrade struct {
	Decl
	Test   string
	Covers []string // the changes, as the diff words them
}

// A Table is a list of constant records.
type Table struct {
	Decl
	Package string
	Key     string           // the field that identifies a row, if one does
	Partial bool             // some members of the key's vocabulary have no row
	Row     *Record          `json:"-"`
	Rows    []map[string]any `json:"-"` // as JSON decodes them
}

// Has reports whether some row holds a value under a key.
func (t *Table) Has(key, value string) bool {
	return t != nil && slices.ContainsFunc(t.Rows, func(row map[string]any) bool { return row[key] == value })
}

// A WordList is a list of plain strings.
type WordList struct {
	Decl
	Words []string
}

// A Limit is a count, or a duration when Duration is not zero.
type Limit struct {
	Decl
	Value    int
	Duration time.Duration `json:"-"`
	// Within names the limit that this one must stay below, if any.
	Within string
}

// A Machine is a transition table over two vocabularies.
type Machine struct {
	Decl
	Noun, Initial  string
	Final          []string
	Transitions    []Transition
	States, Events *Vocab `json:"-"`
}

// A Transition leads from any of some states, on one event, to one state.
type Transition struct {
	From   []string
	On, To string
}

// A Text is a file of the spec that is not CUE.
type Text struct {
	Path string // relative to the repository
	Body string
}

// A ChangeClass holds the rules for a change to some paths.
type ChangeClass struct {
	Decl
	Paths []string
	Rules []ChangeRule `json:"-"`
}

// A ChangeRule is enforced by its tests, or by review when it has none.
type ChangeRule struct {
	Pos   Pos
	Rule  string
	Tests []string // each "<package> <Test>"
}

// A Boundary is a safety promise, and how it stands on each lane.
type Boundary struct {
	Decl
	CLI, Plugin, Fanout Lane
}

// Lanes yields the boundary's lanes with their names, always in the same order.
func (b *Boundary) Lanes(yield func(string, Lane) bool) {
	_ = yield("cli", b.CLI) && yield("plugin", b.Plugin) && yield("fanout", b.Fanout)
}

// A Lane names either the Go symbols that enforce a boundary or what stops it being enforced.
type Lane struct {
	EnforcedBy []string `json:"enforced_by"`
	BlockedBy  string   `json:"blocked_by"`
	// Test tries to cross the boundary. It is a folder, a space and the test's name.
	Test string `json:"test"`
}
