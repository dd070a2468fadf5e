package store

import (
	"errors"
	"fmt"
	"io/fs"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// A Doc is a family of JSON files that each hold one record of type T.
type Doc[T any] struct {
	Layout
	Remembered int // how many applied mutations a revised record keeps
}

// maxDoc is far above any record; it bounds memory on a damaged file.
const maxDoc = 64 << 20

// Unchanged is what an Update's function returns when there is nothing to write.
var Unchanged = errors.New("unchanged") //nolint:revive,staticcheck // A signal like fs.SkipDir, never shown.

// Repeated is Unchanged for a change that the record itself shows to be a retry, however long
// ago its mutation id was forgotten.
var Repeated = errors.New("repeated") //nolint:revive,staticcheck // A signal, as Unchanged is.

// Get reads one record. The error is ErrNotFound or a *Fault where that is the cause.
func (d Doc[T]) Get(r Reader, key string) (*T, error) {
	value := new(T)
	if err := d.read(r, key, any(value).(codec.Record)); err != nil {
		return nil, err
	}
	return value, nil
}

// GetOrDefault is Get, except that a record never written reads as its defaults.
func (d Doc[T]) GetOrDefault(r Reader, key string) (*T, error) {
	value, err := d.Get(r, key)
	if errors.Is(err, ErrNotFound) {
		value, err = new(T), nil
		codec.SetDefaults(value)
	}
	return value, err
}

func (l Layout) read(r Reader, key string, into codec.Record) error {
	path, err := l.Path(r, key)
	if err != nil {
		return err
	}
	file, err := disk.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return l.NotFound(r, key)
	}
	var text string
	if err == nil {
		defer file.Close()
		text, err = codec.ReadText(file, maxDoc)
	}
	if err == nil {
		err = codec.DecodeStored([]byte(text), into)
	}
	if err != nil {
		return &Fault{Path: path, Err: cause(err)}
	}
	return nil
}

// List reads every record, in key order. One that cannot be read hides no other.
func (d Doc[T]) List(r Reader) (values []*T, faults []*Fault) {
	keys, err := d.Keys(r)
	if err != nil {
		return nil, []*Fault{{Path: d.Pattern, Err: err}}
	}
	return d.GetEach(r, keys)
}

// GetEach reads the records under some keys, passing over the keys that have none.
func (d Doc[T]) GetEach(r Reader, keys []string) (values []*T, faults []*Fault) {
	type result struct {
		value *T
		err   error
	}
	for _, read := range Each(keys, func(key string) (read result) {
		read.value, read.err = d.Get(r, key)
		return read
	}) {
		if fault, ok := errors.AsType[*Fault](read.err); ok {
			faults = append(faults, fault)
		} else if read.err == nil {
			values = append(values, read.value)
		}
	}
	return values, faults
}

// Visit implements Family.
func (d Doc[T]) Visit(r Reader, key string, visit func(codec.Record)) []*Fault {
	value, err := d.Get(r, key)
	if fault, ok := errors.AsType[*Fault](err); ok {
		return []*Fault{fault}
	}
	if err == nil {
		visit(any(value).(codec.Record))
	}
	return nil
}

// Create stores a new record, and returns ErrExists rather than replace one. It leaves
// value as it was stored: redacted, and at its first revision.
func (d Doc[T]) Create(w Writer, key string, value *T) error {
	stored, _, err := d.Upsert(w, key, Guard{}, func(current *T, exists bool) error {
		if exists {
			return fmt.Errorf("%s %s %w", d.Noun, codec.Quote(key), ErrExists)
		}
		*current = *value
		return nil
	})
	if err == nil {
		*value = *stored
	}
	return err
}

// Update is Upsert for a record that must exist.
func (d Doc[T]) Update(w Writer, key string, guard Guard, change func(*T) error) (*T, bool, error) {
	if _, err := d.Path(w.Reader, key); err != nil {
		return nil, false, err
	}
	if !d.Has(w.Reader, key) { // before the lock, which a home that is read-only would refuse
		return nil, false, d.NotFound(w.Reader, key)
	}
	return d.Upsert(w, key, guard, func(current *T, exists bool) error {
		if !exists {
			return d.NotFound(w.Reader, key)
		}
		return change(current)
	})
}

// A Change edits a record inside a transaction. If there is no record yet, it gets the defaults.
type Change[T any] = func(value *T, exists bool) error

// Upsert reads, changes and writes a record in one transaction. An error from change, or from the guard,
// writes nothing. A mutation that was applied before is not applied again: replayed is then true.
func (d Doc[T]) Upsert(w Writer, key string, guard Guard, change Change[T]) (value *T, replayed bool, err error) {
	value = new(T)
	t := transaction{
		layout: d.Layout, key: key, guard: guard, remembered: d.Remembered,
		value:  any(value).(codec.Record),
		change: func(exists bool) error { return change(value, exists) },
	}
	replayed, err = t.run(w)
	if err != nil {
		return nil, false, err
	}
	return value, replayed, nil
}

// A transaction is the part of Upsert that does not depend on the record's type.
type transaction struct {
	layout     Layout
	key        string
	guard      Guard
	remembered int
	value      codec.Record
	change     func(exists bool) error
}

func (t transaction) run(w Writer) (replayed bool, err error) {
	path, err := t.layout.Path(w.Reader, t.key)
	if err != nil {
		return false, err
	}
	unlock, err := Lock(path)
	if err != nil {
		return false, err
	}
	defer unlock()

	err = t.layout.read(w.Reader, t.key, t.value)
	exists := err == nil
	if errors.Is(err, ErrNotFound) {
		codec.SetDefaults(t.value)
	} else if err != nil {
		return false, err
	}
	revision := revisionOf(t.value)
	if replayed, err := revision.admit(t.guard); replayed || err != nil {
		return replayed, err
	}
	err = t.change(exists)
	if errors.Is(err, Unchanged) || errors.Is(err, Repeated) {
		return errors.Is(err, Repeated), nil
	} else if err != nil {
		return false, err
	}
	revision.advance(t.guard, t.remembered)
	data, err := t.layout.encode(t.value, maxDoc)
	if err != nil {
		return false, err
	}
	return false, w.replace(Replacement{Path: path, Durable: true, CreateTemp: lockedTemp}, data)
}
