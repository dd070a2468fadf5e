package managed

import (
	"slices"
	"strings"

	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/store"
)

// An undoRecord holds our splices and digests, and nothing else of the config.
type undoRecord struct {
	Path    string        `json:"path"`
	Format  splice.Format `json:"format"`
	Created bool          `json:"created,omitempty"` // the file was not there before us
	Steps   []step        `json:"steps"`
	// Earlier is present only while a rewrite is under way. It holds the steps
	// in the content that is being replaced.
	Earlier       []step `json:"earlier,omitempty"`
	EarlierDigest string `json:"earlier_digest,omitempty"`
}

// A step is one edit as it was carried out.
type step struct {
	Edit  splice.Edit  `json:"edit"`
	Kept  int          `json:"kept"` // how many keys of the edit's path were there before
	Patch splice.Patch `json:"patch"`
	After string       `json:"after"` // digest of the content that the patch produced
}

func (s step) undo(format splice.Format, content []byte) ([]byte, error) {
	if Digest(content) == s.After {
		if restored, ok := s.Patch.Inverse().Apply(content); ok {
			return restored, nil
		}
	}
	if restored, ok := format.Revert(content, s.Edit, s.Patch); ok {
		return restored, nil
	}
	return format.Retract(content, s.Edit, s.Kept)
}

// stepsFor returns the steps that the content with this digest may hold.
func (r undoRecord) stepsFor(digest string) []step {
	switch {
	case digest == r.EarlierDigest:
		return r.Earlier
	case len(r.Steps) > 0 && digest == r.Steps[len(r.Steps)-1].After:
		return r.Steps
	}
	earlier := slices.DeleteFunc(slices.Clone(r.Earlier), func(old step) bool {
		return slices.ContainsFunc(r.Steps, func(s step) bool { return s.Edit.Equal(old.Edit) })
	})
	return append(earlier, r.Steps...)
}

func (c Config) undoPath() string { return RecordPath(c.UndoDir, c.Path) }

func readUndo(path string) (undoRecord, error) {
	var record undoRecord
	err := readRecord(path, &record)
	return record, err
}

func (r undoRecord) save(path string) error {
	if len(r.Steps)+len(r.Earlier) == 0 {
		return store.Remove(path)
	}
	return writeRecord(path, r)
}

// Edits returns the edits of ours that are recorded for the config.
func (c Config) Edits() ([]splice.Edit, error) {
	record, err := readUndo(c.undoPath())
	var edits []splice.Edit
	for _, s := range record.stepsFor("unknown") {
		edits = append(edits, s.Edit)
	}
	return edits, err
}

// Holds reports whether some recorded edit is of a kind, and whether all of that kind are still in the config.
func (c Config) Holds(ofKind func(splice.Edit) bool) (found, holds bool, err error) {
	edits, err := c.Edits()
	edits = slices.DeleteFunc(edits, func(e splice.Edit) bool { return !ofKind(e) })
	if err != nil || len(edits) == 0 {
		return false, false, err
	}
	values, err := c.Values()
	if err != nil {
		return true, false, err
	}
	return true, !slices.ContainsFunc(edits, func(e splice.Edit) bool { return !e.Holds(values) }), nil
}

// Configs lists every config that has an undo record in undoDir.
func Configs(undoDir string) ([]Config, error) {
	records, err := readRecords[undoRecord](undoDir)
	var configs []Config
	for _, record := range records {
		configs = append(configs, Config{Path: record.Path, Format: record.Format, UndoDir: undoDir})
	}
	slices.SortFunc(configs, func(a, b Config) int { return strings.Compare(a.Path, b.Path) })
	return configs, err
}
