// Package splice changes one value in a YAML, JSON or TOML file that belongs
// to someone else, and leaves every other byte as it was.
//
// A format locates the value with a real parser and proposes byte splices. A
// proposal is accepted only if the spliced text parses to exactly the values
// that the edit should produce, so a layout that nobody foresaw ends in a
// refusal and never in a damaged file. The package does no I/O.
package splice

import (
	"bytes"
	"fmt"
	"slices"
)

// A Splice replaces the text Old, found at byte offset At, with New.
type Splice struct {
	At  int    `json:"at"`
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

// A Patch is a series of splices. Each offset refers to the text as the
// splices before it left it.
type Patch []Splice

// Apply returns the patched text, or false if src is not the text that the
// patch was made for.
func (p Patch) Apply(src []byte) ([]byte, bool) {
	for _, s := range p {
		if s.At < 0 || s.At > len(src) || !bytes.HasPrefix(src[s.At:], []byte(s.Old)) {
			return nil, false
		}
		src = slices.Concat(src[:s.At], []byte(s.New), src[s.At+len(s.Old):])
	}
	return src, true
}

// Inverse returns the patch that undoes p.
func (p Patch) Inverse() Patch {
	inverse := make(Patch, 0, len(p))
	for _, s := range slices.Backward(p) {
		inverse = append(inverse, Splice{At: s.At, Old: s.New, New: s.Old})
	}
	return inverse
}

// A Refusal says why a file cannot be read or edited. It names keys but never
// quotes a value, because configs hold API keys.
type Refusal struct {
	Line  int // counted from 1; 0 if no single line is at fault
	Cause string
}

func (r *Refusal) Error() string {
	if r.Line == 0 {
		return r.Cause
	}
	return fmt.Sprintf("line %d: %s", r.Line, r.Cause)
}

func refuse(line int, format string, args ...any) error {
	return &Refusal{Line: line, Cause: fmt.Sprintf(format, args...)}
}
