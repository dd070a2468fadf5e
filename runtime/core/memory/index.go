package memory

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/registry"
	"omh/generated/thesaurus"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/store"
)

// An index has a row for each memory of one ledger, in the order of their latest decision, so
// that a command decodes only the memories that it shows. It is read as a stream and never held.
// It is a cache: when the ledger's size or time is not the one that it was made for, it is made again.
type index struct {
	home store.Reader
	key  string
}

// A header comes before the rows.
type header struct {
	Stamp       hash // of the ledger, and of the build that drew features from it
	LedgerBytes int64
	Faults      int64 // lines of the ledger that cannot be read
	RowBytes    int64
}

var errChanged = errors.New("project memory changed while it was being read; run the command again")

func (ix index) ledgerPath() string {
	path, _ := registry.Memories.Path(ix.home, ix.key) // keys are ours, and valid
	return path
}

func (ix index) path() string { return filepath.Join(filepath.Dir(ix.ledgerPath()), "index.cache") }

// expected returns the start of a header that is up to date.
func (ix index) expected() (header, error) {
	info, err := os.Stat(ix.ledgerPath())
	if err != nil {
		return header{}, err
	}
	stamp := hashOf(policy.Version, thesaurus.Digest, disk.Stamp(info))
	return header{Stamp: stamp, LedgerBytes: info.Size()}, nil
}

// open returns the rows as they are now, from the cache if that is whole and current.
func (ix index) open() (header, io.ReadCloser, error) {
	want, err := ix.expected()
	if errors.Is(err, fs.ErrNotExist) {
		return header{}, io.NopCloser(&bytes.Reader{}), nil
	} else if err != nil {
		return header{}, nil, err
	}
	if file, err := os.Open(ix.path()); err == nil {
		if h, isWhole := readHeader(file); isWhole && h.Stamp == want.Stamp {
			return h, file, nil
		}
		_ = file.Close()
	}
	h, rows, err := ix.extend(header{}, nil)
	return h, io.NopCloser(bytes.NewReader(rows)), err
}

// readHeader also reports whether the file has all the rows that its header counts.
func readHeader(file *os.File) (h header, isWhole bool) {
	info, err := file.Stat()
	if err != nil || binary.Read(file, binary.LittleEndian, &h) != nil {
		return h, false
	}
	return h, info.Size() == int64(binary.Size(h))+h.RowBytes
}

// scan passes each row to visit, with its features, and returns how many lines of the ledger
// cannot be read. Both arguments of visit are used again for the next row.
func (ix index) scan(visit func(r *row, features []byte)) (faults int, err error) {
	h, rows, err := ix.open()
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	return int(h.Faults), ix.decode(rows, h.RowBytes, visit)
}

func (ix index) decode(rows io.Reader, size int64, visit func(r *row, features []byte)) error {
	in := bufio.NewReaderSize(rows, int(min(size, 64<<10)))
	r := row{global: ix.key == globalKey}
	var numbers [rowBytes]byte
	var features []byte
	for ; size > 0; size -= rowBytes + r.featureBytes {
		if _, err := io.ReadFull(in, numbers[:]); err != nil || !r.decode(&numbers) || r.featureBytes > size {
			return ix.discard()
		}
		features = slices.Grow(features[:0], int(r.featureBytes))[:r.featureBytes]
		if _, err := io.ReadFull(in, features); err != nil {
			return ix.discard()
		}
		visit(&r, features)
	}
	return nil
}

// discard removes a cache that has turned out not to describe its ledger.
func (ix index) discard() error {
	_ = os.Remove(ix.path())
	return errChanged
}

// extend adds to some rows the lines of the ledger that they do not cover, and saves the result.
// It overwrites the rows that it is given.
func (ix index) extend(covered header, rows []byte) (header, []byte, error) {
	h, err := ix.expected() // first, so that a write meanwhile leaves the cache out of date
	if err != nil {
		return h, nil, err
	}
	latest := map[hash]int64{}
	faults := registry.Memories.From(ix.home, ix.key, covered.LedgerBytes, func(offset int64, m *note) bool {
		rows = appendRow(rows, offset, m)
		latest[hashOf(m.CandidateID)] = offset
		return true
	})
	if err := store.Unreadable(faults); err != nil {
		return h, nil, err
	}
	kept := rows[:0] // rows are only dropped, so writing stays behind reading
	err = ix.decode(bytes.NewReader(rows), int64(len(rows)), func(r *row, features []byte) {
		if r.offset >= latest[r.id] {
			kept = r.appendTo(kept, features)
		}
	})
	if err != nil {
		return h, nil, err
	}
	h.Faults = covered.Faults + int64(len(faults))
	h.RowBytes = int64(len(kept))
	start, _ := binary.Append(nil, binary.LittleEndian, h) // its size is fixed
	whole := io.MultiReader(bytes.NewReader(start), bytes.NewReader(kept))
	_ = store.Replacement{Path: ix.path()}.Write(bufio.NewReader(whole)) // a home that cannot be written is only slower
	return h, kept, nil
}

// read returns the memory that a row stands for.
func (ix index) read(r *row) (found *note, err error) {
	registry.Memories.From(ix.home, ix.key, r.offset, func(_ int64, m *note) bool {
		found = m
		return false
	})
	if found == nil || hashOf(found.CandidateID) != r.id || found.Status != r.state() {
		return nil, ix.discard()
	}
	// The file may hold text that no person saw, from an editor or from a release that let it through.
	found.Summary = codec.Printable(found.Summary)
	found.Content = codec.Printable(found.Content)
	for i, tag := range found.Tags {
		found.Tags[i] = codec.Printable(tag)
	}
	found.Tags = slices.DeleteFunc(found.Tags, func(tag string) bool { return tag == "" })
	return found, nil
}

// amend appends what decide returns to the ledger. No other writer comes between the two.
func (ix index) amend(w store.Writer, decide func() ([]*note, error)) error {
	unlock, err := store.Lock(ix.path())
	if err != nil {
		return err
	}
	defer unlock()
	changed, err := decide()
	if err != nil || len(changed) == 0 {
		return err
	}
	covered, cache, err := ix.open()
	if err != nil {
		return err
	}
	const roomToGrow = 64 << 10
	rows := make([]byte, covered.RowBytes, covered.RowBytes+roomToGrow)
	_, err = io.ReadFull(cache, rows)
	if err := errors.Join(err, cache.Close()); err != nil {
		return err
	}
	if err := registry.Memories.Append(w, ix.key, changed...); err != nil {
		return err
	}
	_, _, _ = ix.extend(covered, rows) // the decision is stored, and the next reader can make the index
	return nil
}
