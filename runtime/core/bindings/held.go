package bindings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/chain"
	"omh/runtime/kit/store"
)

// An entry is a record and its offset in the ledger.
type entry struct {
	*record.WorkspaceBinding
	offset int64
}

// A stretch is the end of the ledger: from a record before which no binding is still held.
// A cache says where it starts, so reading it does not grow with history.
type stretch []entry

func cachePath(home store.Reader) string {
	return filepath.Join(registry.WorkspaceBindings.Dir(home), ".workspace_bindings.cache")
}

func readStretch(home store.Reader) (stretch, error) {
	var offset int64
	var id string
	cached, _ := os.ReadFile(cachePath(home))
	if _, err := fmt.Sscan(string(cached), &offset, &id); err == nil {
		if s, err := stretchFrom(home, offset); err == nil && len(s) > 0 && s[0].RecordID == id {
			return s, nil
		}
	}
	return stretchFrom(home, 0)
}

func stretchFrom(home store.Reader, offset int64) (s stretch, err error) {
	faults := registry.WorkspaceBindings.From(home, "", offset, func(offset int64, b *record.WorkspaceBinding) bool {
		s = append(s, entry{b, offset})
		return true
	})
	return s, store.Unreadable(faults)
}

// held returns the bindings that no later record has ended, oldest first.
func (s stretch) held() (active []entry) {
	later := map[string]bool{}
	for _, e := range slices.Backward(s) {
		if !later[e.WorkspaceRef] && e.State == vocab.BindingStateHeld {
			active = append(active, e)
		}
		later[e.WorkspaceRef] = true
	}
	slices.Reverse(active)
	return active
}

// shorten notes where the next reader can start, given what is held.
func (s stretch) shorten(home store.Reader, held []entry) {
	if len(s) == 0 {
		return
	}
	start := s[len(s)-1]
	if len(held) > 0 {
		start = held[0]
	}
	if start.offset > s[0].offset {
		_ = store.WriteCache(cachePath(home), fmt.Appendln(nil, start.offset, start.RecordID)) // without it, the next read is longer
	}
}

// Held returns the bindings that are held, oldest first.
func Held(home store.Reader) (active []*record.WorkspaceBinding, err error) {
	s, err := readStretch(home)
	for _, e := range s.held() {
		active = append(active, e.WorkspaceBinding)
	}
	return active, err
}

// latest returns a workspace's last record, or nil. Recent is the end of the ledger, where it usually is.
func latest(home store.Reader, recent []*record.WorkspaceBinding, workspaceRef string) (*record.WorkspaceBinding, error) {
	if head := chain.Head(recent, Link, workspaceRef); head != nil {
		return head, nil
	}
	history, faults := registry.WorkspaceBindings.Mentioning(home, "", workspaceRef)
	return chain.Head(history, Link, workspaceRef), store.Unreadable(faults)
}
