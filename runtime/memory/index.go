package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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
	stamp     string // of the ledger that the rows cover
	size      int64  // likewise
	rows      []row  // in the order of their latest decision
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

// stampNow identifies the ledger's content and the build that extracts features from it.
func (ix *index) stampNow(home store.Reader) (stamp string, size int64, err error) {
	ledger, _ := registry.Memories.Path(home, ix.key)
	info, err := os.Stat(ledger)
	if err != nil {
		return "", 0, err
	}
	return fmt.Sprint(policy.Version, " ", len(router.Model), " ", info.Size(), " ", info.ModTime().UnixNano()), info.Size(), nil
}

func loadIndex(home store.Reader, key string) (*index, error) {
	ix := newIndex(home, key)
	stamp, size, err := ix.stampNow(home)
	if errors.Is(err, fs.ErrNotExist) {
		return ix, nil
	} else if err != nil {
		return nil, err
	}
	if ix.parse(readCache(ix.path), stamp) {
		ix.stamp, ix.size = stamp, size
		return ix, nil
	}
	ix.rows, ix.faults = nil, nil
	return ix, ix.catchUp(home)
}

// readCache returns what can be read of a file. Rows point into the text, so it is held only once.
func readCache(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(info.Size()))
	}
	_, _ = io.Copy(&text, file) // parse refuses a part
	return text.String()
}

// catchUp takes in the lines after those that the index covers, and saves it.
func (ix *index) catchUp(home store.Reader) error {
	stamp, size, err := ix.stampNow(home) // first, so that a write meanwhile leaves the cache out of date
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
	ix.stamp, ix.size, ix.faults = stamp, size, append(ix.faults, store.Messages(faults)...)
	_ = store.StreamCache(ix.path, ix) // a home that cannot be written is only slower
	return nil
}

// WriteTo writes the stamp and the number of rows, then a line for each row and each fault.
func (ix *index) WriteTo(file io.Writer) (written int64, err error) {
	var out bytes.Buffer
	flush := func() error {
		n, err := out.WriteTo(file)
		written += n
		return err
	}
	fmt.Fprintf(&out, "%s\t%d\n", ix.stamp, len(ix.rows))
	for i := range ix.rows {
		r := &ix.rows[i]
		for _, field := range [rowFields]string{
			r.id, strconv.FormatInt(r.offset, 10), string(r.state), string(r.scope.Kind), r.scope.Ref,
			r.observer, r.observed, string(r.expires), string(r.stale), string(r.decided), r.features,
		} {
			out.WriteString(field)
			out.WriteByte('\t')
		}
		if out.WriteByte('\n'); out.Len() > 60<<10 {
			if err := flush(); err != nil {
				return written, err
			}
		}
	}
	for _, fault := range ix.faults {
		out.WriteString(check.OneLine(fault) + "\n")
	}
	err = flush()
	return written, err
}

// parse reads what WriteTo wrote, and reports whether it is whole and has that stamp.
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
// An index that is up to date under the lock is not loaded again, and its rows are changed.
func (ix *index) amend(w store.Writer, decide func(rows []row) ([]*record.MemoryCandidate, error)) error {
	unlock, err := store.Lock(ix.path)
	if err != nil {
		return err
	}
	defer unlock()
	if stamp, _, err := ix.stampNow(w.Reader); err != nil || stamp != ix.stamp {
		if ix, err = loadIndex(w.Reader, ix.key); err != nil {
			return err
		}
	}
	changed, err := decide(ix.rows)
	if err != nil || len(changed) == 0 {
		return err
	}
	if err := registry.Memories.Append(w, ix.key, changed...); err != nil {
		return err
	}
	return ix.catchUp(w.Reader)
}
