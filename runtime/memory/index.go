package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/router"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/store"
)

// An index has a row for each memory of one ledger, so that recall decodes only the
// records that it returns. It is a cache: when the ledger's size or time is not the one
// that it was made for, it is made again.
type index struct {
	key, path string
	size      int64 // of the ledger
	rows      []row // in the order of their latest decision
	faults    []string
}

// A row is what filtering and ranking need to know about a memory.
type row struct {
	ledger             string
	id                 string
	offset             int64
	state              vocab.MemoryState
	scope              record.MemoryScope
	observer, observed string
	expires, stale     check.Time
	decided            check.Time
	features           string // separated by spaces
}

const rowFields = 11

func rowOf(key string, offset int64, m *record.MemoryCandidate) row {
	r := row{
		ledger: key, id: m.CandidateID, offset: offset, state: m.Status, scope: m.Scope, observer: m.Observer, observed: m.Observed,
		expires: m.TTL.ExpiresAt, stale: m.Staleness.StaleAfter, decided: m.CreatedAt, features: strings.Join(featuresOf(m.MemoryText), " "),
	}
	if m.Review != nil {
		r.decided = m.Review.At
	}
	return r
}

func (r *row) shownID() string {
	if r.state == vocab.MemoryStateApproved || r.state == vocab.MemoryStateRetired {
		return recordID(r.id)
	}
	return r.id
}

// lapse says why a memory is no longer current, or nothing. Times in records sort as text.
func (r *row) lapse(now check.Time) vocab.MemoryOmission {
	switch {
	case r.expires != "" && r.expires <= now:
		return vocab.MemoryOmissionExpired
	case r.stale != "" && r.stale <= now:
		return vocab.MemoryOmissionStale
	}
	return ""
}

// read returns the memory that a row stands for.
func (r *row) read(home store.Reader) (found *record.MemoryCandidate, err error) {
	registry.Memories.From(home, r.ledger, r.offset, func(_ int64, m *record.MemoryCandidate) bool { found = m; return false })
	if found == nil || found.CandidateID != r.id || found.Status != r.state {
		_ = os.Remove(newIndex(home, r.ledger).path)
		return nil, errors.New("project memory changed while it was being read; run the command again")
	}
	return found, nil
}

func newIndex(home store.Reader, key string) *index {
	ledger, _ := registry.Memories.Path(home, key) // keys are ours, and valid
	return &index{key: key, path: filepath.Join(filepath.Dir(ledger), "index.cache")}
}

// stamp identifies the ledger's content and the build that extracts features from it.
func (ix *index) stamp(home store.Reader) (stamp string, size int64, err error) {
	ledger, _ := registry.Memories.Path(home, ix.key)
	info, err := os.Stat(ledger)
	if err != nil {
		return "", 0, err
	}
	return fmt.Sprint(policy.Version, " ", len(router.Model), " ", info.Size(), " ", info.ModTime().UnixNano()), info.Size(), nil
}

func loadIndex(home store.Reader, key string) (*index, error) {
	ix := newIndex(home, key)
	stamp, size, err := ix.stamp(home)
	if errors.Is(err, fs.ErrNotExist) {
		return ix, nil
	} else if err != nil {
		return nil, err
	}
	if cached, _ := os.ReadFile(ix.path); ix.parse(string(cached), stamp) {
		ix.size = size
		return ix, nil
	}
	ix.rows, ix.faults = nil, nil
	return ix, ix.catchUp(home)
}

// catchUp takes in the lines after those that the index covers, and saves it.
func (ix *index) catchUp(home store.Reader) error {
	stamp, size, err := ix.stamp(home) // first, so that a write meanwhile leaves the cache out of date
	if err != nil {
		return err
	}
	latest := map[string]int64{}
	faults := registry.Memories.From(home, ix.key, ix.size, func(offset int64, m *record.MemoryCandidate) bool {
		ix.rows, latest[m.CandidateID] = append(ix.rows, rowOf(ix.key, offset, m)), offset
		return true
	})
	if err := store.Unreadable(faults); err != nil {
		return err
	}
	ix.rows = slices.DeleteFunc(ix.rows, func(r row) bool { return r.offset < latest[r.id] })
	ix.size, ix.faults = size, append(ix.faults, store.Messages(faults)...)
	_ = store.WriteCache(ix.path, ix.format(stamp)) // a home that cannot be written is only slower
	return nil
}

// format writes the stamp and the number of rows, then a line for each row and each fault.
func (ix *index) format(stamp string) []byte {
	var out bytes.Buffer
	out.Grow(256 * len(ix.rows))
	fmt.Fprintf(&out, "%s\t%d\n", stamp, len(ix.rows))
	for i := range ix.rows {
		r := &ix.rows[i]
		for _, field := range [rowFields]string{
			r.id, strconv.FormatInt(r.offset, 10), string(r.state), string(r.scope.Kind), r.scope.Ref,
			r.observer, r.observed, string(r.expires), string(r.stale), string(r.decided), r.features,
		} {
			out.WriteString(field)
			out.WriteByte('\t')
		}
		out.WriteByte('\n')
	}
	for _, fault := range ix.faults {
		out.WriteString(check.OneLine(fault) + "\n")
	}
	return out.Bytes()
}

// parse reads what format wrote, and reports whether it is whole and has that stamp.
func (ix *index) parse(text, stamp string) bool {
	header, text, _ := strings.Cut(text, "\n")
	number, current := strings.CutPrefix(header, stamp+"\t")
	count, err := strconv.Atoi(number)
	if !current || err != nil || count < 0 || count > len(text) {
		return false
	}
	ix.rows = make([]row, count, count+1)
	for i := range ix.rows {
		var f [rowFields]string
		for j := range f {
			f[j], text, _ = strings.Cut(text, "\t")
		}
		offset, err := strconv.ParseInt(f[1], 10, 64)
		if text, current = strings.CutPrefix(text, "\n"); !current || err != nil {
			return false
		}
		ix.rows[i] = row{
			ledger: ix.key, id: f[0], offset: offset, state: vocab.MemoryState(f[2]),
			scope:    record.MemoryScope{Kind: vocab.MemoryScopeKind(f[3]), Ref: f[4]},
			observer: f[5], observed: f[6], expires: check.Time(f[7]), stale: check.Time(f[8]), decided: check.Time(f[9]), features: f[10],
		}
	}
	ix.faults = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	return true
}

// amend appends what decide returns to one ledger. No other writer comes between the two.
func amend(w store.Writer, key string, decide func(rows []row) ([]*record.MemoryCandidate, error)) error {
	unlock, err := store.Lock(newIndex(w.Reader, key).path)
	if err != nil {
		return err
	}
	defer unlock()
	ix, err := loadIndex(w.Reader, key)
	if err != nil {
		return err
	}
	changed, err := decide(ix.rows)
	if err != nil || len(changed) == 0 {
		return err
	}
	if err := registry.Memories.Append(w, key, changed...); err != nil {
		return err
	}
	return ix.catchUp(w.Reader)
}
