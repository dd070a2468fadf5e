package managed

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"

	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/store"
)

// A Config is another program's settings file.
type Config struct {
	Path   string // absolute; it may be missing, or a symlink
	Format splice.Format
	// UndoDir holds the undo records, one for each config. Everyone who edits a
	// config names the same folder, so that one revert undoes them all.
	UndoDir string
}

// A Request says how a config is to change.
type Request struct {
	// Add lists Append and Set edits, which are recorded so that they can be
	// undone. A Set replaces an earlier Set of ours, but never the user's value.
	Add []splice.Edit
	// Withdraw picks earlier edits of ours to undo, unless Add has them too. If nobody
	// else has touched the file it gets its bytes back, and otherwise only our values go.
	Withdraw func(splice.Edit) bool
	// Discard lists Remove and Delete edits for values that are not ours. They
	// are final: recording them would copy the user's values.
	Discard []splice.Edit
}

// ErrChanged means that someone wrote a config between plan and apply.
var ErrChanged = errors.New("another program changed it meanwhile; run the command again")

// A Change is a planned rewrite of one config.
type Change struct {
	Config
	Target    string        // the file that is written, after symlinks
	Digest    string        // of the content that the plan is based on
	Added     []splice.Edit // edits that were not in the file yet
	Withdrawn []splice.Edit
	Altered   []splice.Edit // those of Withdrawn whose value someone has changed, and which stays

	existed       bool
	before, after []byte
	recorded      undoRecord     // as found on disk
	record        undoRecord     // as it is to be
	history       []step         // the steps that before holds
	values        map[string]any // of after
}

// Plan works out the change that r asks for. An error that wraps a
// *splice.Refusal is a fault in the user's file.
func (c Config) Plan(r Request) (*Change, error) {
	ch := &Change{Config: c}
	var err error
	if ch.Target, err = followLinks(c.Path); err != nil {
		return nil, err
	}
	if ch.before, ch.existed, err = c.Read(); err != nil {
		return nil, err
	}
	if ch.recorded, err = readUndo(c.undoPath()); err != nil {
		return nil, err
	}
	ch.Digest = Digest(ch.before)
	ch.after = ch.before
	ch.history = ch.recorded.stepsFor(ch.Digest)
	ch.record = undoRecord{Path: c.Path, Format: c.Format, Created: ch.recorded.Created || !ch.existed}
	if err := ch.edit(r); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Path, err)
	}
	if ch.Changes() {
		if err := checkRewritable(ch.Target); err != nil {
			return nil, err
		}
	}
	return ch, nil
}

// Read returns the content of the config, and whether the file exists. It reads
// just enough of an oversized file for the format to refuse it.
func (c Config) Read() ([]byte, bool, error) {
	data, err := disk.Head(c.Path, int64(c.Format.MaxBytes())+1)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	return data, err == nil, err
}

// Values returns what the config holds. A missing file holds nothing.
func (c Config) Values() (map[string]any, error) {
	content, _, err := c.Read()
	if err != nil {
		return nil, err
	}
	return c.Format.Decode(content)
}

func (ch *Change) edit(r Request) error {
	values, err := ch.Format.Decode(ch.before)
	if err != nil {
		return err
	}
	ch.values = values
	var kept []splice.Edit
	for _, s := range ch.history {
		// Replacing a value that someone has added to would lose their part.
		current, _ := splice.Lookup(values, s.Edit.Path...)
		replaced := reflect.DeepEqual(current, s.Edit.Value) && slices.ContainsFunc(r.Add, func(e splice.Edit) bool {
			return e.Op == splice.OpSet && slices.Equal(e.Path, s.Edit.Path)
		})
		switch unwanted := replaced || r.Withdraw != nil && r.Withdraw(s.Edit); {
		case unwanted && !slices.ContainsFunc(r.Add, s.Edit.Equal):
			ch.Withdrawn = append(ch.Withdrawn, s.Edit)
			if s.Edit.Op == splice.OpSet && current != nil && !s.Edit.Holds(values) {
				ch.Altered = append(ch.Altered, s.Edit)
			}
		case s.Edit.Holds(values): // what the user has taken out or changed since is not put back
			kept = append(kept, s.Edit)
		}
	}

	// Steps are undone from the last, so taking one out of the middle means
	// undoing them all and redoing the rest. That keeps the undo exact.
	ch.record.Steps = slices.Clone(ch.history)
	if len(ch.Withdrawn) > 0 || len(r.Discard) > 0 {
		if err := ch.rebuild(kept, r.Discard); err != nil {
			return err
		}
	}
	for _, e := range r.Add {
		added, err := ch.push(e)
		if err != nil {
			return err
		}
		if added {
			ch.Added = append(ch.Added, e)
		}
	}
	return nil
}

func (ch *Change) rebuild(kept, discard []splice.Edit) (err error) {
	for _, s := range slices.Backward(ch.history) {
		if ch.after, err = s.undo(ch.Format, ch.after); err != nil {
			return err
		}
	}
	ch.record.Steps = nil
	for _, e := range discard {
		if ch.after, _, err = ch.Format.Apply(ch.after, e); err != nil {
			return err
		}
	}
	if ch.values, err = ch.Format.Decode(ch.after); err != nil {
		return err
	}
	for _, e := range kept {
		if _, err := ch.push(e); err != nil {
			return err
		}
	}
	return nil
}

// push applies e and records it, unless the file satisfies it already.
func (ch *Change) push(e splice.Edit) (bool, error) {
	if e.Holds(ch.values) {
		return false, nil
	}
	out, patch, err := ch.Format.Apply(ch.after, e)
	if err != nil {
		return false, err
	}
	_, depth := splice.Lookup(ch.values, e.Path...)
	// An older step for the same value was undone by hand or never reached the file.
	ch.record.Steps = slices.DeleteFunc(ch.record.Steps, func(s step) bool {
		return s.Edit.Equal(e) || e.Op == splice.OpSet && slices.Equal(e.Path, s.Edit.Path)
	})
	ch.record.Steps = append(ch.record.Steps, step{Edit: e, Kept: depth, Patch: patch, After: Digest(out)})
	ch.after, ch.values = out, e.On(ch.values)
	return true, nil
}

// Changes reports whether Apply would alter the config.
func (ch *Change) Changes() bool { return !bytes.Equal(ch.before, ch.after) }

// Lines returns the text that the added edits insert: our lines and none of the
// user's, so it is safe to show.
func (ch *Change) Lines() []string {
	var lines []string
	for _, s := range ch.record.Steps {
		if !slices.ContainsFunc(ch.Added, s.Edit.Equal) {
			continue
		}
		for _, part := range slices.Backward(s.Patch) {
			lines = append(lines, strings.FieldsFunc(part.New, func(r rune) bool { return r == '\n' || r == '\r' })...)
		}
	}
	return lines
}

// Apply saves the undo record and then rewrites the config's content. It fails
// with ErrChanged if the file is no longer the one that was planned for.
func (ch *Change) Apply() error {
	_ = os.Remove(siblingTemp(ch.Target)) // a kill may have left a copy of the config
	if ch.Changes() {
		// Until the rename the file holds the old steps, so both sets are saved.
		pending := ch.record
		if len(ch.history) > 0 {
			pending.Earlier, pending.EarlierDigest = ch.history, ch.Digest
		}
		if err := pending.save(ch.undoPath()); err != nil {
			return err
		}
		ch.recorded = pending
		if err := ch.write(); err != nil {
			return err
		}
	}
	if len(ch.recorded.Earlier) == 0 && len(ch.recorded.Steps) == len(ch.record.Steps) && len(ch.Withdrawn) == 0 {
		return nil
	}
	return ch.record.save(ch.undoPath())
}

func (ch *Change) write() error {
	unchanged := func() error {
		now, _, err := ch.Read()
		// Two configs can be links to one file, which then gets the same change twice.
		if err == nil && !bytes.Equal(now, ch.before) && !bytes.Equal(now, ch.after) {
			return fmt.Errorf("%s: %w", ch.Path, ErrChanged)
		}
		return err
	}
	if len(ch.after) == 0 && ch.record.Created {
		if err := unchanged(); err != nil {
			return err
		}
		return store.Remove(ch.Target)
	}
	return rewrite(ch.Target, ch.after, unchanged)
}
