package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// A Reader is a home that can be read.
type Reader struct{ Root string }

// A Writer is a home that can be changed. Only operations with a write or spawn effect are given one.
type Writer struct {
	Reader
	Trail *Trail // nil if nothing is to be taken back
}

// The errors that callers tell apart.
var (
	ErrNotFound    = errors.New("does not exist")
	ErrExists      = errors.New("exists already")
	ErrCannotWrite = errors.New("cannot write")
)

// A Fault is a stored file, or a line of one, that cannot be read.
type Fault struct {
	Path string
	Line int // 0 for a whole file
	Err  error
}

func (f *Fault) Error() string {
	if f.Line > 0 {
		return fmt.Sprintf("%s line %d: %v", f.Path, f.Line, f.Err)
	}
	return fmt.Sprintf("%s: %v", f.Path, f.Err)
}

func (f *Fault) Unwrap() error { return f.Err }

// Messages returns one line for each fault.
func Messages(faults []*Fault) []string {
	lines := make([]string, len(faults))
	for i, fault := range faults {
		lines[i] = fault.Error()
	}
	return lines
}

// A Family is any entry of the generated registry, whatever record it holds.
type Family interface {
	Where() Layout
	// Visit passes each readable record under a key to visit, and returns what could not be read.
	Visit(r Reader, key string, visit func(codec.Record)) []*Fault
}

// A Layout says where the files of one family lie.
type Layout struct {
	Name    string // as the spec names the store
	Noun    string // what messages call one member
	Pattern string // below the home; a "*" stands for the key, and without one the key is ""
}

// Where returns the layout itself.
func (l Layout) Where() Layout { return l }

// Path returns the file for a key. It refuses a key that could name any other file.
func (l Layout) Path(r Reader, key string) (string, error) {
	keyed := strings.Contains(l.Pattern, "*")
	if keyed && !isSafeKey(key) || !keyed && key != "" {
		return "", fmt.Errorf("%s cannot be the id of a %s", codec.Quote(key), l.Noun)
	}
	return filepath.Join(r.Root, filepath.FromSlash(strings.Replace(l.Pattern, "*", key, 1))), nil
}

func isSafeKey(key string) bool {
	return filepath.IsLocal(key) && key[0] != '.' && !strings.ContainsAny(key, `/\:`) && !codec.HasSecret(key)
}

// Has reports whether there is a file for the key.
func (l Layout) Has(r Reader, key string) bool {
	path, err := l.Path(r, key)
	return err == nil && disk.Exists(path)
}

// Dir returns the folder that holds the keys, or the one file of a family without them.
func (l Layout) Dir(r Reader) string {
	before, _, _ := strings.Cut(l.Pattern, "*")
	return filepath.Join(r.Root, filepath.Dir(before))
}

// Keys lists the keys in use, sorted by file name, without opening any file. Where the
// key names a folder, the folder need not hold this family's file.
func (l Layout) Keys(r Reader) ([]string, error) {
	before, after, keyed := strings.Cut(l.Pattern, "*")
	if !keyed {
		return []string{""}, nil
	}
	_, prefix := filepath.Split(before)
	suffix, _, _ := strings.Cut(after, "/")
	names, err := sortedNames(l.Dir(r))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	keys := names[:0]
	for _, name := range names {
		key, hasPrefix := strings.CutPrefix(name, prefix)
		key, hasSuffix := strings.CutSuffix(key, suffix)
		if hasPrefix && hasSuffix && key != "" && key[0] != '.' {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// sortedNames is os.ReadDir without an entry for each name, which would double its time and memory.
func sortedNames(dir string) ([]string, error) {
	folder, err := disk.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	slices.Sort(names)
	return names, err
}

// Delete removes the file for a key if there is one.
func (l Layout) Delete(w Writer, key string) error {
	if _, err := l.Path(w.Reader, key); err != nil || !l.Has(w.Reader, key) {
		return err
	}
	return l.locked(w, key, Remove)
}

func (l Layout) locked(w Writer, key string, do func(path string) error) error {
	path, err := l.Path(w.Reader, key)
	if err != nil {
		return err
	}
	unlock, err := Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	return do(path)
}

// NotFound returns the error for a key that does not exist, with a suggestion.
func (l Layout) NotFound(r Reader, key string) error { return &notFound{l, r, key} }

// notFound looks for a suggestion only when it is shown: most misses are expected ones.
type notFound struct {
	layout Layout
	home   Reader
	key    string
}

func (e *notFound) Unwrap() error { return ErrNotFound }

func (e *notFound) Error() string {
	if e.key == "" {
		return fmt.Sprintf("the %s %v", e.layout.Noun, ErrNotFound)
	}
	keys, _ := e.layout.Keys(e.home)
	return fmt.Sprintf("%s %s %v%s", e.layout.Noun, codec.Quote(e.key), ErrNotFound, codec.DidYouMean(e.key, keys))
}

// encode is the one way from a record to stored bytes. So all that is written is redacted, and can be read back.
func (l Layout) encode(record any, limit int) ([]byte, error) {
	r := record.(codec.Record)
	if err := codec.Scrub(r); err != nil {
		return nil, fmt.Errorf("cannot store the %s: %w", l.Noun, err)
	}
	data, err := codec.Encode(r)
	if len(data) > limit {
		return nil, fmt.Errorf("cannot store the %s: it would pass the limit of %d bytes", l.Noun, limit)
	}
	return data, err
}
