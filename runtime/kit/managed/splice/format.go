package splice

import (
	"bytes"
	"cmp"
	"reflect"
	"unicode/utf8"
)

// A Format is a config syntax.
type Format string

// The formats. JSON includes JSONC: comments and trailing commas.
const (
	YAML Format = "yaml"
	JSON Format = "json"
	TOML Format = "toml"
)

// Limits on a file. JSON gets more room because Claude Code keeps its history
// beside its settings.
const (
	maxBytes     = 1 << 20
	maxJSONBytes = 32 << 20
	maxDepth     = 1000
	maxJSONItems = 500_000 // each takes about a kilobyte while the file is edited
)

// MaxBytes is the size of the largest file that is accepted.
func (f Format) MaxBytes() int {
	if f == JSON {
		return maxJSONBytes
	}
	return maxBytes
}

// A document is a parsed file.
type document interface {
	values() map[string]any
	// line is where the key at path is written, or the nearest one above it.
	line(path []string) int
	// propose returns patches that may carry out e, the best first. It is called
	// only when e changes the values. An error says why, should none of them do.
	propose(e Edit) ([]Patch, error)
}

const bom = "\ufeff"

func (f Format) parse(src []byte) (document, error) {
	if len(src) > f.MaxBytes() {
		return nil, refuse(0, "the file is larger than %d MiB", f.MaxBytes()>>20)
	}
	body := text(bytes.TrimPrefix(src, []byte(bom)))
	for at := 0; at < len(body); {
		r, size := utf8.DecodeRune(body[at:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return nil, refuse(body.lineOf(at), "the file is not saved as UTF-8")
		}
		at += size
	}
	switch f {
	case YAML:
		return parseYAML(body)
	case JSON:
		return parseJSON(body)
	case TOML:
		return parseTOML(body)
	}
	return nil, refuse(0, "%q is not a config format", f)
}

// Decode returns the values in src. Each is nil, a string, a bool, a Literal,
// a []any or a map[string]any. YAML is read as version 1.1, and of two equal
// keys the last wins.
func (f Format) Decode(src []byte) (map[string]any, error) {
	doc, err := f.parse(src)
	if err != nil {
		return nil, err
	}
	return doc.values(), nil
}

// Apply carries out e on src and returns the new text with the patch that made
// it. The patch is empty if src already satisfies e. Errors are *Refusal.
func (f Format) Apply(src []byte, e Edit) ([]byte, Patch, error) {
	if !writable(e.Path) || len(e.Path) == 0 || e.adds() && !writable(e.Value) {
		return nil, nil, refuse(0, "the value for %s is not text that a config can hold", e.Key())
	}
	doc, err := f.parse(src)
	if err != nil {
		return nil, nil, err
	}
	want, conflict := e.outcome(doc.values(), 0)
	if conflict != nil {
		return nil, nil, refuse(doc.line(conflict.path), "%s %s", dotted(conflict.path), conflict.cause)
	}
	if reflect.DeepEqual(want, doc.values()) {
		return src, nil, nil
	}
	patches, obstacle := doc.propose(e)
	for _, patch := range patches {
		if bytes.HasPrefix(src, []byte(bom)) {
			for i := range patch {
				patch[i].At += len(bom)
			}
		}
		if out, ok := patch.Apply(src); len(out) > f.MaxBytes() {
			return nil, nil, refuse(0, "the file would grow past %d MiB", f.MaxBytes()>>20)
		} else if ok && f.yields(out, want, e) {
			return out, patch, nil
		}
	}
	refusal := refuse(doc.line(e.Path), "%s is laid out so that editing it would change other values", e.Key())
	return nil, nil, cmp.Or(obstacle, refusal)
}

// yields reports whether out holds exactly the wanted values.
func (f Format) yields(out []byte, want map[string]any, e Edit) bool {
	got, err := f.Decode(out)
	if err != nil {
		return false
	}
	if f == TOML && e.Op == OpDelete {
		// A table that only its sub-table's header declared goes with it.
		got, want = withoutEmpty(got, e.Path), withoutEmpty(want, e.Path)
	}
	return reflect.DeepEqual(got, want)
}

// Revert undoes the patch that carried out e, in a text that someone has changed elsewhere since.
// Unlike Retract it brings back what was there, such as a null or a lone string. It reports
// false unless carrying out e on its result gives the values of src again.
func (f Format) Revert(src []byte, e Edit, patch Patch) ([]byte, bool) {
	if len(patch) == 0 {
		return nil, false
	}
	// A patch runs from the end of the text, so each later splice has moved the first.
	shift := bytes.LastIndex(src, []byte(patch[0].New)) - patch[0].At
	for _, s := range patch[1:] {
		shift -= len(s.New) - len(s.Old)
	}
	inverse := patch.Inverse()
	for i := range inverse {
		inverse[i].At += shift
	}
	out, ok := inverse.Apply(src)
	before, err := f.Decode(out)
	if !ok || err != nil || e.Holds(before) {
		return nil, false
	}
	again, conflict := e.outcome(before, 0)
	return out, conflict == nil && f.yields(src, again, e)
}

// Retract takes the value of an earlier Append or Set out of src, however the
// file was reformatted since. Containers that this leaves empty go too, except
// the first kept keys of the path, which were there before the edit. A value
// that someone has changed is no longer ours and stays.
func (f Format) Retract(src []byte, e Edit, kept int) ([]byte, error) {
	src, patch, err := f.Apply(src, e.Undo())
	for n := len(e.Path); len(patch) > 0 && n > kept; n-- {
		values, _ := f.Decode(src) // Apply has parsed it
		if value, _ := Lookup(values, e.Path[:n]...); !isEmpty(value) {
			continue
		}
		// One that hides an earlier key of its name cannot go.
		if out, _, err := f.Apply(src, Delete(e.Path[:n], nil)); err == nil {
			src = out
		}
	}
	return src, err
}
