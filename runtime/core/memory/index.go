package memory

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"omh/generated/policy"
	"omh/generated/registry"
	"omh/generated/thesaurus"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/store"
)

// An index has a row for each memory of one ledger, in the order of their latest decision, so
// that a command decodes only the memories that it shows. It is read where it lies.
// It is a cache: when the ledger's size or time is not the one that it was made for, it is made again.
type index struct {
	home store.Reader
	key  string
}

// The content of an index is stored as:
//
//	uint32 checksum of the rest | int64 stamp | int64 ledgerBytes | int64 faults | rows
type content struct {
	stamp       hash // of the ledger, and of the build that drew features from it
	ledgerBytes int64
	faults      int64 // lines of the ledger that cannot be read
	rows        []byte
}

const checksumBytes, headerBytes = 4, 4 + 3*8

func (c content) encode() []byte {
	data := make([]byte, checksumBytes, headerBytes+len(c.rows))
	for _, number := range []int64{c.stamp, c.ledgerBytes, c.faults} {
		data = binary.LittleEndian.AppendUint64(data, uint64(number))
	}
	data = append(data, c.rows...)
	binary.LittleEndian.PutUint32(data, crc32.ChecksumIEEE(data[checksumBytes:]))
	return data
}

func decodeContent(data []byte) (c content, isWhole bool) {
	if len(data) < headerBytes || binary.LittleEndian.Uint32(data) != crc32.ChecksumIEEE(data[checksumBytes:]) {
		return c, false
	}
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(data[checksumBytes+8*i:])) }
	return content{stamp: number(0), ledgerBytes: number(1), faults: number(2), rows: data[headerBytes:]}, true
}

var errChanged = errors.New("project memory changed while it was being read; run the command again")

func (ix index) ledgerPath() string {
	path, _ := registry.Memories.Path(ix.home, ix.key) // keys are ours, and valid
	return path
}

func (ix index) path() string { return filepath.Join(filepath.Dir(ix.ledgerPath()), "index.cache") }

// expected returns the stamp and the ledger's size of an index that is up to date.
func (ix index) expected() (content, error) {
	info, err := os.Stat(ix.ledgerPath())
	if err != nil {
		return content{}, err
	}
	return content{stamp: hashOf(policy.Version, thesaurus.Digest, disk.Stamp(info)), ledgerBytes: info.Size()}, nil
}

// with passes the index as it is now to use, which must not keep its rows.
func (ix index) with(use func(content) error) error {
	want, err := ix.expected()
	if errors.Is(err, fs.ErrNotExist) {
		return use(content{})
	} else if err != nil {
		return err
	}
	data, release := disk.Map(ix.path())
	defer release()
	c, isWhole := decodeContent(data)
	if !isWhole || c.stamp != want.stamp {
		if c, err = ix.extend(content{}); err != nil {
			return err
		}
	}
	return use(c)
}

// scan passes each row to visit, with its features, and returns how many lines of the ledger
// cannot be read. visit must keep neither of its arguments.
func (ix index) scan(visit func(r *row, features []byte)) (faults int, err error) {
	err = ix.with(func(c content) error {
		faults = int(c.faults)
		return ix.eachRow(c.rows, visit)
	})
	return faults, err
}

func (ix index) eachRow(rows []byte, visit func(r *row, features []byte)) error {
	r := row{global: ix.key == globalKey}
	for len(rows) > 0 {
		features, isRow := r.decode(rows)
		if !isRow {
			return ix.discard()
		}
		visit(&r, features)
		rows = rows[rowBytes+len(features):]
	}
	return nil
}

// discard removes a cache that has turned out not to describe its ledger.
func (ix index) discard() error {
	_ = os.Remove(ix.path())
	return errChanged
}

// extend adds to an index the lines of the ledger that it does not cover, and saves the result.
func (ix index) extend(covered content) (content, error) {
	c, err := ix.expected() // first, so that a write meanwhile leaves the cache out of date
	if err != nil {
		return c, err
	}
	var added []byte
	latest := map[hash]int64{}
	faults := registry.Memories.From(ix.home, ix.key, covered.ledgerBytes, func(offset int64, m *note) bool {
		added = appendRow(added, offset, m)
		latest[hashOf(m.CandidateID)] = offset
		return true
	})
	if err := store.Unreadable(faults); err != nil {
		return c, err
	}
	c.faults = covered.faults + int64(len(faults))
	c.rows = make([]byte, 0, len(covered.rows)+len(added))
	keepLatest := func(r *row, features []byte) {
		if r.offset >= latest[r.id] {
			c.rows = r.appendTo(c.rows, features)
		}
	}
	if err := errors.Join(ix.eachRow(covered.rows, keepLatest), ix.eachRow(added, keepLatest)); err != nil {
		return c, err
	}
	_ = store.WriteCache(ix.path(), c.encode()) // a home that cannot be written is only slower
	return c, nil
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

// lock keeps every other writer from the ledger.
func (ix index) lock() (unlock func(), err error) {
	store.Sweep(ix.path())
	return store.Lock(ix.path())
}

// erase writes the ledger again without the lines of one memory, also those that cannot be read.
func (ix index) erase(candidateID string) error {
	unlock, err := ix.lock()
	if err != nil {
		return err
	}
	defer unlock()
	store.Sweep(ix.ledgerPath()) // a copy that a killed erasure left may hold this text
	ledger, err := os.ReadFile(ix.ledgerPath())
	if err != nil {
		return err
	}
	isOfIt := regexp.MustCompile(`"candidate_id"\s*:\s*"` + regexp.QuoteMeta(candidateID) + `"`)
	kept := make([]byte, 0, len(ledger))
	for line := range bytes.Lines(ledger) {
		if !isOfIt.Match(line) {
			kept = append(kept, line...)
		}
	}
	if err := store.WriteFile(ix.ledgerPath(), kept, 0o600); err != nil {
		return err
	}
	_, err = ix.extend(content{})
	return err
}

// amend appends what decide returns to the ledger. No other writer comes between the two.
func (ix index) amend(w store.Writer, decide func() ([]*note, error)) error {
	unlock, err := ix.lock()
	if err != nil {
		return err
	}
	defer unlock()
	changed, err := decide()
	if err != nil || len(changed) == 0 {
		return err
	}
	return ix.with(func(covered content) error {
		if err := registry.Memories.Append(w, ix.key, changed...); err != nil {
			return err
		}
		_, _ = ix.extend(covered) // the decision is stored, and the next reader can make the index
		return nil
	})
}
