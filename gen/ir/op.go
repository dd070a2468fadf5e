package ir

import (
	"slices"
	"strings"

	"omh/runtime/kit/operation"
)

// An Op is one operation. Its name is its command path.
type Op struct {
	Decl
	Summary, Effect, Output, Tool string
	Expose, Aliases, Examples     []string
	View                          *View
	FlagRules                     []operation.FlagRule `json:"-"`
	Args                          *Record              `json:"-"`
	Result                        *Record              `json:"-"` // nil for a server
}

// Area returns the name of the package that handles the operation.
func (o *Op) Area() string {
	area, _, _ := strings.Cut(o.Pos.Stem(), "_")
	return area
}

// On reports whether the operation is exposed on a surface.
func (o *Op) On(surface string) bool { return slices.Contains(o.Expose, surface) }

// IsTool reports whether a model can call the operation.
func (o *Op) IsTool() bool { return o.On("plugin") || o.On("mcp") }

// Description returns the summary, the longer text and the rules on flags, as the command line's manual gives them.
func (o *Op) Description() string {
	spell := func(key string) string { return Find(o.Args.Fields(), key).Spelling() }
	text := strings.TrimSpace(o.Summary + ". " + o.Doc)
	return strings.TrimSpace(text + " " + operation.Describe(o.FlagRules, spell))
}

// A View says how a result reads as text. Its strings are dotted paths of keys.
type View struct {
	Text, Title, Empty, Quote, Next string
	Facts                           []string
	Tables                          []ViewTable
}

// A ViewTable shows a list, one row for each item.
type ViewTable struct {
	Rows    string
	Columns []string
}

// GlobalSpellings returns the flags that every command takes, as they are typed.
func (s *Spec) GlobalSpellings() []string {
	spellings := []string{"--help"}
	for _, f := range s.GlobalFlags.Fields() {
		spellings = append(spellings, f.Spelling())
	}
	return spellings
}
